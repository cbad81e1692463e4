//! The size, the colour scheme, the language and the time zone that a page is shown in.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const SIDES: RangeInclusive<u32> = 200..=4000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Emulation {
    pub viewport: Option<Viewport>,
    pub color_scheme: Option<ColorScheme>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
}

impl Emulation {
    /// These settings, and the other's where these have none.
    pub fn or(self, other: Emulation) -> Emulation {
        Emulation {
            viewport: self.viewport.or(other.viewport),
            color_scheme: self.color_scheme.or(other.color_scheme),
            locale: self.locale.or(other.locale),
            timezone: self.timezone.or(other.timezone),
        }
    }
}

pub fn parse_locale(text: &str) -> Result<String, String> {
    let tag = text.trim().replace('_', "-");
    let is_part = |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_tag = tag.split('-').all(is_part) && tag.split('-').next().is_some_and(|language| language.len() <= 3);
    if is_tag { Ok(tag) } else { Err("a locale is a language and perhaps a region, as in de-DE".into()) }
}

/// Only the browser knows which zones there are.
pub fn parse_timezone(text: &str) -> Result<String, String> {
    let is_name = text.starts_with(|first: char| first.is_ascii_uppercase())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/_+-".contains(&byte));
    if is_name { Ok(text.to_owned()) } else { Err("a time zone is named as in Europe/Oslo or UTC".into()) }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ColorScheme {
    Light,
    Dark,
}

impl FromStr for Viewport {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
        let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
        sides.map(|(width, height)| Viewport { width, height }).ok_or_else(|| {
            format!("a viewport is a width and a height from {} to {}, as in 390x844", SIDES.start(), SIDES.end())
        })
    }
}

impl fmt::Display for Viewport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for ColorScheme {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "light" => Ok(ColorScheme::Light),
            "dark" => Ok(ColorScheme::Dark),
            _ => Err("a colour scheme is light or dark".into()),
        }
    }
}

impl fmt::Display for ColorScheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == ColorScheme::Dark { "dark" } else { "light" })
    }
}
