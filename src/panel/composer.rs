//! The Run screen's text box: turns its text into a job, holds the attached files, and checks that the tab can be used.

use serde::{Deserialize, Serialize};

use super::removals::Removed;
use super::text::{last_name, sentence};
use super::timeline::Origin;
use super::{ComposerView, FrontTab, Intent, Panel, Refusal, Remark, Screen, State, Tone};
use crate::flow::{self, Flow, Problem, RunContext};
use crate::language::{Action, Expectation, parse_action, parse_expectation};
use crate::page::UserFile;
use crate::page::words::count;
use crate::run::Job;

pub(super) const DESK: &str = "desk";
pub(super) const FILES: &str = "attachments";

/// For all attached files together.
const MAX_FILE_BYTES: usize = 10_000_000;
const MAX_DRAFT_BYTES: usize = 100_000;
const PROBLEMS_SHOWN: usize = 3;
const STORES: [&str; 3] = ["chromewebstore.google.com", "addons.mozilla.org", "microsoftedge.microsoft.com"];
const NO_MODEL: &str = "this needs a model. Choose one in Settings, or write plain steps such as: click \"Sign in\"";

/// Where the user left off. It is stored so that the popup reopens as it was closed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Desk {
    pub welcomed: bool,
    pub screen: Screen,
    #[serde(serialize_with = "storable")]
    pub draft: String,
    pub run: Option<u32>,
    pub flow: Option<u32>,
}

/// Stores the draft without passwords or card numbers. Those stay in memory only.
fn storable<S: serde::Serializer>(draft: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&crate::language::without_secrets(draft))
}

#[derive(PartialEq, PartialOrd)]
pub(super) enum TabNeed {
    Open,
    /// A new tab. It can only be navigated.
    Blank,
    Closed,
}

fn reach(tab: &FrontTab) -> TabNeed {
    let url = tab.url.as_str();
    let (scheme, rest) = url.split_once(':').unwrap_or_default();
    let place = rest.trim_start_matches('/').split(['/', '?', '#']).next().unwrap_or_default();
    match (scheme, place) {
        ("http" | "https", host) if STORES.contains(&host) => TabNeed::Closed,
        ("http" | "https" | "file" | "blob", _) => TabNeed::Open,
        ("", _) | (_, "blank" | "newtab" | "new-tab-page" | "home" | "startpage") => TabNeed::Blank,
        _ => TabNeed::Closed,
    }
}

fn out_of_reach(tab: &FrontTab) -> Option<&'static str> {
    match reach(tab) {
        TabNeed::Open => None,
        TabNeed::Blank => Some("This tab is empty. Begin by going somewhere: go to \"example.com\""),
        TabNeed::Closed => {
            Some("The browser keeps extensions out of this page. Switch to a web page, or begin with go to.")
        }
    }
}

/// The most restricted kind of page that the job can start on.
pub(super) fn can_start_on(job: &Job) -> TabNeed {
    let first = |flow: &Flow| parse_action(flow.steps.first()?.action.as_deref()?).ok();
    match job {
        Job::Flow { flow } if flow.url.is_some() || matches!(first(flow), Some(Action::GoTo(_))) => TabNeed::Closed,
        Job::Objective { .. } => TabNeed::Blank,
        _ => TabNeed::Open,
    }
}

impl State {
    /// The viewer's active tab. Fails if its page is more restricted than `at_worst`.
    pub(super) fn front_tab(&mut self, viewer: u32, at_worst: TabNeed) -> Result<FrontTab, String> {
        let tab = self.viewer(viewer).tab.clone().ok_or("no tab is in front of this panel")?;
        out_of_reach(&tab).filter(|_| reach(&tab) > at_worst).map_or(Ok(tab), |reason| Err(reason.into()))
    }

    pub(super) fn flow_setting(&self) -> RunContext {
        let given = self.settings.secrets.0.iter().map(|secret| secret.name.clone()).collect();
        RunContext { has_model: self.settings.has_model(), given }
    }

    pub(super) fn try_example(&mut self, text: String) {
        let old = std::mem::replace(&mut self.desk.draft, text);
        if !old.trim().is_empty() && old != self.desk.draft {
            self.removals.add("Replaced the text in the box.", Removed::Draft(old));
        }
    }

    pub(super) fn must_have_room_for(&self, file: &UserFile) -> Refusal {
        let others = self.files.iter().filter(|other| other.name != file.name);
        if others.chain([file]).map(|file| file.base64.len() / 4 * 3).sum::<usize>() > MAX_FILE_BYTES {
            let most = MAX_FILE_BYTES / 1_000_000;
            return Err(format!("{:?} was not attached: the files may come to {most} MB in all", file.name));
        }
        Ok(())
    }

