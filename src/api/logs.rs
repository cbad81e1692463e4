//! Lists the page's console messages and failed requests for a caller, and gives one of them in full on demand.

use serde::Serialize;
use serde_json::json;

use crate::Millis;
use crate::log::{Reply, ReplyStatus};
use crate::page::words::{clip, duration, page_line};
use crate::page::{ConsoleKind, ConsoleMessage, Request};
use crate::step::{Executor, RunError};

const MOST_LISTED: usize = 40;
const LINE_LENGTH: usize = 160;

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    summary: String,
    /// How often it came in a row.
    count: u32,
    #[serde(skip)]
    at: Millis,
    #[serde(skip)]
    detail: String,
}

/// The entries of the last list, so that their numbers keep their meaning while the page goes on logging.
#[derive(Default)]
pub(super) struct Logs(Vec<Entry>);

impl Logs {
    pub async fn list(&mut self, executor: &mut Executor) -> Result<Reply, RunError> {
        executor.settle().await?;
        let mut entries: Vec<Entry> = executor.env.ports.tab.console().await?.into_iter().map(of_message).collect();
        entries.extend(executor.reader.failed_requests.borrow().all.iter().map(of_request));
        entries.sort_by_key(|entry| entry.at);
        entries.dedup_by(|next, first| {
            let is_same = (next.kind, &next.summary) == (first.kind, &first.summary);
            first.count += u32::from(is_same);
            is_same
        });
        let total = entries.len();
        while entries.len() > MOST_LISTED {
            entries.remove(entries.iter().position(|entry| entry.kind == "log").unwrap_or(0));
        }
        let line = |(entry, number): (&Entry, usize)| {
            let times = if entry.count > 1 { format!(" ({} times)", entry.count) } else { String::new() };
            format!("{number}. {}{times} {}", entry.kind, page_line(&entry.summary))
        };
        let mut lines: Vec<String> = entries.iter().zip(1..).map(line).collect();
        lines.extend(
            (total > entries.len()).then(|| format!("note: {} earlier ones are left out", total - entries.len())),
        );
        lines.push(match total {
            0 => "no console messages, and no failed requests".into(),
            _ => "next: ask for an entry by its number to see its stack or the server's answer".into(),
        });
        self.0 = entries;
        Ok(Reply::new(true, lines.join("\n"), json!({ "entries": self.0 })))
    }

    pub fn detail(&self, number: u32) -> Reply {
        let Some(entry) = (number as usize).checked_sub(1).and_then(|index| self.0.get(index)) else {
            return Reply::error(
                ReplyStatus::BadCall,
                format!("the last list of logs has no entry {number}; list them first"),
            );
        };
        let lines: Vec<String> = entry.detail.lines().map(page_line).collect();
        Reply::new(
            true,
            format!("{}\n{}", entry.kind, lines.join("\n")),
            json!({ "kind": entry.kind, "text": entry.detail }),
        )
    }
}

fn of_message(ConsoleMessage { at, kind, text }: ConsoleMessage) -> Entry {
    let kind = match kind {
        ConsoleKind::Log => "log",
        ConsoleKind::Warning => "warning",
        ConsoleKind::Error => "error",
        ConsoleKind::Uncaught => "uncaught",
    };
    Entry { kind, summary: clip(text.lines().next().unwrap_or_default(), LINE_LENGTH), count: 1, at, detail: text }
}

/// The query, the headers and the body that was sent are left out, since they may hold a token.
fn of_request(request: &Request) -> Entry {
    let result = request.status.map(|status| status.to_string()).or(request.error.clone()).unwrap_or_default();
    let summary = format!("{} ({result})", request.label());
    let took = request.ended.map(|ended| format!("\nIt took {}.", duration(ended.saturating_sub(request.started))));
    let answer = request.reply.as_ref().map(|reply| format!("\nIts answer begins: {reply}"));
    let detail = format!("{summary}{}{}", took.unwrap_or_default(), answer.unwrap_or_default());
    Entry { kind: "request", summary, count: 1, at: request.started, detail }
}
