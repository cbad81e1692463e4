//! Detects a write that was redirected to a sign-in page instead of being carried out.

use url::Url;

use super::lexicon::{List, Words};
use super::network::SIGN_IN_PATHS;
use super::request::split_words;
use crate::page::{NoticeSource, PageStatus, Request, State};

/// What page code reports as the body of an HTML response with one password field.
const PASSWORD_PAGE: &str = r#"<input type="password">"#;

/// Whether the write led to a sign-in page, although the control named `target` was not meant to go there.
pub fn is_bounced(write: &Request, target: &str, before: &PageStatus, after: &PageStatus) -> bool {
    let Some(redirect) = &write.redirect else { return false };
    let has_arrived = after.document != before.document;
    let asks_password = has_arrived && after.password_fields == 1;
    let is_titled = || {
        let headings = after.notices.iter().filter(|notice| notice.source == NoticeSource::Heading && !notice.gone);
        headings.map(|heading| &heading.text).chain([&after.title]).any(|title| Words::of(title).has(List::SignIn))
    };
    let is_sign_in = is_sign_in_address(redirect) && (!has_arrived || asks_password || is_sign_in_address(&after.url))
        || asks_password && before.password_fields == 0 && is_titled();
    let is_sign_in =
        is_sign_in || !has_arrived && before.password_fields == 0 && write.reply.as_deref() == Some(PASSWORD_PAGE);
    let ends_there = |text: &str| [List::SignOut, List::SignUp].iter().any(|list| Words::of(text).has(*list));
    let was_intended = ends_there(target) || ends_there(&route(&write.url)) || ends_there(&route(&before.url));
    let confirms =
        has_arrived && after.notices.iter().any(|n| n.is_message() && n.reported_state() == Some(State::Success));
    // Signing in may take several pages. It has failed only if it returns to the same password page.
    let was_signing_in = is_sign_in_address(&before.url) || is_sign_in_address(&write.url);
    let goes_on =
        was_signing_in && !(asks_password && before.password_fields == 1 && route(&after.url) == route(&before.url));
    is_sign_in && !was_intended && !confirms && !goes_on
}

/// Whether the text mentions signing in.
pub fn is_mentioned_in(text: &str) -> bool {
    Words::of(text).has(List::SignIn)
}

fn is_sign_in_address(address: &str) -> bool {
    let route = route(address);
    let host = Url::parse(address).ok().and_then(|url| Some(url.host_str()?.split('.').next()?.to_owned()));
    let words = Words::of(&route);
    // `/settings/password` is not a sign-in page.
    let is_named = words.all(List::SignIn).any(|hit| !words.text(hit).starts_with("pass"));
    is_named
        || route.ends_with("session new")
        || route.ends_with("sessions new")
        || route.split(' ').next_back().is_some_and(|last| SIGN_IN_PATHS.contains(&last))
        || host.is_some_and(|label| label == "login" || SIGN_IN_PATHS.contains(&label.as_str()))
}

/// The words of an address's path and fragment.
fn route(address: &str) -> String {
    let Ok(url) = Url::parse(address) else { return String::new() };
    let fragment = url.fragment().unwrap_or_default().split('?').next().unwrap_or_default();
    split_words(&format!("{} {fragment}", url.path())).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each page is a path and how many password fields it has.
    fn bounced(target: &str, before: (&str, u32), after: (&str, u32)) -> bool {
        let page = |(path, password_fields): (&str, u32), document: &str| PageStatus {
            url: format!("http://shop.test{path}"),
            password_fields,
            document: document.into(),
            ..PageStatus::default()
        };
        let (before, after) = (page(before, "a"), page(after, "b"));
        let write = Request { url: before.url.clone(), redirect: Some(after.url.clone()), ..Request::default() };
        is_bounced(&write, target, &before, &after)
    }

    #[test]
    fn a_save_that_ends_on_a_sign_in_page_is_bounced() {
        assert!(bounced("Save", ("/address", 0), ("/users/sign_in?next=/address", 1)));
        assert!(bounced("Speichern", ("/adresse", 0), ("/anmelden", 1)));
        assert!(bounced("Log in", ("/login", 1), ("/login", 1)));
    }

    #[test]
    fn a_fetch_that_is_answered_with_a_password_page_is_bounced() {
        let write = Request { redirect: Some("http://shop.test/?expired=1".into()), ..Request::default() };
        let replies = [Some(PASSWORD_PAGE.into()), None];
        let page = PageStatus::default();
        assert_eq!(
            replies.map(|reply| is_bounced(&Request { reply, ..write.clone() }, "Save", &page, &page)),
            [true, false]
        );
    }

    #[test]
    fn signing_out_up_or_further_in_is_not_bounced() {
        assert!(!bounced("Log out", ("/home", 0), ("/login", 1)));
        assert!(!bounced("Continue", ("/register", 2), ("/login", 1)));
        assert!(!bounced("Next", ("/login", 0), ("/login", 1)));
        assert!(!bounced("Log in", ("/login", 1), ("/login/otp", 0)));
        assert!(!bounced("Save", ("/settings", 0), ("/settings/password", 2)));
    }
}
