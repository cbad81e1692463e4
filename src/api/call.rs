//! What an outside caller asks of a session.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::task::Poll;

use futures::task::AtomicWaker;
use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::flow::Flow;
use crate::llm::ModelSettings;
use crate::page::UserFile;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub operation: Operation,
    /// A hinted screenshot comes with the reply.
    pub screenshot: bool,
    pub timeout: Option<Millis>,
    /// Used if the session has no model yet.
    pub model: Option<ModelSettings>,
    pub vars: BTreeMap<String, String>,
    /// The files that its upload steps name.
    pub files: Vec<UserFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "there is only one at a time")]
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
    /// The page's console messages and failed requests, or one entry of the last such list in full.
    Logs {
        entry: Option<u32>,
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
        flow: Flow,
    },
    /// The caller is about to close the session, so the writes that are still to come are waited for.
    Finish,
    /// The verified steps so far, as a flow file's text.
    Save {
        name: String,
    },
}

/// The calls that wait for a session. Each gets one `Event::Replied`, in order, unless the session ends first.
#[derive(Clone, Default)]
pub struct Calls(Rc<(RefCell<VecDeque<Call>>, AtomicWaker)>);

impl Calls {
    pub fn push(&self, call: Call) {
        self.0.0.borrow_mut().push_back(call);
        self.0.1.wake();
    }

    pub(super) async fn next(&self) -> Call {
        let (queue, waker) = &*self.0;
        std::future::poll_fn(|context| {
            waker.register(context.waker());
            queue.borrow_mut().pop_front().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}

impl Operation {
    /// Whether it leaves the page and the session as they are, so that nothing is lost if it is abandoned.
    pub fn only_reads(&self) -> bool {
        !matches!(self, Operation::Open { .. } | Operation::Act { .. } | Operation::RunFlow { .. } | Operation::Finish)
    }
}

impl Call {
    pub fn new(operation: Operation) -> Self {
        Call { operation, screenshot: false, timeout: None, model: None, vars: BTreeMap::new(), files: vec![] }
    }
}
