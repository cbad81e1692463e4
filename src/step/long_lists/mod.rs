//! Lists that draw only some of their rows, or load more at their end. They are searched by scrolling through them.

mod checks;
mod counts;
mod targets;

pub(super) use targets::TargetSearch;

use super::{Executor, RunError};
use crate::Millis;
use crate::page::{ElementQuery, Scroller};

/// The most screenfuls of one list that are read.
const MOST_SCREENS: u32 = 500;
/// A list that grows this many times at its end is taken to have no end.
const MOST_LOADS: u32 = 20;
/// How long the end of a list is watched for more rows, which may be asked for only once the scrolling has stopped.
pub(super) const END_WAIT: Millis = 300;

enum Sweep<T> {
    /// The list is left where this was found.
    Found(T),
    Absent,
    /// Why not all rows were seen.
    Unfinished(String),
}

impl Executor {
    async fn long_lists(&self) -> Result<Vec<Scroller>, RunError> {
        Ok(self.reader.query(&ElementQuery::LongLists).await?.scrollers)
    }

    /// Looks at each screenful of each list. A list in which nothing was found is put back.
    async fn sweep<T>(
        &mut self,
        lists: &[Scroller],
        mut look: impl AsyncFnMut(&Executor) -> Result<Option<T>, RunError>,
    ) -> Result<Sweep<T>, RunError> {
        let mut result = Sweep::Absent;
        for list in lists {
            self.env.log.wait("scrolling through a long list");
            match self.sweep_one(list, &mut look).await? {
                found @ Sweep::Found(_) => return Ok(found),
                Sweep::Absent => {}
                unfinished => result = unfinished,
            }
            self.scroll_to(list, list.position).await?;
        }
        Ok(result)
    }

    async fn sweep_one<T>(
        &mut self,
        list: &Scroller,
        look: &mut impl AsyncFnMut(&Executor) -> Result<Option<T>, RunError>,
    ) -> Result<Sweep<T>, RunError> {
        let (mut position, mut loads) = (if list.is_virtual { 0.0 } else { list.end }, 0);
        let mut end = list.end;
        for _ in 0..MOST_SCREENS {
            let Some(mut now) = self.scroll_to(list, position).await? else {
                return Ok(Sweep::Unfinished("a long list left the page, or kept loading, as it was scrolled".into()));
            };
            if let Some(found) = look(self).await? {
                return Ok(Sweep::Found(found));
            }
            if now.is_at_end() || position > now.end + now.length {
                self.env.sleep(END_WAIT).await;
                now = self.scroll_to(list, now.position).await?.unwrap_or(now);
                if now.is_at_end() || position > now.end + now.length {
                    return Ok(look(self).await?.map_or(Sweep::Absent, Sweep::Found));
                }
            }
            // A list that guesses its rows' heights corrects its length by less than this.
            loads += u32::from(now.end > end + now.length / 4.0 && position >= end - now.length);
            if loads > MOST_LOADS {
                return Ok(Sweep::Unfinished(format!("a list goes on past the limit of {MOST_LOADS} loads")));
            }
            end = now.end;
            // A heading may cover a part of the pane.
            position =
                if list.is_virtual { position.min(now.end).max(now.position) + now.length * 0.8 } else { now.end };
        }
        Ok(Sweep::Unfinished(format!("a list goes on past the limit of {MOST_SCREENS} screenfuls")))
    }
}
