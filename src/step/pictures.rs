//! Checks `looks like`: compares a picture of the page, or of an element, with a stored one.

use super::expectations::verdict;
use super::{Executor, RunError, Step};
use crate::Millis;
use crate::language::{Expectation, Target, Use};
use crate::log::{Event, Moment};
use crate::page::words::{count, quoted};
use crate::page::{CssRect, PageStatus, PictureComparison, PictureRequest};
use crate::ports::TabError;
use crate::verify::expectation::{CheckOutcome, unreadable};
use crate::verify::{CheckResult, Verdict};

const POLL: Millis = 250;

impl Executor {
    pub(super) async fn check_pictures(
        &mut self,
        step: &Step,
        page: &PageStatus,
        deadline: Millis,
    ) -> Result<Vec<Verdict>, RunError> {
        let mut verdicts = vec![];
        for expectation in &step.expect {
            let Expectation::LooksLike { target, file } = expectation else { continue };
            let outcome = match self.check_picture(target.as_ref(), file, page, deadline).await {
                // The stored file may be no picture, or the tab may be hidden.
                Err(RunError::Tab(error @ (TabError::Failed { .. } | TabError::Hidden))) => {
                    (CheckResult::Inconclusive, error.to_string())
                }
                outcome => outcome?,
            };
            self.env.log.end_wait();
            verdicts.push(verdict(expectation, outcome));
        }
        Ok(verdicts)
    }

    async fn check_picture(
        &mut self,
        target: Option<&Target>,
        file: &str,
        page: &PageStatus,
        deadline: Millis,
    ) -> Result<CheckOutcome, RunError> {
        let (env, name) = (self.env.clone(), quoted(file, 200));
        let expected = self.files.iter().find(|one| one.path == file || one.name == file).map(|one| one.base64.clone());
        if expected.is_none() && !env.options.update_pictures {
            let remedy = env.options.frontend.pick(
                "run with --update to make it",
                "attach it on the Run screen; `surefoot run --update` makes it",
                "give it in `files`",
            );
            return Ok((CheckResult::Inconclusive, format!("there is no picture {name}; {remedy}")));
        }
        loop {
            let is_last = env.now() >= deadline || env.options.update_pictures;
            let area = match self.area_of(target, page).await? {
                Ok(area) => area,
                Err(outcome) if env.now() >= deadline => return Ok(outcome),
                Err((_, reason)) => {
                    env.log.wait(reason);
                    env.sleep(POLL).await;
                    continue;
                }
            };
            let request = PictureRequest { area, hide: vec![], expected: expected.clone() };
            let compared = match expected {
                Some(_) => Some(env.ports.tab.compare_picture(&request).await?),
                None => None,
            };
            match compared.map(|compared| (judge(&compared), compared)) {
                Some(((CheckResult::Pass, _), _)) => return Ok((CheckResult::Pass, format!("it looks like {name}"))),
                _ if env.options.update_pictures => return self.update_picture(file, area).await,
                Some((outcome, PictureComparison { found, expected, difference, .. })) if is_last => {
                    for (moment, image) in
                        [(Moment::Expected, expected), (Moment::Found, Some(found)), (Moment::Difference, difference)]
                    {
                        image.into_iter().for_each(|image| env.log.add(Event::Picture { moment, image }));
                    }
                    return Ok(outcome);
                }
                _ => env.log.wait(format!("it does not look like {name} yet")),
            }
            env.sleep(POLL).await;
        }
    }

    async fn update_picture(&mut self, file: &str, area: Option<CssRect>) -> Result<CheckOutcome, RunError> {
        let taken = self.env.ports.tab.compare_picture(&PictureRequest { area, ..PictureRequest::default() }).await?;
        if let Some(reason) = too_much_moves(&taken) {
            return Ok((CheckResult::Inconclusive, reason));
        }
        self.env.log.add(Event::NewPicture { file: file.to_owned(), image: taken.found });
        self.env.log.warn(format!("{} was written from this run, so it checked nothing", quoted(file, 200)));
        Ok((CheckResult::Pass, format!("{} is now this picture", quoted(file, 200))))
    }

    /// Scrolls the target into view. None stands for the viewport.
    async fn area_of(
        &self,
        target: Option<&Target>,
        page: &PageStatus,
    ) -> Result<Result<Option<CssRect>, CheckOutcome>, RunError> {
        let Some(target) = target else {
            return Ok(unreadable(page).map_or(Ok(None), |reason| Err((CheckResult::Inconclusive, reason))));
        };
        let element = match self.checker().element(target, Use::Container, page).await? {
            Ok(element) => element,
            Err(outcome) => return Ok(Err(outcome)),
        };
        // That query brings the whole of the element into view if it can, and gives its box only then.
        Ok(match self.reader.query(&crate::page::ElementQuery::WholeBox { id: element.id }).await?.text_rects.pop() {
            Some(area) => Ok(Some(area)),
            None => {
                Err((CheckResult::Inconclusive, format!("{target} does not fit in the viewport; set a larger one")))
            }
        })
    }
}

fn judge(compared: &PictureComparison) -> CheckOutcome {
    let found = &compared.found;
    match (&compared.expected, &compared.difference, too_much_moves(compared)) {
        (Some(expected), None, _) => (
            CheckResult::Fail,
            format!(
                "it is {}x{} pixels, and the picture {}x{}",
                found.width, found.height, expected.width, expected.height
            ),
        ),
        (.., Some(reason)) => (CheckResult::Inconclusive, reason),
        _ if compared.differing == 0 => (CheckResult::Pass, String::new()),
        _ => (
            CheckResult::Fail,
            format!("it differs in {}; the report shows where", count(compared.differing.into(), "pixel")),
        ),
    }
}

/// A picture that is mostly masked would match nearly anything.
fn too_much_moves(compared: &PictureComparison) -> Option<String> {
    let pixels = u64::from(compared.found.width) * u64::from(compared.found.height);
    (u64::from(compared.transparent) * 2 > pixels)
        .then(|| "over half of the picture moves, and would not be compared; choose a part that is still".into())
}
