//! Moves a scroller for the run's own purposes, and waits for the rows that this brings.

use super::wait::Poll;
use super::{Executor, RunError};
use crate::Millis;
use crate::page::{Delivery, InputCommand, Scroller};
use crate::verify::settle::{FOLLOW_UP, Settled};

/// How long a list gets to fill the room that has come into view.
const DRAWING_WAIT: Millis = 1500;

impl Executor {
    /// Returns the scroller as it is once the page has settled. None if it has gone, or the page is still loading.
    pub(super) async fn scroll_to(&mut self, scroller: &Scroller, position: f64) -> Result<Option<Scroller>, RunError> {
        let Scroller { id, is_across, .. } = scroller.clone();
        let command = InputCommand::ScrollTo { element: id.clone(), is_across, position };
        if !matches!(self.env.ports.tab.perform(&command).await?, Delivery::Sent { .. }) {
            return Ok(None);
        }
        let mut poll = Poll::since(self.env.now());
        loop {
            let (page, waited) = self.poll(&mut poll).await?;
            match self.judge_settled(&page, None, FOLLOW_UP) {
                Settled::Ready => {}
                _ if waited >= self.env.timeout.get() => return Ok(None),
                _ => continue,
            }
            let now = self.reader.scroller(&id, is_across).await?;
            if waited >= DRAWING_WAIT || now.as_ref().is_none_or(|now| !now.is_drawing) {
                return Ok(now);
            }
        }
    }
}
