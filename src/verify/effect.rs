//! The observable effects of an action, other than writes.

use super::Baseline;
use crate::page::{NativeDialog, PageStatus, Purpose, words};
use crate::rules::request::Kind;

const MAX_READS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    TabClosed {
        back_at: String,
    },
    TabOpened {
        url: String,
    },
    TabSwitched {
        url: String,
    },
    Went {
        url: String,
    },
    Reloaded,
    Downloaded {
        name: String,
    },
    Printed,
    /// A successful same-site request that was not a write.
    Read {
        label: String,
        status: Option<u16>,
    },
    Dialog(NativeDialog),
    /// Text appeared or disappeared.
    Text,
    Scrolled,
    ControlChanged,
    Mutated,
    Painted,
    WasBusy,
    DocumentRequested,
}

impl Effect {
    /// All the action's effects, the most significant first.
    pub(super) fn all(baseline: &Baseline, after: &PageStatus) -> Vec<Effect> {
        let (changes, url) = (&after.changes, after.url.clone());
        let mut dialogs: Vec<_> = changes.dialogs.iter().chain(&after.dialog).cloned().collect();
        dialogs.dedup_by(|later, earlier| later.answer.is_none() && later.message == earlier.message);
        let mut effects: Vec<Effect> = dialogs.into_iter().map(Effect::Dialog).collect();
        effects.extend(match () {
            () if changes.tab_closed => Some(Effect::TabClosed { back_at: url }),
            () if changes.tab_opened => Some(Effect::TabOpened { url }),
            () if after.tab != baseline.before.tab => Some(Effect::TabSwitched { url }),
            () if url != baseline.before.url => Some(Effect::Went { url }),
            () => baseline.is_new_document(after).then_some(Effect::Reloaded),
        });
        effects.extend(changes.downloads.iter().map(|download| Effect::Downloaded { name: download.name.clone() }));
        effects.extend(changes.printed.then_some(Effect::Printed));

        let reads = baseline.requests(after).filter(|(_, kind)| *kind == Kind::Read).map(|(request, _)| request);
        let reads: Vec<_> = reads
            .filter(|read| read.same_site && !read.unconfirmed && read.error.is_none() && read.status < Some(400))
            .collect();
        let data = reads.iter().filter(|read| read.purpose == Purpose::Data).take(MAX_READS);
        effects.extend(data.map(|read| Effect::Read { label: read.label(), status: read.status }));
        let minor = [
            (!changes.came.is_empty() || !changes.went.is_empty(), Effect::Text),
            (changes.scrolled, Effect::Scrolled),
            (changes.controls, Effect::ControlChanged),
            (changes.mutations > 0, Effect::Mutated),
            (changes.painted, Effect::Painted),
            (changes.was_busy, Effect::WasBusy),
            (reads.iter().any(|read| read.purpose <= Purpose::Frame), Effect::DocumentRequested),
        ];
        effects.extend(minor.into_iter().filter_map(|(happened, effect)| happened.then_some(effect)));
        effects
    }

    /// Whether the run is now on another page, or on a reload of the same one.
    pub fn is_navigation(&self) -> bool {
        use Effect::*;
        matches!(self, TabClosed { .. } | TabOpened { .. } | TabSwitched { .. } | Went { .. } | Reloaded)
    }

    /// Whether it is minor, and so is reported only if there is no other effect.
    pub fn is_minor(&self) -> bool {
        use Effect::*;
        matches!(self, Text | Scrolled | ControlChanged | Mutated | Painted | WasBusy | DocumentRequested)
    }
}

impl std::fmt::Display for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Effect::TabClosed { back_at } => write!(f, "the tab closed; back at {back_at}"),
            Effect::TabOpened { url } => write!(f, "a new tab opened at {url}"),
            Effect::TabSwitched { url } => write!(f, "now in the tab at {url}"),
            Effect::Went { url } => write!(f, "went to {url}"),
            Effect::Reloaded => f.write_str("the page loaded again"),
            Effect::Downloaded { name } => write!(f, "downloaded {}", words::quoted(name, 120)),
            Effect::Printed => f.write_str("the page asked to be printed"),
            Effect::Read { label, status: Some(status) } => write!(f, "sent {label} ({status})"),
            Effect::Read { label, status: None } => write!(f, "sent {label}"),
            Effect::Dialog(dialog) => write!(f, "{} opened", dialog.label()),
            Effect::Text => f.write_str("the text changed"),
            Effect::Scrolled => f.write_str("the page scrolled"),
            Effect::ControlChanged => f.write_str("a control changed"),
            Effect::Mutated => f.write_str("the page changed"),
            Effect::Painted => f.write_str("the picture changed"),
            Effect::WasBusy => f.write_str("the page was busy"),
            Effect::DocumentRequested => f.write_str("a document was requested"),
        }
    }
}

impl NativeDialog {
    pub fn label(&self) -> String {
        match self.kind.as_str() {
            "beforeunload" => "the page's leave-this-page question".into(),
            kind => format!("the native {kind} dialog {}", words::quoted(&self.message, 200)),
        }
    }
}
