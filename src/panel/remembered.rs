//! Lists and revokes the user's "always allow" answers. Runs are what store them.

use super::{Panel, RememberedView};
use crate::guard::{Approval, approvals};

impl Panel {
    pub(super) fn list_remembered(&self, forgetting: Option<Approval>) {
        self.spawn(async move |panel| {
            let store = panel.browser.store();
            let listed = async {
                if let Some(approval) = &forgetting {
                    approvals::forget(&*store, approval).await?;
                }
                approvals::list(&*store).await
            };
            let listed = listed.await;
            panel.change(|state| {
                let view = |approval: Approval| RememberedView { what: approval.permit.to_string(), approval };
                state.remembered = listed?.into_iter().map(view).collect();
                Ok(())
            });
        });
    }
}
