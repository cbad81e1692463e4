//! The user's hand on a run: pause, stop, and answers to its questions.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::task::{Poll, Waker};

use super::Call;
use crate::log::Answer;

#[derive(Clone, Default)]
pub struct Control(Rc<RefCell<Switches>>);

#[derive(Default)]
struct Switches {
    paused: bool,
    stopped: bool,
    answer: Option<Answer>,
    calls: VecDeque<Call>,
    /// A run is one task, so one waker serves all that it waits for.
    waker: Option<Waker>,
}

impl Control {
    /// Holds the next action. One that is under way is still verified.
    pub fn pause(&self) {
        self.set(|switches| switches.paused = true);
    }

    pub fn resume(&self) {
        self.set(|switches| switches.paused = false);
    }

    /// Ends the run at once, aborting whatever it is waiting for.
    pub fn stop(&self) {
        self.set(|switches| switches.stopped = true);
    }

    pub fn answer(&self, answer: Answer) {
        self.set(|switches| switches.answer = Some(answer));
    }

    /// Each call gets one `Event::Replied`, in order, unless the session ends first.
    pub fn call(&self, call: Call) {
        self.set(|switches| switches.calls.push_back(call));
    }

    pub fn is_paused(&self) -> bool {
        self.0.borrow().paused
    }

    pub async fn stopped(&self) {
        self.until(|switches| switches.stopped.then_some(())).await;
    }

    pub(super) async fn resumed(&self) {
        self.until(|switches| (!switches.paused).then_some(())).await;
    }

    /// An answer given before a question was put must not answer it.
    pub(super) fn forget_answer(&self) {
        self.0.borrow_mut().answer = None;
    }

    pub(super) async fn answered(&self) -> Answer {
        self.until(|switches| switches.answer.take()).await
    }

    pub(super) async fn called(&self) -> Call {
        self.until(|switches| switches.calls.pop_front()).await
    }

    fn set(&self, change: impl FnOnce(&mut Switches)) {
        change(&mut self.0.borrow_mut());
        let waker = self.0.borrow_mut().waker.take();
        waker.into_iter().for_each(Waker::wake);
    }

    async fn until<T>(&self, check: impl Fn(&mut Switches) -> Option<T>) -> T {
        std::future::poll_fn(|context| {
            let mut switches = self.0.borrow_mut();
            switches.waker = Some(context.waker().clone());
            check(&mut switches).map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}
