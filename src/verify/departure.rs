//! The evidence about an action at the moment its page unloads. The in-page library unloads with the page, so it stores
//! this for the next page to finish the step.

use serde::{Deserialize, Serialize};

use super::baseline::Before;
use super::{ActionKind, Baseline, Evidence, Write};
use crate::page::{Exception, Notice, PageStatus};
use crate::rules::message::Style;

const MAX_NOTICES: usize = 20;

/// It is stored, so it holds no request bodies and no typed text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Departure {
    /// The action caused the navigation, rather than the user or a timer.
    pub caused: bool,
    pub expected: Before,
    pub kind: ActionKind,
    pub target: String,
    pub url: String,
    pub password_fields: u32,
    /// The messages that showed before the action, and those that appeared after it.
    pub notices: Vec<Notice>,
    pub writes: Vec<Write>,
    pub exceptions: Vec<Exception>,
}

impl Departure {
    pub fn new(baseline: &Baseline, last: &PageStatus, caused: bool) -> Self {
        let Evidence { mut writes, exceptions, .. } = Evidence::writes_and_exceptions(baseline, last);
        for write in writes.iter_mut().filter(|write| write.answered.is_none()) {
            (write.answered, write.reason) = (Some(last.at), Some("the page was left".into()));
        }
        let is_significant = |notice: &&Notice| {
            !matches!(notice.style(), Style::Plain | Style::Data) || notice.reported_state().is_some()
        };
        let old_notices = baseline.before.notices.iter().filter(|notice| !notice.gone).filter(is_significant);
        let came = last.notices.iter().filter(|notice| !notice.before_baseline).filter(is_significant);
        let old_notices = old_notices.map(|notice| Notice { before_baseline: true, ..notice.clone() });
        Departure {
            caused,
            expected: baseline.expected,
            kind: baseline.kind,
            target: baseline.target.clone(),
            url: baseline.before.url.clone(),
            password_fields: baseline.before.password_fields,
            notices: came
                .map(|notice| Notice { gone: true, ..notice.clone() })
                .chain(old_notices)
                .take(MAX_NOTICES)
                .collect(),
            writes,
            exceptions,
        }
    }

    /// The baseline against which the next page is judged.
    pub fn baseline(&self) -> Baseline {
        let notices = self.notices.iter().filter(|notice| notice.before_baseline).cloned().collect();
        let (url, password_fields) = (self.url.clone(), self.password_fields);
        Baseline {
            before: PageStatus { url, password_fields, notices, document: "departed".into(), ..PageStatus::default() },
            kind: self.kind,
            target: self.target.clone(),
            expected: self.expected,
            carried: self.writes.clone(),
            ..Baseline::default()
        }
    }
}
