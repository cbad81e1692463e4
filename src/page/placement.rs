//! Places hint labels on a scaled screenshot, so that they cover neither each other nor, if possible, text.

use super::{CssRect, CssSize, Drawing};

/// In image pixels, whatever the page's zoom or the screen's density, so that hints are always equally legible.
pub const HINT_FONT_SIZE: f64 = 12.0;
/// Providers shrink a taller image, or refuse it.
const MAX_IMAGE_HEIGHT: u32 = 1568;
const HINT_HEIGHT: f64 = 13.0;
const LETTER_WIDTH: f64 = 8.0;

/// A rectangle in the pixels of the image that is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImageRect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl ImageRect {
    fn overlap(&self, other: &ImageRect) -> f64 {
        let width = (self.x + self.width).min(other.x + other.width) - self.x.max(other.x);
        let height = (self.y + self.height).min(other.y + other.height) - self.y.max(other.y);
        width.max(0.0) * height.max(0.0)
    }

    pub fn grown(&self, by: f64) -> ImageRect {
        ImageRect { x: self.x - by, y: self.y - by, width: self.width + 2.0 * by, height: self.height + 2.0 * by }
    }
}

/// A hint, and the element that it labels.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedHint<'a> {
    pub text: &'a str,
    pub label: ImageRect,
    pub element: ImageRect,
}

impl PlacedHint<'_> {
    /// The ends of a line from the label to its element, if the label had to be placed away from it.
    pub fn leader(&self) -> Option<[(f64, f64); 2]> {
        let (label, element) = (self.label, self.element);
        let foot = (label.x + label.width / 2.0, label.y + label.height);
        let end = (foot.0.min(element.x + element.width).max(element.x), element.y + element.height);
        (label.grown(2.0).overlap(&element) == 0.0).then_some([foot, end])
    }
}

/// The size of the image that is drawn, and how the page's pixels map onto it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageLayout {
    pub width: u32,
    pub height: u32,
    scale: f64,
}

impl ImageLayout {
    /// `captured` is the screenshot's width and height. The scale is derived from it, since zoom changes it too.
    pub fn new(captured: (u32, u32), viewport: CssSize, most_width: u32) -> Self {
        let fitting = u64::from(captured.0) * u64::from(MAX_IMAGE_HEIGHT) / u64::from(captured.1.max(1));
        let width = captured.0.min(most_width).min(u32::try_from(fitting).unwrap_or(u32::MAX)).max(1);
        let height = (f64::from(captured.1) * f64::from(width) / f64::from(captured.0.max(1)))
            .round()
            .clamp(1.0, MAX_IMAGE_HEIGHT.into()) as u32;
        ImageLayout { width, height, scale: if viewport.width > 0.0 { f64::from(width) / viewport.width } else { 1.0 } }
    }

    pub fn rect(&self, rect: CssRect) -> ImageRect {
        let CssRect { x, y, width, height } = rect;
        ImageRect { x: x * self.scale, y: y * self.scale, width: width * self.scale, height: height * self.scale }
    }

