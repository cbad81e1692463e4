//! Searches and reads the whole page, a limited amount at a time, for the model and for outside callers.

use serde_json::{Value, json};

use super::{Executor, RunError};
use crate::language::Lookup;
use crate::page::words::{clip, contains_loosely, loose, page_line, quoted};
use crate::page::{Element, ElementQuery, Interactivity, PageText};

/// In characters.
const PAGE_LENGTH: usize = 6000;
const MOST_MATCHES: usize = 20;
const MATCH_LENGTH: usize = 200;

/// A part of the page.
pub struct Excerpt {
    /// For a model. The first line says what was found.
    pub text: String,
    pub data: Value,
}

/// The inner error says what is wrong with the request.
type Looked = Result<Result<Excerpt, String>, RunError>;

impl Executor {
    pub async fn look_up(&mut self, lookup: &Lookup) -> Looked {
        match lookup {
            Lookup::Find(words) => find(self, &self.env.secrets.redact_search_text(&self.vars.fill(words))).await,
            Lookup::ReadPage(number) => read_page(self, *number).await,
        }
    }
}

async fn find(executor: &mut Executor, words: &str) -> Looked {
    if loose(words).is_empty() {
        return Ok(Err("give the words to search for".into()));
    }
    let (page, _) = executor.settle().await?;
    let passage = executor.reader.text().await?;
    let matching: Vec<&str> = passage.text.lines().filter(|line| contains_loosely(line, words)).collect();
    let lines: Vec<String> = matching.iter().take(MOST_MATCHES).map(|line| around(line, words)).collect();

    let mut result =
        executor.reader.query(&ElementQuery::Wanted { role: None, name: Some(words.into()), near: None }).await?;
    for control in executor.reader.query(&ElementQuery::Controls).await?.elements {
        if result.elements.iter().all(|element| element.id != control.id) {
            result.elements.push(control);
        }
    }
    let is_named =
        |element: &Element| element.aliases.iter().chain([&element.name]).any(|n| contains_loosely(n, words));
    let is_beside = |element: &Element| element.surroundings.iter().any(|text| contains_loosely(text, words));
    result.elements.retain(|element| {
        element.interactivity != Interactivity::PlainText && (is_named(element) || is_beside(element))
    });
    result.elements.sort_by_key(|element| !is_named(element));
    result.elements.truncate(MOST_MATCHES);
    let elements = executor.reader.list(&page, &result).elements;

    let mut text = vec![format!("{} lines of text hold {words}", matching.len(), words = quoted(words, 200))];
    text.extend(gaps(&passage));
    text.extend(elements.iter().map(ToString::to_string));
    text.extend(lines.iter().map(|line| page_line(line)));
    if matching.len() > lines.len() {
        text.push(format!("next: only the first {MOST_MATCHES} are given; search for more words"));
    }
    let json = json!({ "url": page.url, "matches": matching.len(), "lines": lines, "elements": elements });
    Ok(Ok(Excerpt { text: text.join("\n"), data: json }))
}

async fn read_page(executor: &mut Executor, number: u32) -> Looked {
    let (page, _) = executor.settle().await?;
    let whole = executor.reader.text().await?;
    let pages = paginate(&whole.text);
    let Some(passage) = (number as usize).checked_sub(1).and_then(|index| pages.get(index)) else {
        return Ok(Err(format!("the text has pages 1 to {}", pages.len())));
    };
    let mut text = vec![format!("text, page {number} of {}", pages.len())];
    text.extend(gaps(&whole));
    text.extend(passage.lines().map(page_line));
    let data = json!({ "url": page.url, "page": number, "pages": pages.len(), "text": passage });
    Ok(Ok(Excerpt { text: text.join("\n"), data }))
}

fn gaps(page: &PageText) -> Option<String> {
    let frame = page.unread_frames.first().map(|url| format!("note: the frame {} could not be read", clip(url, 300)));
    frame.or(page.truncated.then(|| "note: the page has more text than can be read".into()))
}

/// Cut at the ends of lines where there are any. An empty text is one empty page.
fn paginate(mut text: &str) -> Vec<&str> {
    let mut pages = vec![];
    while let Some((limit, _)) = text.char_indices().nth(PAGE_LENGTH) {
        let (passage, rest) = text.split_at(text[..limit].rfind('\n').map_or(limit, |end| end + 1));
        pages.push(passage);
        text = rest;
    }
    pages.push(text);
    pages
}

/// The part of a long line that holds the words.
fn around(line: &str, words: &str) -> String {
    let (lower, words) = (loose(line), loose(words));
    let position = lower.find(&words).map_or(0, |at| lower[..at].chars().count());
    match position.saturating_sub(MATCH_LENGTH / 2) {
        0 => clip(line, MATCH_LENGTH),
        skipped => format!("…{}", clip(&line.chars().skip(skipped).collect::<String>(), MATCH_LENGTH)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_lose_nothing_and_keep_to_the_budget() {
        let text = format!("{}{}", "é line\n".repeat(2000), "山".repeat(13_000));
        let pages = paginate(&text);
        assert_eq!(pages.concat(), text);
        assert!(pages.iter().all(|passage| passage.chars().count() <= PAGE_LENGTH));
    }

    #[test]
    fn a_match_deep_in_a_line_is_shown() {
        assert!(around(&format!("{}Needle", "hay ".repeat(500)), "needle").ends_with("hay Needle"));
    }
}
