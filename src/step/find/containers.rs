//! Targets that are looked for within others: `T inside T`, and `cell "Column" of row "text"`.

use crate::language::{Description, Ordinal, Target};
use crate::locate::{self, Found, Use};
use crate::page::words::{contains_words, loose_name, quoted};
use crate::page::{Element, ElementId, ElementQuery, Interactivity, QueryResult};
use crate::step::{Obstacle, PageReader, RunError};
use crate::verify::Outcome;

/// The most elements that one `inside` may stand for. Each costs a query.
const MAX_CONTAINERS: usize = 50;

/// Where a target is looked for.
pub(super) enum Place {
    WholePage,
    /// Each container, and whether it is only the title of one.
    Inside(Vec<(ElementId, bool)>),
}

type Search<T> = Result<Result<T, Obstacle>, RunError>;

impl PageReader {
    /// All that the target might mean. With `every`, the usual limit on their number is lifted.
    pub(super) async fn look_for(&self, target: &Target, every: bool) -> Search<(Place, QueryResult)> {
        let place = match Box::pin(self.place_of(target)).await? {
            Ok(place) => place,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        if let Target::Cell { column, row } = target.innermost() {
            return Ok(self.cells(&place, column, row).await?.map(|cells| (place, cells)));
        }
        let Some(query) = self.query_for(target.innermost()) else {
            let reason = format!("no observation has listed {target}; observe, and use a hint from that");
            return Ok(Err(Obstacle { doubt: Some(reason.clone()), ..Obstacle::new(Outcome::NotFound, reason) }));
        };
        let mut result = self.query_in(&place, query.clone()).await?;
        if result.truncated && (every || matches!(target.innermost(), Target::Nth(..))) {
            result = self.query_in(&place, ElementQuery::Every { query: Box::new(query) }).await?;
        }
        Ok(Ok((place, result)))
    }

    pub(super) async fn place_of(&self, target: &Target) -> Search<Place> {
        let Target::Inside { container, .. } = target else { return Ok(Ok(Place::WholePage)) };
        let found = self.look_for(container, false).await?.and_then(|(_, result)| all_of(container, &result));
        // Nothing is inside a heading, so it stands for its section.
        let is_described = matches!(container.innermost(), Target::Described(_));
        let place = |one: Element| (one.id, is_described && matches!(one.role.as_str(), "heading" | "text"));
        Ok(found.map(|elements| Place::Inside(elements.into_iter().map(place).collect())))
    }

    pub(super) async fn query_in(&self, place: &Place, query: ElementQuery) -> Result<QueryResult, RunError> {
        let Place::Inside(ids) = place else { return self.query(&query).await };
        let mut all = QueryResult::default();
        for (id, is_title) in ids {
            let found = self
                .query(&ElementQuery::Inside { id: id.clone(), is_title: *is_title, query: Box::new(query.clone()) })
                .await?;
            // One container may be inside another.
            let known: std::collections::BTreeSet<_> = all.elements.iter().map(|known| known.id.clone()).collect();
            all.elements.extend(found.elements.into_iter().filter(|new| !known.contains(&new.id)));
            all.anchors.extend(found.anchors);
            all.unread_frames.extend(found.unread_frames);
            (all.truncated, all.problem) = (all.truncated || found.truncated, all.problem.or(found.problem));
        }
        Ok(all)
    }

    /// The cells under this heading, in each row that matches.
    async fn cells(&self, place: &Place, column: &str, row: &Target) -> Search<QueryResult> {
        let query = self.query_for(row).unwrap_or(ElementQuery::Controls);
        let rows = match all_of(row, &self.query_in(place, query).await?) {
            Ok(rows) => rows,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let (mut found, mut headings) = (QueryResult::default(), vec![]);
        for row in rows {
            let cells = self.query(&ElementQuery::Cells { id: row.id }).await?.elements;
            let named: Vec<Element> = under_heading(column, &cells).into_iter().cloned().collect();
            // A grid may draw one row in several parts.
            let named: Vec<Element> =
                named.into_iter().filter(|cell| found.elements.iter().all(|known| known.id != cell.id)).collect();
            found.elements.extend(named);
            headings = cells.iter().filter(|cell| !cell.name.is_empty()).map(|cell| quoted(&cell.name, 40)).collect();
        }
        if found.elements.is_empty() {
            let known = if headings.is_empty() {
                "it is not under headings".into()
            } else {
                format!("its columns are {}", headings.join(", "))
            };
            found.problem = Some(format!("{row} has no column {}; {known}", quoted(column, 80)));
        }
        Ok(Ok(found))
    }

    /// A cell stands for its one control where an action needs a field, and for its one link or button in a click.
    pub(super) async fn control_in_cell(&self, cell: &Element, wanted: Use) -> Result<Element, RunError> {
        if matches!(wanted, Use::Look | Use::Rows | Use::Container | Use::Count | Use::Scroll) {
            return Ok(cell.clone());
        }
        let mut controls =
            self.query_in(&Place::Inside(vec![(cell.id.clone(), false)]), ElementQuery::Controls).await?;
        controls.elements.retain(|one| {
            one.id != cell.id
                && one.interactivity > Interactivity::PlainText
                && (wanted != Use::Value || one.value.is_some())
        });
        Ok(match locate::locate(&Description::default(), wanted, &controls) {
            Found::One(control) => control.clone(),
            _ => cell.clone(),
        })
    }

    /// None for a hint that was never given.
    fn query_for(&self, target: &Target) -> Option<ElementQuery> {
        Some(match target {
            Target::Described(description) => description.query(),
            Target::Point(at) => ElementQuery::Point { at: *at },
            Target::Css(selector) => ElementQuery::Css { selector: selector.clone() },
            Target::Xpath(path) => ElementQuery::Xpath { path: path.clone() },
            Target::Hint(hint) => ElementQuery::Element { id: self.hints.borrow().element(hint)?.clone() },
            Target::Nth(_, target) | Target::Inside { target, .. } | Target::Cell { row: target, .. } => {
                self.query_for(target)?
            }
        })
    }
}

/// Chooses among what [`PageReader::look_for`] has found.
pub(super) fn pick<'a>(target: &Target, wanted: Use, result: &'a QueryResult) -> Found<'a> {
    let one = |element: Option<&'a Element>| element.map_or(Found::None, Found::One);
    match (target.innermost(), &result.elements[..]) {
        (Target::Described(description), _) => locate::locate(description, wanted, result),
        (Target::Nth(Ordinal::Nth(number), _), all) => one(all.get((*number as usize).saturating_sub(1))),
        (Target::Nth(Ordinal::Last, _), all) => one(all.last().filter(|_| !result.truncated)),
        (Target::Css(_) | Target::Xpath(_) | Target::Cell { .. }, all @ [_, _, ..]) => {
            Found::Several(all.iter().collect())
        }
        (_, all) => one(all.first()),
    }
}