    fn draft_job(&self, intent: Intent) -> Result<Job, Vec<String>> {
        let text = self.desk.draft.trim().to_owned();
        if text.is_empty() || text.len() > MAX_DRAFT_BYTES {
            return Err(vec![format!("write between 1 and {} in the box", count(MAX_DRAFT_BYTES as u64, "character"))]);
        }
        let with_model = |job| if self.settings.has_model() { Ok(job) } else { Err(vec![NO_MODEL.to_owned()]) };
        let by_line = |problem: &Problem| format!("line {}: {}", problem.place.line, problem.message);
        match intent {
            Intent::Ask => with_model(Job::Ask { question: text }),
            Intent::Check => match parse_expectation(&text).map_err(|error| vec![error.to_string()])? {
                Expectation::Visual(_) => with_model(Job::Check { expectation: text }),
                _ => Ok(Job::Check { expectation: text }),
            },
            Intent::Do => match flow::from_lines(&self.desk.draft, &self.flow_setting()) {
                Some(Ok(flow)) => Ok(Job::Flow { flow }),
                Some(Err(problems)) => Err(problems.iter().take(PROBLEMS_SHOWN).map(by_line).collect()),
                None => with_model(Job::Objective { text, url: None, earlier: self.earlier() }),
            },
        }
    }

    /// Summaries of the earlier runs, for the model to follow up.
    fn earlier(&self) -> Vec<String> {
        self.shown.as_ref().map(|shown| shown.story()).unwrap_or_default()
    }

    pub(super) fn composer_view(&self, tab: Option<&FrontTab>) -> ComposerView {
        let follows = self.shown.is_some();
        let plain = |text: &str| vec![Remark::new(Tone::Plain, text)];
        let reading = match self.is_busy() || self.desk.draft.trim().is_empty() {
            true => vec![],
            false => match self.draft_job(Intent::Do) {
                Ok(Job::Flow { flow }) => plain(&count(flow.steps.len() as u64, "step")),
                Ok(_) if follows => plain("A follow-up for the model"),
                Ok(_) => plain("An objective for the model"),
                Err(_) if !self.settings.has_model() && self.draft_job(Intent::Check).is_ok() => {
                    plain("Something to check")
                }
                Err(problems) => problems.iter().map(|text| Remark::new(Tone::Warn, sentence(text))).collect(),
            },
        };
        let placeholder = match (self.settings.has_model(), follows) {
            (false, _) => "Plain steps, one a line: click \"Sign in\"",
            (true, false) => "An objective, plain steps, a question or a check",
            (true, true) => "Follow up, or give more steps",
        };
        ComposerView {
            placeholder: placeholder.into(),
            reading,
            out_of_reach: tab.and_then(out_of_reach).map(String::from),
            files: self.files.iter().map(|file| file.name.clone()).collect(),
        }
    }
}

impl Panel {
    pub(super) fn start_draft(&self, state: &mut State, viewer: u32, intent: Intent) -> Refusal {
        let job = state.draft_job(intent).map_err(|problems| problems.join("\n"))?;
        let origin = Origin { earlier: state.earlier(), flow: None, draft: Some(state.desk.draft.clone()) };
        let mut options = state.settings.options();
        options.keep = intent == Intent::Do;
        self.start(state, viewer, job, options, origin)
    }

    pub(super) fn attach(&self, state: &mut State, file: UserFile) -> Refusal {
        state.must_have_room_for(&file)?;
        state.files.retain(|other| other.name != file.name);
        state.files.push(file);
        self.keep(FILES, &state.files);
        Ok(())
    }

    pub(super) fn detach(&self, state: &mut State, name: &str) {
        if let Some(index) = state.files.iter().position(|file| file.name == name) {
            state.removals.add(format!("Removed {name}."), Removed::File(state.files.remove(index)));
        }
        self.keep(FILES, &state.files);
    }
}

/// The attached files, plus a copy under each path that the flow uploads. A browser gives only a file's name, so paths
/// are matched by that.
pub(super) fn files_for(job: &Job, attached: &[UserFile]) -> Result<Vec<UserFile>, String> {
    let Job::Flow { flow } = job else { return Ok(attached.to_vec()) };
    let mut files = attached.to_vec();
    for flow::Upload { path, .. } in flow.uploads() {
        if path.contains("{{") || files.iter().any(|file| file.path == path) {
            continue;
        }
        let name = last_name(&path);
        let file = attached.iter().find(|file| file.name == name);
        let file =
            file.ok_or(format!("a step uploads {name:?}. Attach that file with the paper clip on the Run screen"))?;
        files.push(UserFile { path, ..file.clone() });
    }
    Ok(files)
}