    pub fn place<'a>(&self, drawing: &'a Drawing) -> Vec<PlacedHint<'a>> {
        let hints = || drawing.hints.iter().chain(&drawing.optional_hints);
        let elements: Vec<ImageRect> = hints().map(|(_, rect)| self.rect(*rect)).collect();
        // A line's box has room above and below its letters.
        let text_rects: Vec<ImageRect> = (drawing.text_rects.iter().map(|rect| self.rect(*rect)))
            .map(|line| ImageRect { y: line.y + line.height * 0.15, height: line.height * 0.7, ..line })
            .collect();
        let mut placed: Vec<PlacedHint> = vec![];
        for (index, ((text, _), &element)) in hints().zip(&elements).enumerate() {
            let around = element.grown(6.0 * HINT_HEIGHT);
            let nearby =
                |all: &[ImageRect]| all.iter().copied().filter(|at| at.overlap(&around) > 0.0).collect::<Vec<_>>();
            let (text_rects, others) = (nearby(&text_rects), nearby(&elements));
            let cost = |(rank, label): &(usize, ImageRect)| {
                let over = |all: &[ImageRect]| all.iter().map(|at| at.overlap(label)).sum::<f64>();
                let label_overlap: f64 = placed.iter().map(|hint| hint.label.grown(1.0).overlap(label)).sum();
                let own_text: f64 =
                    text_rects.iter().filter(|line| line.overlap(&element) > 0.0).map(|line| line.overlap(label)).sum();
                // Avoid the inside of a small element too, where a field's value or an icon is drawn.
                let content = if element.height < 4.0 * HINT_HEIGHT { element.grown(-3.0).overlap(label) } else { 0.0 };
                let beside: f64 =
                    others.iter().filter(|at| at.overlap(&element) == 0.0).map(|at| at.overlap(label)).sum();
                // A label on another line than its element would seem to belong to that line.
                let level = ImageRect { x: element.x, width: element.width, ..*label };
                let off_line = if level.grown(2.0).overlap(&element) == 0.0 { 2000.0 } else { 0.0 };
                off_line
                    + 10_000.0 * label_overlap
                    + 10.0 * own_text
                    + 4.0 * over(&text_rects)
                    + 2.0 * content
                    + beside
                    + 3.0 * *rank as f64
            };
            let positions = self.positions(element, LETTER_WIDTH * text.len() as f64 + 3.0).into_iter().enumerate();
            // A label's edge may slightly overlap a letter or a neighbour.
            let is_clear = |label: &ImageRect| {
                let is_small = |at: &&ImageRect| at.height < 2.0 * HINT_HEIGHT && at.width < 2.0 * HINT_HEIGHT;
                label.grown(2.0).overlap(&element) > 0.0
                    && text_rects.iter().all(|line| line.overlap(&label.grown(-1.5)) == 0.0)
                    && others.iter().filter(is_small).all(|icon| icon.grown(-3.0).overlap(label) == 0.0)
                    && placed.iter().all(|hint| hint.label.grown(1.0).overlap(label) == 0.0)
            };
            let positions = positions.filter(|(_, label)| index < drawing.hints.len() || is_clear(label));
            let best = positions.map(|spot| (cost(&spot), spot.1)).min_by(|a, b| a.0.total_cmp(&b.0));
            placed.extend(best.map(|(_, label)| PlacedHint { text, label, element }));
        }
        placed
    }

    /// Candidate positions for a label, best first: touching its element, then further away.
    fn positions(&self, element: ImageRect, width: f64) -> Vec<ImageRect> {
        let ImageRect { x, y, .. } = element;
        let (right, bottom) = (x + element.width, y + element.height);
        let level = y + ((element.height - HINT_HEIGHT) / 2.0).min(12.0);
        let (before, above) = (x - width, y - HINT_HEIGHT);
        let mut corners =
            vec![(before + 1.0, level), (x, above + 1.0), (right - 1.0, level), (right - width, above + 1.0)];
        corners.extend([(x, bottom - 1.0), (right - width, bottom - 1.0), (x, y), (right - width, level)]);
        corners.extend([(before + 4.0, above + 4.0), (right - 4.0, above + 4.0), (before + 4.0, bottom - 4.0)]);
        for ring in 1..=4 {
            let (dx, dy) = (f64::from(ring) * (width + 1.0), f64::from(ring) * (HINT_HEIGHT + 1.0));
            corners.extend([(before - dx, level), (right + dx, level), (x, above - dy), (x, bottom + dy)]);
        }
        let fit = |at: f64, size: f64, room: u32| at.min(f64::from(room) - size).max(0.0).round();
        let spot = |(x, y)| ImageRect {
            x: fit(x, width, self.width),
            y: fit(y, HINT_HEIGHT, self.height),
            width,
            height: HINT_HEIGHT,
        };
        corners.into_iter().map(spot).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEWPORT: CssSize = CssSize { width: 1280.0, height: 800.0 };

    #[test]
    fn a_tall_picture_is_made_narrower() {
        let layout = ImageLayout::new((1000, 15_680), CssSize { width: 1000.0, height: 15_680.0 }, 1080);
        assert_eq!((layout.width, layout.height, layout.scale), (100, 1568, 0.1));
    }

    #[test]
    fn the_scale_follows_the_viewport_whatever_the_density() {
        for captured in [(1280, 800), (1600, 1000), (2560, 1600)] {
            let sheet = ImageLayout::new(captured, VIEWPORT, 1080);
            assert_eq!((sheet.width, sheet.height), (1080, 675));
            assert_eq!(sheet.rect(CssRect { x: 640.0, ..CssRect::default() }).x, 540.0);
        }
    }

    #[test]
    fn a_narrow_screenshot_is_not_enlarged() {
        assert_eq!(ImageLayout::new((400, 300), VIEWPORT, 1080).width, 400);
    }

    /// Rows of links from the very corner of the page.
    fn links(across: f64, down: f64) -> Drawing {
        let link =
            |n: u32| CssRect { x: f64::from(n % 8) * across, y: f64::from(n / 8) * down, width: 60.0, height: 18.0 };
        let text_rects: Vec<CssRect> = (0..80).map(link).collect();
        Drawing {
            width: 1080,
            hints: text_rects.iter().map(|rect| ("AB".to_owned(), *rect)).collect(),
            text_rects,
            ..Drawing::default()
        }
    }

    #[test]
    fn hints_in_a_crowd_stay_on_the_image_and_off_each_other() {
        let drawing = links(62.0, 19.0);
        let placed = ImageLayout::new((1280, 800), VIEWPORT, 1080).place(&drawing);
        assert_eq!(placed.len(), 80);
        for (index, hint) in placed.iter().enumerate() {
            assert!(hint.label.x >= 0.0 && hint.label.y >= 0.0);

            assert!(placed[..index].iter().all(|other| other.label.overlap(&hint.label) == 0.0), "{hint:?}");
        }
    }

    #[test]
    fn only_a_label_that_is_apart_from_its_element_has_a_line_to_it() {
        let element = ImageRect { x: 0.0, y: 0.0, width: 50.0, height: 13.0 };
        let at = |x| PlacedHint { text: "A", label: ImageRect { x, width: 10.0, ..element }, element };
        assert_eq!([at(50.0).leader(), at(90.0).leader()], [None, Some([(95.0, 13.0), (50.0, 13.0)])]);
    }

    #[test]
    fn hints_keep_off_text_where_there_is_room() {
        let drawing = links(120.0, 20.0);
        let placed = ImageLayout::new((1280, 800), VIEWPORT, 1080).place(&drawing);
        for hint in &placed {
            assert!(placed.iter().all(|other| other.element.grown(-2.0).overlap(&hint.label) == 0.0), "{hint:?}");
        }
    }

    #[test]
    fn an_optional_hint_is_drawn_only_where_it_hides_no_text() {
        let sheet = ImageLayout::new((1280, 800), VIEWPORT, 1080);
        let spare = |drawing: Drawing| Drawing { optional_hints: drawing.hints, hints: vec![], ..drawing };
        assert_eq!(sheet.place(&spare(links(120.0, 20.0))).len(), 80);
        let crowd = spare(links(62.0, 19.0));
        let placed = sheet.place(&crowd);
        assert!((1..40).contains(&placed.len()), "{}", placed.len());
        for hint in &placed {
            assert_eq!(hint.leader(), None);
            assert!(
                crowd.text_rects.iter().all(|line| sheet.rect(*line).grown(-4.0).overlap(&hint.label) == 0.0),
                "{hint:?}"
            );
        }
    }
}