/// The best matches of a container. A target inside it is ambiguous only if more than one of them has it.
fn all_of(container: &Target, result: &QueryResult) -> Result<Vec<Element>, Obstacle> {
    match pick(container, Use::Container, result) {
        Found::One(element) => Ok(vec![element.clone()]),
        Found::Several(all) if all.len() <= MAX_CONTAINERS && !result.truncated => {
            Ok(all.into_iter().cloned().collect())
        }
        Found::Several(_) => {
            let reason = format!("over {MAX_CONTAINERS} elements match {container}; name it more closely");
            Err(Obstacle { doubt: Some(reason.clone()), ..Obstacle::new(Outcome::Ambiguous, reason) })
        }
        Found::None => {
            let reason = result.problem.clone().unwrap_or_else(|| format!("nothing matches {container}"));
            Err(Obstacle { doubt: gap_in(result), ..Obstacle::new(Outcome::NotFound, reason) })
        }
    }
}

/// Why what the query did not find may be there all the same.
pub(super) fn gap_in(result: &QueryResult) -> Option<String> {
    let unread = result.unread_frames.first().map(|url| format!("the frame {url} could not be read"));
    result.problem.clone().or(unread)
}

/// The cells whose heading is this or, failing that, has these words, as `Total (EUR)` has `Total`.
fn under_heading<'a>(column: &str, cells: &'a [Element]) -> Vec<&'a Element> {
    let is = |heading: &String| loose_name(heading) == loose_name(column);
    let tests: [&dyn Fn(&Element) -> bool; 3] =
        [&|cell| is(&cell.name), &|cell| cell.aliases.iter().any(is), &|cell| contains_words(&cell.name, column)];
    let found = tests.iter().map(|test| cells.iter().filter(|cell| test(cell)).collect::<Vec<_>>());
    found.into_iter().find(|cells| !cells.is_empty()).unwrap_or_default()
}
