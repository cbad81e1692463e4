//! What `url` asks of Unicode when it reads a host. The usual back end, ICU4X, was a tenth of the extension's zip.
//!
//! A browser gives hosts in ASCII, so this matters only for those that people type. It folds letter case and full-width
//! forms, and neither normalises nor validates. A host that needs more becomes a name that is not valid, which matches no
//! allowed site and which the browser refuses. The tests are in src/guard/site.rs.

#[derive(Default)]
pub struct Adapter;

impl Adapter {
    pub const fn new() -> Self {
        Adapter
    }

    pub fn map_normalize(&self, host: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
        host.filter(|c| !matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'))
            .map(|c| match c {
                '。' | '｡' => '.',
                '！'..='～' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
                _ => c,
            })
            .flat_map(char::to_lowercase)
    }

    pub fn normalize_validate(&self, label: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
        label
    }

    /// Lets a joiner stand after any letter.
    pub fn is_virama(&self, _: char) -> bool {
        true
    }

    pub fn is_mark(&self, _: char) -> bool {
        false
    }

    pub fn bidi_class(&self, _: char) -> Unclassed {
        Unclassed
    }

    pub fn joining_type(&self, _: char) -> Unclassed {
        Unclassed
    }
}

/// A character's class, or a set of classes. Nothing is in any, so the rules on direction and joining never apply.
#[derive(Clone, Copy)]
pub struct Unclassed;

pub type JoiningTypeMask = Unclassed;

pub const LEFT_OR_DUAL_JOINING_MASK: Unclassed = Unclassed;
pub const RIGHT_OR_DUAL_JOINING_MASK: Unclassed = Unclassed;
pub const RTL_MASK: Unclassed = Unclassed;
pub const FIRST_BC_MASK: Unclassed = Unclassed;
pub const LAST_LTR_MASK: Unclassed = Unclassed;
pub const LAST_RTL_MASK: Unclassed = Unclassed;
pub const MIDDLE_LTR_MASK: Unclassed = Unclassed;
pub const MIDDLE_RTL_MASK: Unclassed = Unclassed;

macro_rules! never {
    ($($question:ident)*) => {$(
        pub fn $question(self) -> bool {
            false
        }
    )*};
}

impl Unclassed {
    never! { is_transparent is_ltr is_nonspacing_mark is_european_number is_arabic_number }

    pub fn to_mask(self) -> Self {
        self
    }

    pub fn intersects(self, _: Self) -> bool {
        false
    }
}
