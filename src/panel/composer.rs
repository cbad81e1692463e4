//! The Run screen's text box: turns its text into a job, holds the attached files, and checks that the tab can be used.

use serde::{Deserialize, Serialize};

use super::removals::Removed;
use super::text::{as_sentence, last_name};
use super::timeline::RunOrigin;
use super::{ActiveTab, CommandResult, ComposerView, Intent, Panel, PanelState, Screen, Severity, StatusMessage};
use crate::flow::{self, Flow, FlowInputs, Problem};
use crate::language::{Action, Expectation, parse_action, parse_expectation};
use crate::page::words::count;
use crate::page::{Frontend, UserFile};
use crate::run::Job;

pub(super) const UI_KEY: &str = "desk";
pub(super) const FILES_KEY: &str = "attachments";

/// For all attached files together.
const MAX_FILE_BYTES: usize = 10_000_000;
const MAX_DRAFT_BYTES: usize = 100_000;
const PROBLEMS_SHOWN: usize = 3;
const EXTENSION_STORES: [&str; 3] = ["chromewebstore.google.com", "addons.mozilla.org", "microsoftedge.microsoft.com"];
const NO_MODEL: &str = "this needs a model. Choose one in Settings, or write plain steps such as: click \"Sign in\"";

/// Where the user left off. It is stored so that the popup reopens as it was closed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SavedUi {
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

/// What an extension may do in a page, from least to most restricted.
#[derive(PartialEq, PartialOrd)]
pub(super) enum PageAccess {
    Full,
    /// A new tab. It can only be navigated.
    Blank,
    /// One of the browser's own pages, or an extension store.
    Forbidden,
}

fn page_access(tab: &ActiveTab) -> PageAccess {
    let url = tab.url.as_str();
    let (scheme, rest) = url.split_once(':').unwrap_or_default();
    let host = rest.trim_start_matches('/').split(['/', '?', '#']).next().unwrap_or_default();
    match (scheme, host) {
        ("http" | "https", host) if EXTENSION_STORES.contains(&host) => PageAccess::Forbidden,
        ("http" | "https" | "file" | "blob", _) => PageAccess::Full,
        ("", _) | (_, "blank" | "newtab" | "new-tab-page" | "home" | "startpage") => PageAccess::Blank,
        _ => PageAccess::Forbidden,
    }
}

fn by_line(problem: &Problem) -> String {
    format!("line {}: {}", problem.place.line, problem.message)
}

fn why_unusable(tab: &ActiveTab) -> Option<&'static str> {
    match page_access(tab) {
        PageAccess::Full => None,
        PageAccess::Blank => Some("This tab is empty. Begin by going somewhere: go to \"example.com\""),
        PageAccess::Forbidden => {
            Some("The browser keeps extensions out of this page. Switch to a web page, or begin with go to.")
        }
    }
}

/// The most restricted kind of page that the job can start on.
pub(super) fn can_start_on(job: &Job) -> PageAccess {
    let first = |flow: &Flow| parse_action(flow.steps().first()?.action.as_deref()?).ok();
    match job {
        Job::Flow { flow } if flow.url.is_some() || matches!(first(flow), Some(Action::GoTo(_))) => {
            PageAccess::Forbidden
        }
        Job::Objective { .. } => PageAccess::Blank,
        _ => PageAccess::Full,
    }
}

impl PanelState {
    /// The viewer's active tab. Fails if its page is more restricted than `at_worst`.
    pub(super) fn active_tab(&mut self, viewer: u32, at_worst: PageAccess) -> Result<ActiveTab, String> {
        let tab = self.viewer(viewer).tab.clone().ok_or("no tab is in front of this panel")?;
        why_unusable(&tab).filter(|_| page_access(&tab) > at_worst).map_or(Ok(tab), |reason| Err(reason.into()))
    }

    pub(super) fn run_context(&self) -> FlowInputs {
        let given = self.settings.secrets.0.iter().map(|secret| secret.name.clone()).collect();
        FlowInputs { has_model: self.settings.has_model(), given, frontend: Frontend::Panel, has_data: false }
    }

    pub(super) fn use_example(&mut self, text: String) {
        let old = std::mem::replace(&mut self.ui.draft, text);
        if !old.trim().is_empty() && old != self.ui.draft {
            self.removals.add("Replaced the text in the box.", Removed::Draft(old));
        }
    }

    pub(super) fn require_room_for(&self, file: &UserFile) -> CommandResult {
        let others = self.files.iter().filter(|other| other.name != file.name);
        if others.chain([file]).map(|file| file.base64.len() / 4 * 3).sum::<usize>() > MAX_FILE_BYTES {
            let most = MAX_FILE_BYTES / 1_000_000;
            return Err(format!("{:?} was not attached: the files may come to {most} MB in all", file.name));
        }
        Ok(())
    }

