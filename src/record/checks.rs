//! The expectations that a saved step keeps, and the view of the page that further ones are derived from.

use crate::flow::PageSnapshot;
use crate::language::{Expectation, Target, Use};
use crate::page::{ElementQuery, PageStatus, words};
use crate::step::{Author, Executor, RunError, Step};

/// A check that names one of these cannot be replaced by a check of text.
const PICTURE_WORDS: &str = "chart graph plot image photo picture map canvas icon logo colour color layout";

/// The step's own expectations, with stable targets. A model's free-form one is kept only if it is about a picture.
pub(super) async fn of_step(executor: &Executor, step: &Step) -> Result<Vec<Expectation>, RunError> {
    let mut checks = vec![];
    for mut check in step.expect.iter().cloned() {
        match &mut check {
            Expectation::Visual(text)
                if matches!(step.policy.author, Author::Model { .. }) && !is_about_picture(text) =>
            {
                continue;
            }
            Expectation::HasValue(target @ Target::Hint(_), _)
            | Expectation::HasText(target @ Target::Hint(_), _)
            | Expectation::Is(target @ Target::Hint(_), _) => {
                let Ok(element) = executor.reader.find_quickly(target, Use::Look).await? else { continue };
                let Some(stable) = executor.reader.saved_target(&element, Use::Look).await? else { continue };
                *target = stable;
            }
            _ => {}
        }
        checks.push(check);
    }
    Ok(checks)
}

fn is_about_picture(description: &str) -> bool {
    let is_picture =
        |word: &str| PICTURE_WORDS.split(' ').any(|one| one.trim_end_matches('s') == word.trim_end_matches('s'));
    words::loose(description).split(|c: char| !c.is_alphabetic()).any(is_picture)
}

/// None if the page cannot be read. That must not fail a step which has passed.
pub(super) async fn scene(executor: &Executor, page: &PageStatus) -> Option<PageSnapshot> {
    let mut scene = PageSnapshot::new(page, executor.reader.text().await.ok()?);
    let query = ElementQuery::Wanted { role: Some("heading".into()), name: None, near: None };
    let found = executor.reader.query(&query).await.unwrap_or_default().elements.into_iter();
    scene.headings = found.filter(|element| element.role == "heading").map(|heading| heading.name).collect();
    Some(scene)
}
