//! A small HTML writer. Tags come only from our own code; text from a page, a model or a user is always escaped.

use crate::Millis;
use crate::page::Image;

#[derive(Default)]
pub(super) struct Html(String);

impl Html {
    pub(super) fn finish(self) -> String {
        self.0
    }

    pub(super) fn raw(&mut self, markup: &str) {
        self.0.push_str(markup);
    }

    /// `tag` is the element's name with any attributes.
    pub(super) fn nest(&mut self, tag: &str, content: impl FnOnce(&mut Html)) {
        self.raw(&format!("<{tag}>"));
        content(self);
        self.raw(&format!("</{}>", tag.split(' ').next().unwrap_or(tag)));
    }

    pub(super) fn text(&mut self, tag: &str, text: &str) {
        self.nest(tag, |html| {
            for character in text.chars() {
                match character {
                    '&' => html.raw("&amp;"),
                    '<' => html.raw("&lt;"),
                    '>' => html.raw("&gt;"),
                    '\n' | '\t' => html.0.push(character),
                    // An override of the writing direction could make a line read as something else.
                    '\u{202d}' | '\u{202e}' => html.0.push('\u{fffd}'),
                    _ => html.0.push(if character.is_control() { '\u{fffd}' } else { character }),
                }
            }
        });
    }

    pub(super) fn badge(&mut self, (class, word): (&str, &str)) {
        self.text(&format!(r#"span class="badge {class}""#), word);
    }

    /// Skips an image whose type or data is malformed, since both go into an attribute unescaped.
    pub(super) fn figure(&mut self, caption: &'static str, image: &Image) {
        let Image { media_type, base64, width, height, .. } = image;
        let is_base64 = base64.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        if is_base64 && matches!(media_type.as_str(), "image/jpeg" | "image/png" | "image/webp") {
            self.nest(r#"figure tabindex="0""#, |html| {
                html.text("figcaption", caption);
                let size = format!(r#"width="{width}" height="{height}""#);
                html.raw(&format!(r#"<img alt="The page: {caption}" {size} src="data:{media_type};base64,{base64}">"#));
            });
        }
    }
}

/// Formats a time as `2026-03-01 14:05 UTC`, by Howard Hinnant's days-to-civil algorithm.
pub(super) fn format_utc(at: Millis) -> String {
    let (days, minutes) = (at / 86_400_000 + 719_468, at / 60_000 % 1440);
    let (era, day_of_era) = (days / 146_097, days % 146_097);
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let since_march = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let months = (5 * since_march + 2) / 153;
    let (day, month) = (since_march - (153 * months + 2) / 5 + 1, (months + 2) % 12 + 1);
    let year = era * 400 + year_of_era + u64::from(month <= 2);
    format!("{year}-{month:02}-{day:02} {:02}:{:02} UTC", minutes / 60, minutes % 60)
}
