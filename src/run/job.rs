//! What a run is to do.

use serde::{Deserialize, Serialize};

use crate::flow::Flow;
use crate::guard::Secrets;
use crate::step::{Options, Variables};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "there is only one at a time")]
pub enum Job {
    /// `earlier` tells the model of the runs that this one follows up.
    Objective {
        text: String,
        url: Option<String>,
        earlier: Vec<String>,
    },
    Flow {
        flow: Flow,
    },
    /// A question about the page as it is.
    Ask {
        question: String,
    },
    /// An expectation of the page as it is.
    Check {
        expectation: String,
    },
    /// An outside caller drives it, through [`crate::api::Calls`].
    Session,
    /// A test of the connection to the model.
    TestModel,
}

impl Job {
    /// The title as the user wrote it, which may spell out a secret. Show or store [`Job::shown_title`] instead.
    pub fn title(&self) -> &str {
        match self {
            Job::Objective { text, .. } => text,
            Job::Flow { flow } => &flow.name,
            Job::Ask { question } => question,
            Job::Check { expectation } => expectation,
            Job::Session => "Outside agent",
            Job::TestModel => "Test the connection",
        }
    }

    pub fn shown_title(&self, options: &Options) -> String {
        let secrets = std::rc::Rc::new(Secrets::new(&options.secrets));
        secrets.conceal(&self.find_secrets(&Variables::new(&options.vars, secrets.clone())))
    }

    /// Registers the secrets that the job spells out, and returns its title with placeholders for them.
    pub(super) fn find_secrets(&self, vars: &Variables) -> String {
        if let Job::Flow { flow } = self {
            vars.find_secrets_in_flow(flow);
            return flow.name.clone();
        }
        if let Job::Objective { url: Some(url), .. } = self {
            vars.find_secrets_in_address(url);
        }
        vars.find_secrets_in_values();
        vars.with_placeholders(self.title())
    }
}
