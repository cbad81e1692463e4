//! What the address of a link or a form says about it.

use super::Risk;
use super::name::Name;
use crate::rules::lexicon::List;

/// Parts of a site that describe actions and do none.
const MANUALS: &str = "docs,doc,documentation,wiki,help,support,faq,kb,manual,reference,guide,guides,learn,tutorial,\
    tutorials,developer,developers,blog,news,questions,src,blob,tree";
/// Parts of a site whose pages have titles that people wrote.
const TITLED: &str = "issues,pull,pulls,merge_requests,commit,commits,discussions,article,articles,story,thread,threads,\
    topic,t,item,watch,product,products,dp";
/// Parameters whose value names what to do.
const ACTION_KEYS: &str = "action,act,do,op,cmd,task,mode,_method";

pub struct Address<'a> {
    host: &'a str,
    /// Of the path, and of a fragment that is a route.
    segments: Vec<&'a str>,
    query: &'a str,
}

impl<'a> Address<'a> {
    /// Takes a relative address too.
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

    /// `/notes/7/delete`, `/delete/7`, `/notes.php?action=delete`.
    pub fn deletes(&self) -> bool {
        let parameters = self.query.split('&').map(|pair| match pair.split_once('=') {
            Some((key, value)) if is_among(ACTION_KEYS, key) => value,
            Some((key, _)) => key,
            None => pair,
        });
        let last = self.segments.iter().rev().take(2).map(|segment| segment.split('.').next().unwrap_or_default());
        let names: Vec<Name> = last.chain(parameters).map(Name::of).collect();
        let is_verb = |name: &Name| name.length() <= 2 && name.risk() == Some(Risk::Deletes);
        let is_trifle = self.segments.iter().any(|segment| Name::of(segment).begins_with_only(List::Trifles));
        names.iter().any(is_verb) && !is_trifle && !self.is_manual()
    }

    /// Whether a link of this name leads to something to read, whose title may be any sentence.
    pub fn is_article(&self, name: &Name) -> bool {
        let shared = |segment: &str| {
            Name::of(segment).words.each().filter(|part| name.words.each().any(|word| word == *part)).count()
        };
        let is_slug = name.length() > 3 && self.segments.last().is_some_and(|segment| shared(segment) >= 3);
        // "Delete this article" is no title of an article.
        let is_section = |part: &&str| is_among(TITLED, part) && shared(part.trim_end_matches('s')) == 0;
        let is_titled = name.length() > 2 && self.segments.iter().rev().nth(1).is_some_and(is_section);
        self.is_manual() || is_titled || is_slug
    }

    fn is_manual(&self) -> bool {
        // In `/docs/7/delete` the number is a record's.
        let end = || self.segments.iter().rev().take(2);
        let is_on_record = end().any(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
            && end().any(|part| Name::of(part).begins_with_only(List::Deletes));
        let mut parts = self.host.split('.').take(1).chain(self.segments.iter().copied());
        !is_on_record && parts.any(|part| is_among(MANUALS, part))
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(',').any(|entry| entry.eq_ignore_ascii_case(word))
}
