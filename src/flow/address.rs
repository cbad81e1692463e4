//! The URLs and file paths in a flow: finding its uploads, and moving it to another base URL.

use url::Url;

use super::{Flow, SourceLocation};
use crate::language::{Action, fill, parse_action};

/// A file that a flow uploads.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    /// The path as written in the step, with variables filled in. It is matched against `UserFile::path`.
    pub path: String,
    /// Where the step is. The file is at `beside(&place.file, &path)`.
    pub place: SourceLocation,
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
        let uploads = self.steps().into_iter().filter_map(|step| match parse_action(step.action.as_ref()?) {
            Ok(Action::Upload { path, .. }) => Some(Upload { path: self.fill_vars(&path), place: step.place.clone() }),
            _ => None,
        });
        uploads.collect()
    }

    /// Points the flow at another deployment. This changes its start URL, and each `go to` that is on the same origin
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
        for (index, action) in actions.iter().enumerate() {
            let Some(Action::GoTo(address)) = action else { continue };
            if let Some(address) = rebased_url(&self.fill_vars(address), own_origin.as_ref(), &base) {
                self.steps_mut()[index].action = Some(Action::GoTo(address).to_string());
            }
        }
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
