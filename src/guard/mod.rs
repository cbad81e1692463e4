//! Checks that limit what an action may do, whatever the model decides: sites, risks, repeats, secrets and budgets.

pub mod approvals;
pub mod binding;
mod context;
mod exposure;
pub mod held;
mod repeat;
mod risk;
mod secrets;
pub mod site;

use serde::{Deserialize, Serialize};

pub use approvals::{Approval, Permit};
pub use context::ApprovalContext;
pub use exposure::would_publish;
pub use repeat::{ActionIdentity, UncertainAction, only_displayed};
pub use risk::Risk;
pub use secrets::{SecretUse, Secrets};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Secret {
    pub name: String,
    pub value: String,
    /// The host that it may be typed into, including subdomains. The default is the site that the run starts on.
    pub host: Option<String>,
}

/// Leaves out the value.
impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}@{:?}", self.name, self.host)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[derive(Copy)]
#[serde(default)]
pub struct Budget {
    pub steps: u32,
    pub millis: crate::Millis,
    pub tokens: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Budget { steps: 200, millis: 15 * 60_000, tokens: 500_000 }
    }
}
