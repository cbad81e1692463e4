//! Stores the user's lasting approvals of sites and risky actions.

use serde::{Deserialize, Serialize};

use super::{Risk, site};
use crate::ports::Store;

const KEY: &str = "approvals";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "risk", rename_all = "snake_case")]
pub enum Permit {
    Visit,
    Risk(Risk),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Approval {
    /// A host. Its subdomains are included.
    pub site: String,
    pub permit: Permit,
}

impl Approval {
    pub fn covers(&self, address: &str, permit: Permit) -> bool {
        self.permit == permit && site::is_on(address, &self.site)
    }
}

/// Describes what is allowed, for display beside the site's name.
impl std::fmt::Display for Permit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Permit::Visit => f.write_str("Visiting"),
            Permit::Risk(risk) => write!(f, "Any action that {risk}"),
        }
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Approvals {
    version: u32,
    approvals: Vec<Approval>,
}

impl Approvals {
    fn read(stored: &str) -> Result<Self, String> {
        let version = serde_json::from_str::<serde_json::Value>(stored).ok().and_then(|all| all["version"].as_u64());
        if version > Some(VERSION.into()) {
            return Err("the approvals were stored by a newer Surefoot; update it".into());
        }
        // A damaged list is treated as empty, so the user is simply asked again.
        Ok(serde_json::from_str(stored).and_then(serde_json::from_value).unwrap_or_default())
    }

    fn write(self) -> Result<String, String> {
        serde_json::to_string(&Approvals { version: VERSION, ..self }).map_err(|error| error.to_string())
    }
}

pub async fn list(store: &dyn Store) -> Result<Vec<Approval>, String> {
    Ok(read(store).await?.approvals)
}

pub async fn forget(store: &dyn Store, approval: &Approval) -> Result<(), String> {
    let mut stored = read(store).await?;
    stored.approvals.retain(|other| other != approval);
    store.set(KEY, &stored.write()?).await
}

pub async fn remember(store: &dyn Store, approval: Approval) -> Result<(), String> {
    let mut stored = read(store).await?;
    stored.approvals.push(approval);
    store.set(KEY, &stored.write()?).await
}

async fn read(store: &dyn Store) -> Result<Approvals, String> {
    store.get(KEY).await?.map_or_else(|| Ok(Approvals::default()), |stored| Approvals::read(&stored))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../../tests/samples/approvals-1.json");

    #[test]
    fn version_one_opens_and_is_written_back_the_same() {
        let read = Approvals::read(SAMPLE).unwrap();
        assert!(read.approvals[1].covers("https://www.shop.test/cart", Permit::Risk(Risk::Pays)));
        assert!(!read.approvals[1].covers("https://shop.test/", Permit::Risk(Risk::Deletes)));
        assert_eq!(read.write().unwrap(), SAMPLE.trim());
    }

    #[test]
    fn a_newer_or_damaged_list_approves_nothing() {
        assert!(Approvals::read(r#"{"version": 2, "approvals": []}"#).unwrap_err().contains("newer"));
        assert_eq!(Approvals::read("{"), Ok(Approvals::default()));
    }
}
