//! The first half of a turn: wait for the page, take its picture, and ask the model.

use super::history::PastStep;
use super::{Agent, TurnEnd, add, fail};
use crate::Millis;
use crate::llm::prompt;
use crate::llm::reply::{Decision, Turn};
use crate::log::{Event, Moment};
use crate::page::{Drawing, ElementId, ElementQuery, Image, Observation, words};
use crate::step::{Env, LateChecks, PageReader, Polling, RunError};

/// Chromium gives no more than two screenshots a second.
const POLL_INTERVAL: Millis = 500;
const POLLED_WIDTH: u32 = 320;
const MOTION_CHECK_INTERVAL: Millis = 150;
const MOST_MOTION_CHECKS: u32 = 4;

/// What the model is shown.
pub(super) struct View {
    pub observation: Observation,
    pub at: Millis,
    pub other_tabs: Vec<String>,
    pub page: String,
    /// None of a tab that is blank, out of reach, or frozen by a dialog.
    pub image: Option<Image>,
}

impl Agent<'_> {
    /// The model's reply, and the view that it is about. It is `Decision::Wait` only if the polls have run out.
    pub(super) async fn ask_model(&mut self) -> Result<Result<(View, Turn), TurnEnd>, RunError> {
        let max_polls = u32::try_from(self.env.timeout.get() / POLL_INTERVAL).unwrap_or(u32::MAX);
        let polling = self.env.options.vision_only.unwrap_or(Polling { max_polls, poll_interval: POLL_INTERVAL });
        let (mut polls_left, mut pause) = (polling.max_polls, 2_u32);
        loop {
            let view = match self.view().await? {
                Ok(view) => view,
                Err(end) => return Ok(Err(end)),
            };
            let history = self.memory.history.window();
            let prompt = prompt::turn(&self.situation(&history, &view.page), view.image.as_ref());
            let turn = match self.executor.model.ask(&prompt, &|text| self.wishes.read_turn(text)).await? {
                Ok(turn) => turn,
                Err(problem) => return Ok(Err(add(PastStep::failure("choose the next step", &problem)))),
            };
            if let Some(state) = turn.state.clone().filter(|_| self.env.options.vision_only.is_some()) {
                self.env.log.add(Event::Looked { url: view.observation.url.clone(), state });
            }
            if turn.choice != Decision::Wait {
                return Ok(Ok((view, turn)));
            }
            if polls_left == 0 {
                // A page that is still loading says nothing about the last step.
                return Ok(Ok((view, Turn { verdict: None, ..turn })));
            }
            polls_left -= self.wait_for_new_picture(pause.min(polls_left), polling.poll_interval, &view).await?;
            pause = pause.saturating_mul(2);
        }
    }

    pub(super) async fn view(&mut self) -> Result<Result<View, TurnEnd>, RunError> {
        let (page, still) = self.executor.settle().await?;
        if let Some(still) = still {
            let why = format!("the page was still loading after {}: {still}", words::duration(self.env.timeout.get()));
            return Ok(Err(add(PastStep::failure("wait for the page", &why))));
        }
        if let Some(refusal) = self.executor.guards.forbidden_page(&page).await {
            return Ok(Err(fail(format!("Stopped before the model saw the page: {refusal}"))));
        }
        self.executor.actions.check_late(&page, &[], LateChecks::All);
        self.note_late_failure();
        let (mut observation, screenshot) = match self.executor.camera.view_taken_ahead(&page) {
            Some((in_view, screenshot)) => (self.executor.reader.list(&page, &in_view), Some(screenshot)),
            None => (self.executor.reader.observe(&page).await?, None),
        };
        let mut image = None;
        if page.out_of_reach.is_none() && page.load_error.is_none() && page.dialog.is_none() {
            let camera = &self.executor.camera;
            let screenshot = match screenshot {
                Some(screenshot) => screenshot,
                None => camera.capture().await?,
            };
            let drawing = observation.drawing();
            let stillness = wait_for_stillness(&self.env, &self.executor.reader, &mut self.always_moving);
            let (moved, drawn) = futures::future::join(stillness, camera.draw(&screenshot, &drawing)).await;
            image = Some(drawn?);
            if moved? {
                observation = self.executor.reader.observe(&page).await?;
                image = Some(camera.picture(&observation.drawing()).await?);
            }
        }
        self.env.log.add(Event::Looked { url: observation.url.clone(), state: observation.state.clone() });
        if let Some(image) = &image {
            self.env.log.add(Event::Picture { moment: Moment::Hinted, image: image.clone() });
        }

        let mut view =
            View { page: observation.to_string(), observation, at: self.env.now(), other_tabs: vec![], image };
        let tabs = self.env.ports.tab.tabs().await?;
        view.other_tabs =
            tabs.iter().filter(|tab| !tab.current).take(8).map(|tab| words::quoted(&tab.title, 60)).collect();
        if !view.other_tabs.is_empty() {
            view.page = format!("Other tabs: {}\n{}", view.other_tabs.join(", "), view.page);
        }
        Ok(Ok(view))
    }

    /// Polls until the picture has changed and then held still, which a spinner never does. Returns the polls used.
    async fn wait_for_new_picture(&self, most_polls: u32, interval: Millis, view: &View) -> Result<u32, RunError> {
        self.env.log.wait("the model sees the page loading");
        let thumbnail = async || match view.image {
            Some(_) => {
                self.executor.camera.picture(&Drawing { width: POLLED_WIDTH, ..Drawing::default() }).await.map(Some)
            }
            None => Ok(None),
        };
        let first = thumbnail().await?;
        let (mut last, mut polls) = (first.clone(), 0);
        while polls < most_polls {
            self.env.sleep(interval).await;
            polls += 1;
            let now = thumbnail().await?;
            if now != first && now == last {
                break;
            }
            last = now;
        }
        self.env.log.end_wait();
        Ok(polls)
    }
}

/// Whether listed elements have moved, so that their hints miss them. If so, it waits a while for them to stop.
/// Those that never do, as in a marquee, are added to `always_moving` and are not waited for again.
async fn wait_for_stillness(
    env: &Env,
    reader: &PageReader,
    always_moving: &mut Vec<ElementId>,
) -> Result<bool, RunError> {
    let mut checks = 0;
    loop {
        let moved = reader.query(&ElementQuery::Moved).await?.elements.into_iter();
        let moved: Vec<_> = moved.map(|element| element.id).filter(|id| !always_moving.contains(id)).collect();
        if moved.is_empty() || checks == MOST_MOTION_CHECKS {
            always_moving.extend(moved);
            return Ok(checks > 0);
        }
        env.sleep(MOTION_CHECK_INTERVAL).await;
        checks += 1;
    }
}
