//! Chooses the target that a saved step uses for an element. The recorder and "Save as flow" share these rules.

use super::volatile::{is_figures, is_stable_name, may_be_label, stable_url_parts, words_of_name};
use crate::guard::Risk;
use crate::language::{Action, Description, Ordinal, Target, Use};
use crate::locate::{Found, descriptions, locate};
use crate::page::{Element, Interactivity, QueryResult};

/// How many pieces of an element's text are tried as its name, and how long one may be.
const MAX_PIECES: usize = 4;
const MAX_PIECE_LENGTH: usize = 80;

/// The descriptions to try, best first: short ones, but those with a count, a time or an id in them last.
pub fn stable_descriptions(element: &Element) -> Vec<Description> {
    let mut all = descriptions(element);
    all.sort_by_key(|Description { name, near, .. }| !name.iter().chain(near).all(|text| is_stable_name(text)));
    all
}

/// Whether a replay would take the description to mean this element. `found` is the result of its query.
pub fn identifies(description: &Description, element: &Element, wanted: Use, found: &QueryResult) -> bool {
    matches!(locate(description, wanted, found), Found::One(one) if one.id == element.id)
}

/// A description that a saved step might use.
pub struct Candidate {
    pub description: Description,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// One of the element's own descriptions.
    Own,
    /// A piece of its text, as a name. A click on that text reaches the element.
    Piece,
    /// Its role, near the words of its name. Names match whole, so this is how a count is left out.
    Words,
    /// Its place among controls of the same name.
    Position,
}

/// The descriptions to try for a saved step, those that are most likely to hold with other data first.
pub fn candidates(element: &Element, wanted: Use) -> Vec<Candidate> {
    let of = |kind| move |description| Candidate { description, kind };
    let texts =
        |description: &Description| description.name.iter().chain(&description.near).cloned().collect::<Vec<_>>();
    let (steady, varying): (Vec<_>, Vec<_>) = stable_descriptions(element)
        .into_iter()
        .partition(|description| texts(description).iter().all(|text| is_steady(text)));
    let is_risky = is_risky(element);
    let has_steady_name = steady.iter().any(|description| description.name.is_some());
    let named = |name: &str| Description { name: Some(name.into()), ..Description::default() };

    let mut pieces: Vec<&str> = element.text.split(['\n', '\t']).map(str::trim).collect();
    pieces.retain(|piece| {
        let fits = piece.contains(char::is_alphanumeric) && piece.chars().count() <= MAX_PIECE_LENGTH;
        wanted == Use::Click && element.field.is_none() && fits && *piece != element.name
    });
    // The longest piece is most likely a row's title, and not its status or its owner.
    pieces.sort_by_key(|piece| (!piece.contains(char::is_alphabetic), std::cmp::Reverse(piece.chars().count())));
    pieces.truncate(MAX_PIECES);
    let title = pieces.first().filter(|piece| is_steady(piece) && !is_risky);

    let mut all = vec![];
    let (steady_named, steady_unnamed): (Vec<_>, Vec<_>) = steady.into_iter().partition(|one| one.name.is_some());
    all.extend(steady_named.into_iter().map(of(Kind::Own)));
    all.extend(title.map(|title| named(title)).map(of(Kind::Piece)));
    if !has_steady_name && !is_risky && element.interactivity >= Interactivity::Role {
        let role = Some(element.role.clone());
        let near_words =
            words_of_name(&element.name).map(|words| Description { role, near: Some(words), ..Description::default() });
        all.extend(near_words.map(of(Kind::Words)));
    }
    all.extend(steady_unnamed.into_iter().map(of(Kind::Own)));
    let (by_figures, varying): (Vec<_>, Vec<_>) =
        varying.into_iter().partition(|description| description.near.as_deref().is_some_and(is_figures));
    all.extend(varying.into_iter().map(of(Kind::Own)));
    if has_steady_name && !is_risky && by_figures.iter().any(|description| description.name.is_some()) {
        let positions = [Ordinal::Nth(1), Ordinal::Last];
        all.extend(
            positions
                .map(|ordinal| Description { ordinal: Some(ordinal), ..named(&element.name) })
                .map(of(Kind::Position)),
        );
    }
    all.extend(by_figures.into_iter().map(of(Kind::Own)));
    all.extend(pieces.into_iter().map(named).map(of(Kind::Piece)));
    all
}

/// A number in the name of a risky control is an amount or a record, and another one must not match.
fn is_risky(element: &Element) -> bool {
    Risk::of(&Action::Click(Target::Described(Description::default())), Some(element)).is_some()
}

fn is_steady(text: &str) -> bool {
    !text.contains(char::is_numeric) && is_stable_name(text)
}

impl Candidate {
    /// Whether a replay would act on this element. `found` is the result of the description's query.
    pub fn picks(&self, element: &Element, wanted: Use, found: &QueryResult) -> bool {
        let Found::One(one) = locate(&self.description, wanted, found) else { return false };
        let is_same = one.id == element.id;
        let is_within = |inner: &Element| inner.id == element.id || inner.ancestors.contains(&element.id);
        match self.kind {
            Kind::Own => is_same,
            Kind::Piece => is_same || is_within(one) && one.interactivity == Interactivity::PlainText,
            Kind::Words => {
                // `Chapter 70` is one run of text. The count in `Issues 57` is a badge, apart from the words.
                let is_own_run =
                    |anchor: &Element| anchor.weak_names.iter().any(|run| Some(run) == self.description.near.as_ref());
                let mut inside = found.anchors.iter().filter(|anchor| is_within(anchor));
                is_same && inside.any(|anchor| !may_be_label(&element.name) || is_own_run(anchor))
            }
            // In a list, a position would mean another row once the list changes.
            Kind::Position => {
                let twins = found.elements.iter().filter(|other| other.name == element.name);
                is_same && twins.clone().count() == 2 && twins.clone().all(|twin| twin.rows.is_empty())
            }
        }
    }
}

/// For a link with a count in its name, a selector for its address, if that holds no id.
pub fn link_selector(element: &Element) -> Option<String> {
    let has_count = element.name.contains(char::is_numeric) && words_of_name(&element.name).is_some();
    let url = url::Url::parse(element.href.as_ref().filter(|_| has_count)?).ok()?;
    let path = url.path();
    let is_plain = path.len() > 1
        && path.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.".contains(c))
        && stable_url_parts(url.as_str(), &[]).len() == path.split('/').filter(|part| !part.is_empty()).count();
    (is_plain && !is_risky(element) && url.query().is_none() && url.fragment().is_none())
        .then(|| format!("a[href$='{path}']"))
}
