//! The connection test: a question that only a model that was shown the image can answer.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Model, ModelError, ModelSettings, prompt};
use crate::page::{Image, words};
use crate::ports::{Clock, Http};

/// An orange disc on white.
const PICTURE: &[u8] = include_bytes!("probe.png");

/// Sends a real image and checks that the model saw it. The message says which model answered, or what to fix.
pub async fn test_connection(
    settings: &ModelSettings,
    http: &dyn Http,
    clock: &dyn Clock,
) -> Result<String, ModelError> {
    let model = Model::new(settings)?;
    let image =
        Image { media_type: "image/png".into(), base64: BASE64_STANDARD.encode(PICTURE), width: 112, height: 112 };
    let started = clock.now();
    let reply = model.ask(&prompt::probe(&image), http, clock, &|_| ()).await?;
    let (name, took) = (model.name(), words::duration(clock.now().saturating_sub(started)));
    if words::contains_loosely(&reply.text, "orange") {
        return Ok(format!("{name} saw the test image and answered in {took}"));
    }
    let said = words::quoted(&reply.text, 80);
    Err(ModelError(format!(
        "{name} answered, but did not see what the test image shows (it said {said}). Choose a vision model"
    )))
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use super::*;
    use crate::llm::scripted::FakeModel;

    #[test]
    fn only_a_model_that_saw_the_image_passes() {
        let test = |said| {
            let server = FakeModel::saying(&[said]);
            let result = futures::executor::block_on(test_connection(&FakeModel::settings(), &server, &server));
            assert!(!server.requests()[0].to_string().contains("orange"), "the question gives the answer away");
            result
        };
        assert!(test(r#"{"colour": "Orange"}"#).unwrap().contains("gpt-6.1-terra"));
        assert!(test("I see no image.").unwrap_err().0.contains("vision model"));
    }
}
