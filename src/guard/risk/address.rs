//! Judges a link or a form by its URL: whether it deletes something, or only leads to an article.

use super::Risk;
use super::name::Name;
use crate::rules::lexicon::List;

/// Path segments and subdomains of documentation, which describes actions without doing them.
const MANUALS: &str = "docs,doc,documentation,wiki,help,support,faq,kb,manual,reference,guide,guides,learn,tutorial,\
    tutorials,developer,developers,blog,news,questions,src,blob,tree";
/// Path segments of pages with free-text titles, which may contain any verb.
const TITLED: &str = "issues,pull,pulls,merge_requests,commit,commits,discussions,article,articles,story,thread,threads,\
    topic,t,item,watch,product,products,dp";
/// Parameters whose value names what to do.
const ACTION_KEYS: &str = "action,act,do,op,cmd,task,mode,_method";

pub struct Address<'a> {
    host: &'a str,
    /// The segments of the path, and of a route in the fragment.
    segments: Vec<&'a str>,
    query: &'a str,
}

impl<'a> Address<'a> {
    /// The address may be relative.
    pub fn of(address: &'a str) -> Self {
        let (address, fragment) = address.split_once('#').unwrap_or((address, ""));
        let (address, query) = address.split_once('?').unwrap_or((address, ""));
        let (host, path) = match address.split_once("://") {
            Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
            None => ("", address),
        };
        let route = if fragment.contains('/') { fragment } else { "" };
        let segments = path.split('/').chain(route.split('/')).filter(|segment| !segment.is_empty()).collect();
        Address { host, segments, query }
    }

    /// Whether it looks like `/notes/7/delete`, `/delete/7` or `/notes.php?action=delete`.
    pub fn deletes(&self) -> bool {
        let parameters = self.query.split('&').map(|pair| match pair.split_once('=') {
            Some((key, value)) if is_in_list(ACTION_KEYS, key) => value,
            Some((key, _)) => key,
            None => pair,
        });
        let last = self.segments.iter().rev().take(2).map(|segment| segment.split('.').next().unwrap_or_default());
        let names: Vec<Name> = last.chain(parameters).map(Name::of).collect();
        let is_verb = |name: &Name| name.length() <= 2 && name.risk() == Some(Risk::Deletes);
        let is_trivial = self.segments.iter().any(|segment| Name::of(segment).begins_with_only(List::Trifles));
        names.iter().any(is_verb) && !is_trivial && !self.is_manual()
    }

    /// Whether a link of this name leads to something to read, whose title may be any sentence.
    pub fn is_article(&self, name: &Name) -> bool {
        let shared = |segment: &str| {
            Name::of(segment).words.each().filter(|part| name.words.each().any(|word| word == *part)).count()
        };
        let is_slug = name.length() > 3 && self.segments.last().is_some_and(|segment| shared(segment) >= 3);
        // A link named "Delete this article" under `/articles/` is a command, not a title.
        let is_section = |part: &&str| is_in_list(TITLED, part) && shared(part.trim_end_matches('s')) == 0;
        let is_titled = name.length() > 2 && self.segments.iter().rev().nth(1).is_some_and(is_section);
        self.is_manual() || is_titled || is_slug
    }

    fn is_manual(&self) -> bool {
        // `/docs/7/delete` deletes record 7, and is not documentation.
        let end = || self.segments.iter().rev().take(2);
        let is_on_record = end().any(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
            && end().any(|part| Name::of(part).begins_with_only(List::Deletes));
        let mut parts = self.host.split('.').take(1).chain(self.segments.iter().copied());
        !is_on_record && parts.any(|part| is_in_list(MANUALS, part))
    }
}

fn is_in_list(list: &str, word: &str) -> bool {
    list.split(',').any(|entry| entry.eq_ignore_ascii_case(word))
}
