//! What stands between a decision and an action, whatever the model has been talked into.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Secret {
    pub name: String,
    pub value: String,
    /// The host that it may be typed into, subdomains included. With none, the site that the run starts on.
    pub host: Option<String>,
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
        Budget { steps: 30, millis: 15 * 60_000, tokens: 500_000 }
    }
}
