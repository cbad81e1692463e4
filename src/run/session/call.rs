//! What an outside caller asks of a session, and what it is told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Millis;
use crate::flow::Flow;
use crate::page::{Image, UserFile};
use crate::vision::ModelSettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub operation: Operation,
    /// A hinted screenshot comes with the reply.
    pub screenshot: bool,
    pub timeout: Option<Millis>,
    /// For a session that has none.
    pub model: Option<ModelSettings>,
    pub vars: BTreeMap<String, String>,
    /// The files that its upload steps name.
    pub files: Vec<UserFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Operation {
    Open {
        url: String,
    },
    Observe,
    /// The text and the controls that hold these words, anywhere on the page.
    Find {
        text: String,
    },
    /// One part of the page's whole text, from 1.
    Read {
        page: u32,
    },
    Act {
        step: String,
    },
    Verify {
        expect: String,
    },
    /// The schema is JSON, as text.
    Ask {
        question: String,
        schema: Option<String>,
    },
    RunFlow {
        #[serde(deserialize_with = "crate::json::nested")]
        flow: Flow,
    },
    /// The caller is about to close the session, so what its actions have set going is seen out.
    Finish,
    /// The verified steps so far, as a flow file's text.
    Save {
        name: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub status: ReplyStatus,
    /// For a model to read.
    pub text: String,
    /// For a program.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub data: Value,
    pub image: Option<Image>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ReplyStatus {
    Passed,
    Failed,
    /// The call was wrong, and nothing was done.
    BadCall,
    #[default]
    CouldNotRun,
}

impl Call {
    pub fn new(operation: Operation) -> Self {
        Call { operation, screenshot: false, timeout: None, model: None, vars: BTreeMap::new(), files: vec![] }
    }
}

impl Reply {
    pub fn new(passed: bool, text: String, data: Value) -> Self {
        Reply { status: if passed { ReplyStatus::Passed } else { ReplyStatus::Failed }, text, data, image: None }
    }

    pub fn error(status: ReplyStatus, text: impl Into<String>) -> Self {
        let text = text.into();
        Reply { status, data: serde_json::json!({ "error": text }), text, image: None }
    }
}
