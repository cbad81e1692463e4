//! Takes screenshots for the model and for reports. Secrets are masked in all of them.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Env, RunError};
use crate::Millis;
use crate::log::{Event, Moment, WaitKind};
use crate::page::{CssRect, Drawing, IMAGE_WIDTH, Image, PageStatus, Screenshot};
use crate::ports::TabError;

const HIDDEN_TAB_POLL: Millis = 250;
/// A video or a canvas changes with no sign in the page's status, so a screenshot is not used again after this long.
const REUSE_WITHIN: Millis = 250;

pub struct Camera {
    env: Rc<Env>,
    latest: RefCell<Option<Taken>>,
}

/// The screenshot after one step, which is usually the one before the next as well.
struct Taken {
    screenshot: Screenshot,
    at: Millis,
    page: PageStatus,
}

impl Taken {
    fn still_shows(&self, page: &PageStatus, now: Millis) -> bool {
        let then = &self.page;
        now <= self.at + REUSE_WITHIN
            && (&then.document, then.baseline_at, &then.changes) == (&page.document, page.baseline_at, &page.changes)
    }
}

impl Camera {
    pub(super) fn new(env: Rc<Env>) -> Self {
        Camera { env, latest: RefCell::default() }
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

    /// Logs the page with the target outlined. `has_moved` says that the hit test has scrolled it.
    pub(super) async fn log_before(&self, page: &PageStatus, target: Option<CssRect>, has_moved: bool) {
        let screenshot = match self.latest.take() {
            Some(taken) if !has_moved && taken.still_shows(page, self.env.now()) => Some(taken.screenshot),
            _ => self.capture_for_log(page).await,
        };
        if let Some(screenshot) = screenshot {
            self.log(Moment::Before, &screenshot, target).await;
        }
    }

    pub(super) async fn log_after(&self, page: &PageStatus) {
        if let Some(screenshot) = self.capture_for_log(page).await {
            self.log(Moment::After, &screenshot, None).await;
            self.latest.replace(Some(Taken { screenshot, at: self.env.now(), page: page.clone() }));
        }
    }

    /// None if the run keeps no pictures. If one cannot be taken, the step goes on without it.
    async fn capture_for_log(&self, page: &PageStatus) -> Option<Screenshot> {
        if !self.env.options.pictures || page.dialog.is_some() {
            return None;
        }
        self.env.ports.tab.capture(&[]).await.ok()
    }

    async fn log(&self, moment: Moment, screenshot: &Screenshot, target: Option<CssRect>) {
        if let Ok(image) = self.draw(screenshot, &Drawing { width: IMAGE_WIDTH, target, ..Drawing::default() }).await {
            self.env.log.add(Event::Picture { moment, image });
        }
    }
}
