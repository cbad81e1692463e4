//! Takes screenshots for the model and for reports. Secrets are masked in all of them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Env, RunError};
use crate::Millis;
use crate::log::{Event, Moment, WaitKind};
use crate::page::{
    CssRect, Drawing, ElementQuery, Frontend, IMAGE_WIDTH, Image, Input, PageStatus, QueryResult, Screenshot,
};
use crate::ports::TabError;

const HIDDEN_TAB_POLL: Millis = 250;
/// A video or a canvas changes with no sign in the page's status, so a screenshot is not used again after this long.
const REUSE_WITHIN: Millis = 250;

pub struct Camera {
    env: Rc<Env>,
    latest: RefCell<Option<Taken>>,
    /// The screenshot before an action, with its target. It is drawn while the page reacts.
    undrawn: RefCell<Option<(Screenshot, Option<CssRect>)>>,
    /// A model will be shown the page after this step.
    pub is_view_next: Cell<bool>,
}

/// The screenshot after one step. It usually serves as the model's view, and as the one before the next step.
struct Taken {
    screenshot: Screenshot,
    at: Millis,
    /// Read before the screenshot was taken.
    page: PageStatus,
    /// What was in view just before, if a model is to see it.
    in_view: Option<QueryResult>,
}

impl Taken {
    fn still_shows(&self, page: &PageStatus, now: Millis) -> bool {
        let then = &self.page;
        now <= self.at + REUSE_WITHIN
            && (&then.document, &then.url, then.baseline_at) == (&page.document, &page.url, page.baseline_at)
            && (&then.changes, &then.indicators, &then.dialog) == (&page.changes, &page.indicators, &page.dialog)
    }
}

impl Camera {
    pub(super) fn new(env: Rc<Env>) -> Self {
        Camera { env, latest: RefCell::default(), undrawn: RefCell::default(), is_view_next: Cell::new(false) }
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

    /// Takes the picture after a step while the page is still being watched for changes. A change makes it void.
    pub(super) async fn capture_ahead(&self, page: &PageStatus) {
        let (tab, is_view_next) = (&self.env.ports.tab, self.is_view_next.get());
        // A void capture must not use up a quota, and a canvas may be painted again with no sign.
        if !(is_view_next || self.env.options.pictures) || tab.input() != Input::Trusted || page.changes.painted {
            return;
        }
        let in_view = if is_view_next { tab.query(&ElementQuery::Viewport).await.ok() } else { None };
        self.capture_and_keep(page, in_view).await;
    }

    async fn capture_and_keep(&self, page: &PageStatus, in_view: Option<QueryResult>) -> Option<Screenshot> {
        let screenshot = self.env.ports.tab.capture(&[]).await.ok()?;
        self.latest.replace(Some(Taken {
            screenshot: screenshot.clone(),
            at: self.env.now(),
            page: page.clone(),
            in_view,
        }));
        Some(screenshot)
    }

    /// What was read and captured ahead for a model, if the page still shows that.
    pub fn view_taken_ahead(&self, page: &PageStatus) -> Option<(QueryResult, Screenshot)> {
        let mut latest = self.latest.borrow_mut();
        let taken = latest.as_mut().filter(|taken| taken.still_shows(page, self.env.now()))?;
        Some((taken.in_view.take()?, taken.screenshot.clone()))
    }

    /// Logs the page with the target outlined. `has_moved` says that the hit test has scrolled it.
    pub(super) async fn log_before(&self, page: &PageStatus, target: Option<CssRect>, has_moved: bool) {
        let options = &self.env.options;
        self.latest.borrow_mut().take_if(|_| has_moved);
        let screenshot = self.screenshot_for_log(page, options.step_by_step).await;
        self.latest.take();
        self.undrawn.replace(screenshot.map(|screenshot| (screenshot, target)));
        // A user may be asked about the action, and must see its target then.
        if options.attended {
            self.draw_before().await;
        }
    }

    /// The future borrows nothing, so that it can run beside the rest of the step.
    pub(super) fn draw_before(&self) -> impl Future<Output = ()> + use<> {
        let (env, undrawn) = (self.env.clone(), self.undrawn.take());
        async move {
            if let Some((screenshot, target)) = undrawn {
                log(&env, Moment::Before, &screenshot, target).await;
            }
        }
    }

    pub(super) async fn log_after(&self, page: &PageStatus, is_needed: bool) {
        self.draw_before().await;
        if let Some(screenshot) = self.screenshot_for_log(page, is_needed || self.env.options.step_by_step).await {
            log(&self.env, Moment::After, &screenshot, None).await;
        }
    }

    /// None if the run keeps no pictures. If one cannot be taken, the step goes on without it.
    async fn screenshot_for_log(&self, page: &PageStatus, is_needed: bool) -> Option<Screenshot> {
        let Env { options, ports, .. } = &*self.env;
        if !options.pictures || page.dialog.is_some() {
            return None;
        }
        if let Some(taken) = self.latest.borrow().as_ref().filter(|taken| taken.still_shows(page, self.env.now())) {
            return Some(taken.screenshot.clone());
        }
        // A person is waiting for the run, and a later picture would show another step.
        if !is_needed && options.frontend == Frontend::Panel && ports.tab.must_wait_to_capture() {
            return None;
        }
        self.capture_and_keep(page, None).await
    }
}

async fn log(env: &Env, moment: Moment, screenshot: &Screenshot, target: Option<CssRect>) {
    let drawing = Drawing { width: IMAGE_WIDTH, target, ..Drawing::default() };
    if let Ok(image) = env.ports.annotator.draw(screenshot, &drawing).await {
        env.log.add(Event::Picture { moment, image });
    }
}
