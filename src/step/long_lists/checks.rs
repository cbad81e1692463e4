//! Judges expectations on the whole of each long list, and puts the lists back.

use super::Sweep;
use crate::language::{Condition, Expectation, Subject};
use crate::page::PageStatus;
use crate::step::{Executor, RunError};
use crate::verify::{CheckResult, Verdict};

impl Executor {
    /// For absences that hold among the drawn rows: the verdict of the first that does not hold among all.
    pub(in crate::step) async fn refute_absence(
        &mut self,
        expectations: &[Expectation],
        page: &PageStatus,
    ) -> Result<Option<Verdict>, RunError> {
        let absences: Vec<Expectation> = expectations
            .iter()
            .filter(|one| one.is_absence() && !matches!(one, Expectation::Count(..)))
            .cloned()
            .collect();
        let Some(first) = absences.first() else { return Ok(None) };
        let look = async |this: &Executor| {
            let verdicts = this.checker().check(&absences, page, false).await?;
            Ok(verdicts.into_iter().find(|verdict| verdict.ruling == CheckResult::Fail))
        };
        Ok(match self.sweep_and_put_back(look).await? {
            Sweep::Found(verdict) => {
                Some(Verdict { explanation: format!("{}, further along a long list", verdict.explanation), ..verdict })
            }
            Sweep::Absent => None,
            Sweep::Unfinished(reason) => Some(Verdict {
                expectation: first.to_string(),
                ruling: CheckResult::Inconclusive,
                explanation: format!("it is not among the rows that were seen, but {reason}; narrow it with a filter"),
            }),
        })
    }

    /// New verdicts for those unmet expectations that are about rows which are not drawn.
    pub(in crate::step) async fn find_in_long_lists(
        &mut self,
        expectations: &[Expectation],
        verdicts: &[Verdict],
        page: &PageStatus,
    ) -> Result<Vec<Verdict>, RunError> {
        let is_unmet = |one: &Expectation| {
            verdicts.iter().any(|verdict| verdict.ruling == CheckResult::Fail && verdict.expectation == one.to_string())
        };
        let may_be_undrawn = |one: &Expectation| match one {
            Expectation::Text(_) | Expectation::HasText(..) | Expectation::HasValue(..) => true,
            Expectation::HasExactText(..) | Expectation::HasAttribute { .. } => true,
            Expectation::Matches { subject, .. } => {
                matches!(subject, Subject::Text | Subject::Element(_)) && !one.is_absence()
            }
            Expectation::Is(_, condition) => *condition != Condition::Hidden,
            _ => false,
        };
        let mut found = vec![];
        for sought in expectations.iter().filter(|one| may_be_undrawn(one) && is_unmet(one)) {
            // An element that is drawn has been judged, and an ordinal would mean another row on each screen.
            if let Some(target) = sought.target()
                && (target.has_ordinal() || self.reader.find_quickly(target, crate::language::Use::Look).await?.is_ok())
            {
                break;
            }
            let look = async |this: &Executor| {
                let verdicts = this.checker().check(std::slice::from_ref(sought), page, false).await?;
                // Once its element is drawn, a failure says what that holds.
                let is_drawn = match sought.target() {
                    Some(target) => this.reader.find_quickly(target, crate::language::Use::Look).await?.is_ok(),
                    None => false,
                };
                Ok(verdicts.into_iter().find(|verdict| is_drawn || verdict.ruling == CheckResult::Pass))
            };
            let Sweep::Found(verdict) = self.sweep_and_put_back(look).await? else { break };
            found.push(Verdict {
                explanation: format!("{}, further along a long list", verdict.explanation),
                ..verdict
            });
        }
        Ok(found)
    }

    async fn sweep_and_put_back<T>(
        &mut self,
        look: impl AsyncFnMut(&Executor) -> Result<Option<T>, RunError>,
    ) -> Result<Sweep<T>, RunError> {
        let lists = self.long_lists().await?;
        let result = self.sweep(&lists, look).await?;
        for list in lists.iter().filter(|_| matches!(result, Sweep::Found(_))) {
            self.scroll_to(list, list.position).await?;
        }
        self.env.log.end_wait();
        Ok(result)
    }
}
