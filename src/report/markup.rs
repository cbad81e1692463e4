//! A small HTML writer. Tags come only from our own code; text from a page, a model or a user is always escaped.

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
