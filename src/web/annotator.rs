//! Scales a screenshot and draws on it, on an `OffscreenCanvas`, in a worker or in a window.

use async_trait::async_trait;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ImageBitmap, ImageEncodeOptions, OffscreenCanvas, OffscreenCanvasRenderingContext2d as Context};

use crate::page::{Drawing, HINT_FONT_SIZE, Image, ImageLayout, ImageRect, Screenshot};
use crate::ports::ImageAnnotator;

const MEDIA_TYPE: &str = "image/jpeg";
const QUALITY: f64 = 0.85;

#[wasm_bindgen]
extern "C" {
    /// The global function, which web-sys offers only through a window or a worker.
    #[wasm_bindgen(js_name = createImageBitmap, catch)]
    fn create_image_bitmap(blob: &Blob) -> Result<Promise, JsValue>;
}

pub struct CanvasAnnotator;

#[async_trait(?Send)]
impl ImageAnnotator for CanvasAnnotator {
    async fn draw(&self, screenshot: &Screenshot, drawing: &Drawing) -> Result<Image, String> {
        let encoded = screenshot.data_url.split_once(";base64,").map(|(_, encoded)| STANDARD.decode(encoded));
        let Some(Ok(bytes)) = encoded else {
            return Err("the screenshot is not a base64 data URL".into());
        };
        paint(&bytes, screenshot, drawing).await.map_err(|error| {
            let reason = error.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
            format!("the screenshot could not be drawn: {}", reason.as_deref().unwrap_or("it is not an image"))
        })
    }
}

async fn paint(bytes: &[u8], screenshot: &Screenshot, drawing: &Drawing) -> Result<Image, JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?;
    let bitmap: ImageBitmap = JsFuture::from(create_image_bitmap(&blob)?).await?.unchecked_into();
    let sheet = ImageLayout::new((bitmap.width(), bitmap.height()), screenshot.viewport, drawing.width);
    let canvas = OffscreenCanvas::new(sheet.width, sheet.height)?;
    let context: Context = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    let whole = ImageRect { x: 0.0, y: 0.0, width: sheet.width.into(), height: sheet.height.into() };
    // JPEG would turn transparent pixels black.
    fill(&context, "#fff", whole);
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"medium".into())?;
    context.draw_image_with_image_bitmap_and_dw_and_dh(&bitmap, 0.0, 0.0, whole.width, whole.height)?;
    bitmap.close();

    for mask in &screenshot.masks {
        fill(&context, "#222", sheet.rect(*mask).grown(2.0));
    }
    if let Some(target) = drawing.target {
        outline(&context, "#fff", 5.0, sheet.rect(target).grown(3.0));
        outline(&context, "#e5197d", 3.0, sheet.rect(target).grown(3.0));
    }
    draw_hints(&context, &sheet, drawing)?;

    let options = ImageEncodeOptions::new();
    options.set_type(MEDIA_TYPE);
    options.set_quality(QUALITY);
    let jpeg: Blob = JsFuture::from(canvas.convert_to_blob_with_options(&options)?).await?.unchecked_into();
    let base64 = STANDARD.encode(Uint8Array::new(&JsFuture::from(jpeg.array_buffer()).await?).to_vec());
    Ok(Image { media_type: MEDIA_TYPE.into(), base64, width: sheet.width, height: sheet.height })
}

fn draw_hints(context: &Context, sheet: &ImageLayout, drawing: &Drawing) -> Result<(), JsValue> {
    let hints = sheet.place(drawing);
    // The outline shows which of two neighbours a label belongs to.
    for hint in &hints {
        outline(context, "rgba(214, 158, 0, 0.7)", 1.0, hint.element);
        if let Some([from, to]) = hint.leader() {
            context.set_stroke_style_str("#8a6500");
            context.begin_path();
            context.move_to(from.0, from.1);
            context.line_to(to.0, to.1);
            context.stroke();
        }
    }
    context.set_font(&format!("bold {HINT_FONT_SIZE}px Menlo, Consolas, \"DejaVu Sans Mono\", monospace"));
    context.set_text_align("center");
    for hint in &hints {
        let ImageRect { x, y, width, height } = hint.label;
        fill(context, "#8a6500", hint.label.grown(0.5));
        fill(context, "#ffe94d", hint.label);
        context.set_fill_style_str("#000");
        context.fill_text(hint.text, x + width / 2.0, y + height - 2.0)?;
    }
    Ok(())
}

fn fill(context: &Context, colour: &str, rect: ImageRect) {
    context.set_fill_style_str(colour);
    context.fill_rect(rect.x, rect.y, rect.width, rect.height);
}

fn outline(context: &Context, colour: &str, thickness: f64, rect: ImageRect) {
    context.set_stroke_style_str(colour);
    context.set_line_width(thickness);
    context.stroke_rect(rect.x, rect.y, rect.width, rect.height);
}