    fn draft_job(&self, intent: Intent) -> Result<Job, Vec<String>> {
        let text = self.ui.draft.trim().to_owned();
        if text.is_empty() || text.len() > MAX_DRAFT_BYTES {
            return Err(vec![format!("write between 1 and {} in the box", count(MAX_DRAFT_BYTES as u64, "character"))]);
        }
        let with_model = |job| if self.settings.has_model() { Ok(job) } else { Err(vec![NO_MODEL.to_owned()]) };
        match intent {
            Intent::Ask => with_model(Job::Ask { question: text }),
            Intent::Check => match parse_expectation(&text).map_err(|error| vec![error.to_string()])? {
                Expectation::Visual(_) => with_model(Job::Check { expectation: text }),
                _ => Ok(Job::Check { expectation: text }),
            },
            Intent::Do => match flow::from_lines(&self.ui.draft, &self.run_context()) {
                Some(Ok(flow)) => Ok(Job::Flow { flow }),
                Some(Err(problems)) => Err(problems.iter().take(PROBLEMS_SHOWN).map(by_line).collect()),
                None => with_model(Job::Objective { text, url: None, earlier: self.earlier_runs() }),
            },
        }
    }

    /// Summaries of the earlier runs, for the model to follow up.
    fn earlier_runs(&self) -> Vec<String> {
        self.current_run.as_ref().map(|current_run| current_run.summaries()).unwrap_or_default()
    }

    pub(super) fn composer_view(&self, tab: Option<&ActiveTab>) -> ComposerView {
        let follows = self.current_run.is_some();
        let plain = |text: &str| vec![StatusMessage::new(Severity::Plain, text)];
        let reading = match self.is_busy() || self.ui.draft.trim().is_empty() {
            true => vec![],
            false => match self.draft_job(Intent::Do) {
                Ok(Job::Flow { flow }) => {
                    let notes = flow.model_sentences().into_iter().take(PROBLEMS_SHOWN);
                    let notes = notes.map(|note| StatusMessage::new(Severity::Warn, as_sentence(&by_line(&note))));
                    plain(&count(flow.steps().len() as u64, "step")).into_iter().chain(notes).collect()
                }
                Ok(_) if follows => plain("A follow-up for the model"),
                Ok(_) => plain("An objective for the model"),
                Err(_) if !self.settings.has_model() && self.draft_job(Intent::Check).is_ok() => {
                    plain("Something to check")
                }
                Err(problems) => {
                    problems.iter().map(|text| StatusMessage::new(Severity::Warn, as_sentence(text))).collect()
                }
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
            out_of_reach: tab.and_then(why_unusable).map(String::from),
            files: self.files.iter().map(|file| file.name.clone()).collect(),
        }
    }
}

impl Panel {
    pub(super) fn start_draft(&self, state: &mut PanelState, viewer: u32, intent: Intent) -> CommandResult {
        let job = state.draft_job(intent).map_err(|problems| problems.join("\n"))?;
        let origin =
            RunOrigin { earlier: state.earlier_runs(), draft: Some(state.ui.draft.clone()), ..RunOrigin::default() };
        let mut options = state.settings.options();
        options.keep = intent == Intent::Do;
        self.start(state, viewer, job, options, origin)
    }

    pub(super) fn attach(&self, state: &mut PanelState, file: UserFile) -> CommandResult {
        state.require_room_for(&file)?;
        state.files.retain(|other| other.name != file.name);
        state.files.push(file);
        state.library.invalidate_checks();
        self.save(FILES_KEY, &state.files);
        Ok(())
    }

    pub(super) fn detach(&self, state: &mut PanelState, name: &str) {
        if let Some(index) = state.files.iter().position(|file| file.name == name) {
            state.removals.add(format!("Removed {name}."), Removed::File(state.files.remove(index)));
        }
        state.library.invalidate_checks();
        self.save(FILES_KEY, &state.files);
    }
}

/// The attached files, plus a copy under each path that the flow uploads. A browser gives only a file's name, so paths
/// are matched by that.
pub(super) fn files_for(job: &Job, attached: &[UserFile]) -> Result<Vec<UserFile>, String> {
    let Job::Flow { flow } = job else { return Ok(attached.to_vec()) };
    let mut files = attached.to_vec();
    for flow::Upload { path, usage, .. } in flow.uploads() {
        if path.contains("{{") || files.iter().any(|file| file.path == path) {
            continue;
        }
        let name = last_name(&path);
        let file = attached.iter().find(|file| file.name == name);
        // The check itself says that its picture is missing.
        if file.is_none() && usage == flow::FileUse::Picture {
            continue;
        }
        let file =
            file.ok_or(format!("a step uses {name:?}. Attach that file with the paper clip on the Run screen"))?;
        files.push(UserFile { path, ..file.clone() });
    }
    Ok(files)
}
