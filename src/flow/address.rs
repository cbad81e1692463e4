//! The URLs and file paths in a flow: finding its uploads, and moving it to another base URL.

use url::Url;

use super::{Flow, SourceLocation};
use crate::language::{Action, Expectation, StubBody, fill, parse_action, parse_expectation};

/// A file that a flow names.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    /// The path as written in the step, with variables filled in. It is matched against `UserFile::path`.
    pub path: String,
    /// Where the step is. The file is at `beside(&place.file, &path)`.
    pub place: SourceLocation,
    pub usage: FileUse,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileUse {
    /// It is uploaded, or is a stub's answer.
    Content,
    /// A `looks like` names it. It may not have been made yet.
    Picture,
}

/// Resolves `path` against the folder that contains `file`.
pub fn beside(file: &str, path: &str) -> String {
    let is_absolute =
        path.starts_with(['/', '\\']) || path.get(1..3).is_some_and(|drive| matches!(drive, ":\\" | ":/"));
    let folder = file.rfind(['/', '\\']).filter(|_| !is_absolute).map_or("", |slash| &file[..=slash]);
    let whole = format!("{folder}{path}");
    let mut parts: Vec<&str> = vec![];
    for part in whole.split(['/', '\\']) {
        match (part, parts.last()) {
            (".", _) => {}
            ("..", Some(last)) if !matches!(*last, "" | "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Flow {
    pub fn uploads(&self) -> Vec<Upload> {
        let mut files = self.setup.as_ref().map(|setup| setup.uploads()).unwrap_or_default();
        for step in self.steps() {
            let content = step.action.iter().filter_map(|action| match parse_action(action) {
                Ok(Action::Upload { path, .. } | Action::Stub { body: StubBody::File(path), .. }) => {
                    Some((path, FileUse::Content))
                }
                _ => None,
            });
            let pictures = step.expect.iter().filter_map(|expectation| match parse_expectation(expectation) {
                Ok(Expectation::LooksLike { file, .. }) => Some((file, FileUse::Picture)),
                _ => None,
            });
            files.extend(content.chain(pictures).map(|(path, usage)| Upload {
                path: self.fill_vars(&fill(&path, &|name| step.vars.get(name).cloned())),
                place: step.place.clone(),
                usage,
            }));
        }
        files
    }

    /// Points the flow at another deployment. This changes its start URL, and each address in a step that is on the same origin
    /// or is only a path.
    pub fn rebase(&mut self, base_url: &str) -> Result<(), String> {
        let base = web_address(base_url)
            .ok_or_else(|| format!("{base_url:?} is not a base address; write it as https://staging.example.com"))?;
        let actions: Vec<_> = self.steps().into_iter().map(|step| parse_action(step.action.as_ref()?).ok()).collect();
        let visited = actions.iter().filter_map(|action| match action {
            Some(Action::GoTo(address)) => Some(address),
            _ => None,
        });
        let own_origin =
            self.url.iter().chain(visited).next().and_then(|address| web_address(&self.fill_vars(address)));
        let own_origin = own_origin.map(|own_origin| own_origin.origin());
        let start = self.url.as_ref().map(|url| self.fill_vars(url));
        let start =
            start.map_or_else(|| base.to_string(), |url| rebased_url(&url, own_origin.as_ref(), &base).unwrap_or(url));
        // Only a variable that holds the origin is filled in. A row of data may yet replace any other.
        let vars = self.vars.clone();
        let moved = |address: &str| {
            let filled = || fill(address, &|name| vars.get(name).cloned());
            rebased_url(address, own_origin.as_ref(), &base)
                .or_else(|| rebased_url(&filled(), own_origin.as_ref(), &base))
        };
        let start = self.url.as_deref().and_then(moved).unwrap_or(start);
        for (step, action) in self.steps_mut().into_iter().zip(actions.clone()) {
            if let Some(mut action @ (Action::GoTo(_) | Action::Send { .. })) = action
                && let Some(address) = action.parts_mut().1
                && let Some(new) = moved(address)
            {
                *address = new;
                step.action = Some(action.to_string());
            }
            for sentence in &mut step.expect {
                if let Ok(Expectation::Fresh { expectation, url: Some(url) }) = parse_expectation(sentence)
                    && let Some(url) = moved(&url)
                {
                    *sentence = Expectation::Fresh { expectation, url: Some(url) }.to_string();
                }
            }
        }
        self.setup.iter_mut().try_for_each(|setup| setup.rebase(base_url))?;
        self.url = Some(start);
        Ok(())
    }

    fn fill_vars(&self, text: &str) -> String {
        fill(text, &|name| self.vars.get(name).cloned())
    }
}

fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Works on the text, because rebuilding a parsed URL would escape the braces of a placeholder.
fn rebased_url(address: &str, own_origin: Option<&url::Origin>, base: &Url) -> Option<String> {
    let rest = match web_address(address) {
        Some(url) if Some(&url.origin()) == own_origin => {
            let (_, rest) = address.split_once("//")?;
            rest.find(['/', '?', '#']).map_or("", |end_of_host| &rest[end_of_host..])
        }
        None if address.starts_with('/') && !address.starts_with("//") => address,
        _ => return None,
    };
    let folder = base.path().trim_end_matches('/');
    let within = rest.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
    Some(format!("{}{folder}{}", &base[..url::Position::BeforePath], within.unwrap_or(rest)))
}
