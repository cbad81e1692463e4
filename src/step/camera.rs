//! Takes screenshots for the model and for reports. Secrets are masked in all of them.

use std::rc::Rc;

use super::{Env, RunError};
use crate::Millis;
use crate::log::{Event, Moment, WaitKind};
use crate::page::{CssRect, Drawing, IMAGE_WIDTH, Image, PageStatus, Screenshot};
use crate::ports::TabError;

const HIDDEN_TAB_POLL: Millis = 250;

pub struct Camera {
    env: Rc<Env>,
}

impl Camera {
    pub(super) fn new(env: Rc<Env>) -> Self {
        Camera { env }
    }

    pub async fn picture(&self, drawing: &Drawing) -> Result<Image, RunError> {
        Ok(self.draw(&self.capture().await?, drawing).await?)
    }

    /// A picture without hints.
    pub async fn plain(&self) -> Result<Image, RunError> {
        self.picture(&Drawing { width: IMAGE_WIDTH, ..Drawing::default() }).await
    }

    /// A tab in the background cannot be captured, so this waits for it to come to the front.
    pub async fn capture(&self) -> Result<Screenshot, RunError> {
        let (env, started, mut has_waited) = (&self.env, self.env.now(), false);
        let result = loop {
            match env.ports.tab.capture(&[]).await {
                Err(TabError::Hidden) if env.control.take_background_request() => {
                    if let Err(error) = env.ports.tab.run_in_background().await {
                        env.log.warn(format!("the run cannot go on in the background: {error}"));
                    }
                }
                Err(TabError::Hidden) if env.options.attended || env.now() < started + env.timeout.get() => {
                    if !std::mem::replace(&mut has_waited, true) {
                        env.log.add(Event::TabHidden { hidden: true });
                    }
                    env.log.wait_for(WaitKind::HiddenTab, TabError::Hidden.to_string());
                    env.sleep(HIDDEN_TAB_POLL).await;
                }
                result => break result,
            }
        };
        if has_waited {
            env.log.end_wait_for(WaitKind::HiddenTab);
            env.log.add(Event::TabHidden { hidden: false });
        }
        Ok(result?)
    }

    pub async fn draw(&self, screenshot: &Screenshot, drawing: &Drawing) -> Result<Image, TabError> {
        self.env.ports.annotator.draw(screenshot, drawing).await.map_err(|reason| TabError::Failed { reason })
    }

    /// Logs a picture for the report, if the run keeps any. If it cannot be taken, the step goes on without it.
    pub(super) async fn log_picture(&self, moment: Moment, target: Option<CssRect>, page: &PageStatus) {
        if self.env.options.pictures
            && page.dialog.is_none()
            && let Ok(screenshot) = self.env.ports.tab.capture(&[]).await
            && let Ok(image) =
                self.draw(&screenshot, &Drawing { width: IMAGE_WIDTH, target, ..Drawing::default() }).await
        {
            self.env.log.add(Event::Picture { moment, image });
        }
    }
}
