//! The `collect` action: copies all rows of a table or a list, scrolling through it where it draws or loads only some.

mod output;
mod rows;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

pub(crate) use output::Output;
use rows::Rows;

use super::long_lists::END_WAIT;
use super::stages::Sent;
use super::{Executor, Obstacle, RunError};
use crate::log::Event;
use crate::page::words::count;
use crate::page::{DrawnRows, Element, ElementId, Purpose, Scroller};

/// The most rows in one `collect`, and in a run.
const MAX_ROWS: usize = 10_000;
const MAX_RUN_ROWS: usize = 100_000;
/// A list that grows this many times at its end is taken to have no end.
const MAX_LOADS: u32 = 100;

/// The inner error says why the rows would not be all of them.
type Reading<T> = Result<Result<T, String>, RunError>;

impl Executor {
    pub(super) async fn collect(&mut self, target: &Element, sent: &mut Sent) -> Result<(), RunError> {
        let result = match self.reader.rows(&target.id).await? {
            Some(first) => self.read_and_scroll_back(first).await?,
            None => Err(format!("{} is not a table or a list, and is not in one", target.label())),
        };
        let room = MAX_RUN_ROWS - self.output.len();
        match result {
            Ok(rows) if rows.len() > room => {
                sent.failure = Some(Obstacle::blocked(format!("a run can collect {MAX_RUN_ROWS} rows; start another")));
            }
            Ok(rows) => {
                let table = self.output.add(rows);
                let (added, total) = (table.rows.len(), self.output.len());
                let in_all = if total > added { format!(", {total} in all") } else { String::new() };
                sent.already_done = Some(format!("collected {}{in_all}", count(added as u64, "row")));
                sent.collected = Some(table.without_blank_columns());
                self.env.log.add(Event::Collected { table });
            }
            Err(reason) => sent.failure = Some(Obstacle::blocked(format!("nothing was collected: {reason}"))),
        }
        Ok(())
    }

    async fn read_and_scroll_back(&mut self, first: DrawnRows) -> Reading<Rows> {
        let rows = self.read_all(&first).await?;
        let across = first.across.iter().filter(|_| first.has_undrawn_columns);
        for scroller in first.down.iter().chain(across) {
            self.scroll_to(scroller, scroller.position).await?;
        }
        let page = self.reader.status().await?;
        let mut reads = page.own_requests().filter(|request| request.purpose == Purpose::Data && request.same_site);
        Ok(match reads.find(|read| read.status.map_or(read.error.is_some() && !read.aborted, |status| status >= 400)) {
            Some(failed) => {
                Err(format!("{} failed while the list was scrolled, so rows may be missing", failed.label()))
            }
            None => rows,
        })
    }

    /// A grid that draws only some columns is read once for each screenful of them.
    async fn read_all(&mut self, first: &DrawnRows) -> Reading<Rows> {
        let mut rows = Rows::default();
        if !first.has_undrawn_columns {
            return Ok(self.read_down(first, &mut rows).await?.map(|()| rows));
        }
        let is_numbered = first.rows.iter().all(|row| row.index.is_some());
        let Some(across) = first.across.as_ref().filter(|_| is_numbered) else {
            return Ok(Err("the grid has columns that it does not draw; give it a wider viewport".into()));
        };
        let mut position = 0.0;
        loop {
            let Some(now) = self.scroll_to(across, position).await? else { return Ok(Err(LOST.into())) };
            if let Err(reason) = self.read_down(first, &mut rows).await? {
                return Ok(Err(reason));
            }
            if now.is_at_end() || position > now.end {
                return Ok(Ok(rows.with_columns_in_order()));
            }
            // Pinned columns may cover a part of the pane.
            position += now.length / 2.0;
        }
    }

    async fn read_down(&mut self, first: &DrawnRows, rows: &mut Rows) -> Reading<()> {
        let mut loads = 0;
        let mut next = first.down.clone().filter(|down| down.is_virtual).map(|down| (down, 0.0));
        loop {
            let (known, before) = (rows.len(), next.take());
            let Some(drawn) = self.rows_at(&first.element, before.as_ref()).await? else { return Ok(Err(LOST.into())) };
            if let Err(reason) = rows.add(&drawn) {
                return Ok(Err(reason));
            }
            let (Some(down), Some(last)) = (drawn.down, drawn.rows.last()) else { return Ok(Ok(())) };
            let has_grown = before.as_ref().is_some_and(|(was, _)| !was.is_virtual && down.end > was.end + 1.0);
            loads += u32::from(has_grown);
            if rows.len() > MAX_ROWS || loads > MAX_LOADS {
                return Ok(Err(format!(
                    "the list goes on past the limit of {MAX_ROWS} rows or {MAX_LOADS} loads; narrow it with a filter"
                )));
            }
            // The last row stays in view, so that the next reading overlaps this one.
            let position = (last.top - down.length / 10.0).min(down.end);
            if position > down.position + 1.0 && before.as_ref().is_none_or(|(_, asked)| position > *asked + 1.0) {
                next = Some((down, position));
            } else if down.is_virtual && !down.is_at_end() {
                let step = before.map_or(0.0, |(_, asked)| asked).max(down.position) + down.length / 2.0;
                if step > down.end + down.length {
                    return Ok(Err("the list could not be scrolled to its end".into()));
                }
                next = Some((down, step));
            } else if before.is_some() || rows.len() > known && known > 0 {
                self.env.sleep(END_WAIT).await;
                self.settle().await?;
            } else {
                return Ok(Ok(()));
            }
        }
    }

    async fn rows_at(&mut self, list: &ElementId, at: Option<&(Scroller, f64)>) -> Result<Option<DrawnRows>, RunError> {
        if let Some((scroller, position)) = at
            && self.scroll_to(scroller, *position).await?.is_none()
        {
            return Ok(None);
        }
        self.reader.rows(list).await
    }
}

const LOST: &str = "the list left the page, or kept loading, while it was scrolled";
