//! Lets the user pause or stop a run, and answer its questions.

use std::cell::RefCell;

use std::rc::Rc;
use std::task::{Poll, Waker};

use crate::log::Answer;

#[derive(Clone, Default)]
pub struct UserControl(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    paused: bool,
    stopped: bool,
    /// An outside caller has cancelled its call.
    cancelled: bool,
    in_background: bool,
    answer: Option<Answer>,
    /// A run is one task, so one waker serves all that it waits for.
    waker: Option<Waker>,
}

impl UserControl {
    /// Holds the next action. One that is under way is still verified.
    pub fn pause(&self) {
        self.set(|state| state.paused = true);
    }

    pub fn resume(&self) {
        self.set(|state| state.paused = false);
    }

    /// Ends the run at once, aborting whatever it is waiting for.
    pub fn stop(&self) {
        self.set(|state| state.stopped = true);
    }

    /// Lets a stopped run clean up. It can be stopped again.
    pub fn take_back_stop(&self) {
        self.set(|state| (state.stopped, state.paused, state.cancelled) = (false, false, false));
    }

    /// Lets the run go on while its tab is hidden.
    pub fn allow_background(&self) {
        self.set(|state| state.in_background = true);
    }

    /// While this is set, no further action is sent. One that is under way is still verified.
    pub fn set_cancelled(&self, cancelled: bool) {
        self.set(|state| state.cancelled = cancelled);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.borrow().cancelled
    }

    pub async fn cancelled(&self) {
        self.until(|state| state.cancelled.then_some(())).await;
    }

    pub(super) fn take_background_request(&self) -> bool {
        std::mem::take(&mut self.0.borrow_mut().in_background)
    }

    pub fn answer(&self, answer: Answer) {
        self.set(|state| state.answer = Some(answer));
    }

    pub fn is_paused(&self) -> bool {
        self.0.borrow().paused
    }

    pub async fn stopped(&self) {
        self.until(|state| state.stopped.then_some(())).await;
    }

    pub(super) async fn resumed(&self) {
        self.until(|state| (!state.paused).then_some(())).await;
    }

    /// An answer given before a question was put must not answer it.
    pub(super) fn forget_answer(&self) {
        self.0.borrow_mut().answer = None;
    }

    pub(super) async fn answered(&self) -> Answer {
        self.until(|state| state.answer.take().or(state.cancelled.then_some(Answer::No))).await
    }

    fn set(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.0.borrow_mut());
        let waker = self.0.borrow_mut().waker.take();
        waker.into_iter().for_each(Waker::wake);
    }

    async fn until<T>(&self, check: impl Fn(&mut State) -> Option<T>) -> T {
        std::future::poll_fn(|context| {
            let mut state = self.0.borrow_mut();
            state.waker = Some(context.waker().clone());
            check(&mut state).map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}
