//! The first half of a turn: wait for the page, look at it, and hear the model out.

use super::{Next, Pursuit, Taken, failure};
use crate::Millis;
use crate::llm::prompt;
use crate::llm::reply::{self, Decision, Turn};
use crate::log::{Event, Moment};
use crate::page::{Drawing, ElementId, ElementQuery, Image, Observation, words};
use crate::run::trail::Late;
use crate::run::{Fault, Polling, Run};
use crate::verify::settle::{LAST_FOLLOW_UP, Settled};

/// Chromium gives no more than two screenshots a second.
const POLL_INTERVAL: Millis = 500;
const POLLED_WIDTH: u32 = 320;
const GLANCE_INTERVAL: Millis = 150;
const MOST_GLANCES: u32 = 4;

/// What the model is shown.
pub(super) struct View {
    pub observation: Observation,
    pub at: Millis,
    pub other_tabs: Vec<String>,
    pub page: String,
    /// None of a tab that is blank, out of reach, or frozen by a dialog.
    pub image: Option<Image>,
}

impl Run {
    /// The model's reply, and the view that it is about. It is `Decision::Wait` only if the polls have run out.
    pub(super) async fn decide(&mut self, pursuit: &mut Pursuit) -> Result<Result<(View, Turn), Next>, Fault> {
        let max_polls = u32::try_from(self.timeout() / POLL_INTERVAL).unwrap_or(u32::MAX);
        let polling = self.options.vision_only.unwrap_or(Polling { max_polls, poll_interval: POLL_INTERVAL });
        let (mut polls_left, mut pause) = (polling.max_polls, 2_u32);
        loop {
            let view = match self.view(pursuit).await? {
                Ok(view) => view,
                Err(next) => return Ok(Err(next)),
            };
            let history = pursuit.history.window();
            let prompt = prompt::turn(&pursuit.situation(&history, &view.page), view.image.as_ref());
            let turn = match self.consult(&prompt, &reply::turn).await? {
                Ok(turn) => turn,
                Err(problem) => return Ok(Err(Next::took(Taken::failure("choose the next step", &problem)))),
            };
            if let Some(state) = turn.state.clone().filter(|_| self.options.vision_only.is_some()) {
                self.log(Event::Looked { url: view.observation.url.clone(), state });
            }
            if turn.choice != Decision::Wait {
                return Ok(Ok((view, turn)));
            }
            if polls_left == 0 {
                // A page that is still loading says nothing about the last step.
                return Ok(Ok((view, Turn { verdict: None, ..turn })));
            }
            polls_left -= self.await_new_picture(pause.min(polls_left), polling.poll_interval, &view).await?;
            pause = pause.saturating_mul(2);
        }
    }

    /// The page once what the last action set off has played out, since no later step would catch a rollback.
    pub(super) async fn final_view(&mut self, pursuit: &mut Pursuit) -> Result<Result<View, Next>, Fault> {
        self.await_outstanding().await?;
        let started = self.now();
        while self.now() < started + LAST_FOLLOW_UP {
            let page = self.ports.tab.page_status().await?;
            if matches!(self.judge_status(&page, None, LAST_FOLLOW_UP), Settled::Ready) {
                break;
            }
            self.poll_gap(started).await;
        }
        self.view(pursuit).await
    }

    /// What went wrong after a step had passed fails that step after all.
    pub(super) fn note_late_failure(&mut self, pursuit: &mut Pursuit) {
        if let Some(late) = self.trail.overturned.take() {
            pursuit.history.overturn(&late);
        }
    }

    async fn view(&mut self, pursuit: &mut Pursuit) -> Result<Result<View, Next>, Fault> {
        let (page, still) = self.settle(self.timeout()).await?;
        if let Some(still) = still {
            let why = format!("the page was still loading after {}: {still}", words::duration(self.timeout()));
            return Ok(Err(Next::took(Taken::failure("wait for the page", &why))));
        }
        if let Some(refusal) = self.unwelcome_page(&page).await {
            return Ok(Err(failure(format!("Stopped before the model saw the page: {refusal}"))));
        }
        self.overturn_late(&page, &[], Late::All);
        self.note_late_failure(pursuit);
        let (mut observation, mut image) = (self.observe(&page).await?, None);
        if page.out_of_reach.is_none() && page.load_error.is_none() && page.dialog.is_none() {
            let (screenshot, drawing) = (self.capture().await?, observation.drawing());
            let stillness = self.await_stillness(&mut pursuit.restless);
            let (moved, drawn) = futures::future::join(stillness, self.draw(&screenshot, &drawing)).await;
            image = Some(drawn?);
            if moved? {
                observation = self.observe(&page).await?;
                image = Some(self.hinted_picture(&observation).await?);
            }
        }
        self.log(Event::Looked { url: observation.url.clone(), state: observation.state.clone() });
        if let Some(image) = &image {
            self.log(Event::Picture { moment: Moment::Hinted, image: image.clone() });
        }

        let mut view = View { page: observation.to_string(), observation, at: self.now(), other_tabs: vec![], image };
        let tabs = self.ports.tab.tabs().await?;
        view.other_tabs =
            tabs.iter().filter(|tab| !tab.current).take(8).map(|tab| words::quoted(&tab.title, 60)).collect();
        if !view.other_tabs.is_empty() {
            view.page = format!("Other tabs: {}\n{}", view.other_tabs.join(", "), view.page);
        }
        Ok(Ok(view))
    }

    /// Whether listed elements have moved, so that their hints miss them. If so, it waits a while for them to stop.
    /// Those that do not, as in a marquee, join the `restless` and are not waited for again.
    async fn await_stillness(&self, restless: &mut Vec<ElementId>) -> Result<bool, Fault> {
        let mut glances = 0;
        loop {
            let moved = self.ports.tab.query(&ElementQuery::Moved).await?.elements.into_iter();
            let moved: Vec<_> = moved.map(|element| element.id).filter(|id| !restless.contains(id)).collect();
            if moved.is_empty() || glances == MOST_GLANCES {
                restless.extend(moved);
                return Ok(glances > 0);
            }
            self.ports.clock.sleep(GLANCE_INTERVAL).await;
            glances += 1;
        }
    }

    /// Polls until the picture has changed and then held still, which a spinner never does. Gives the polls used.
    async fn await_new_picture(&self, most_polls: u32, interval: Millis, view: &View) -> Result<u32, Fault> {
        self.note_wait(Some("the model sees the page loading".into()));
        let glance = async || match view.image {
            Some(_) => self.picture(&Drawing { width: POLLED_WIDTH, ..Drawing::default() }).await.map(Some),
            None => Ok(None),
        };
        let first = glance().await?;
        let (mut last, mut polls) = (first.clone(), 0);
        while polls < most_polls {
            self.ports.clock.sleep(interval).await;
            polls += 1;
            let now = glance().await?;
            if now != first && now == last {
                break;
            }
            last = now;
        }
        self.note_wait(None);
        Ok(polls)
    }
}
