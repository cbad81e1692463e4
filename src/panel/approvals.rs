//! Lists and revokes the user's "always allow" answers. Runs are what store them.

use super::{ApprovalView, Panel};
use crate::guard::{Approval, approvals};

impl Panel {
    pub(super) fn refresh_approvals(&self, revoke: Option<Approval>) {
        self.spawn(async move |panel| {
            let store = panel.host.store();
            let listed = async {
                if let Some(approval) = &revoke {
                    approvals::forget(&*store, approval).await?;
                }
                approvals::list(&*store).await
            };
            let listed = listed.await;
            panel.update(|state| {
                let view = |approval: Approval| ApprovalView { what: approval.permit.to_string(), approval };
                state.remembered = listed?.into_iter().map(view).collect();
                Ok(())
            });
        });
    }
}
