//! What follows a flow's steps, however they ended: its stubs are removed, and `finally` runs.

use std::ops::ControlFlow::Break;

use super::Replay;
use super::prepare::{Node, prepare};
use crate::flow::Flow;
use crate::language::Action;
use crate::log::{Ending, RunStatus, StepStatus};
use crate::page::{DialogAnswer, InputCommand};
use crate::step::{Author, Executor, RunError};

const CUT_SHORT: &str = "the run ended during this step. If its action was sent, what came of that is not known";

/// Returns the flow's whole ending. Clean-up can fail a flow, but never makes one pass.
pub async fn finish(executor: &mut Executor, flow: &Flow, author: Author, mut ending: Ending) -> Ending {
    let has_passed = ending.status == RunStatus::Passed;
    ending.wrote_nothing = !has_passed && !executor.may_have_written().await;
    let was_stopped = ending.status == RunStatus::Stopped;
    for unused in executor.remove_stubs().await.into_iter().filter(|_| !was_stopped) {
        add_sentence(&mut ending, &format!("No request met the stub {unused}."));
    }
    if flow.finally.is_empty() {
        return ending;
    }
    // Clean-up proves nothing about the flow.
    let proof = executor.proof.clone();
    executor.env.log.interrupt_steps(CUT_SHORT);
    let failure = match clean_up(executor, flow, author, has_passed).await {
        Ok(failure) => failure,
        Err(error) => Some(error.to_string()),
    };
    executor.proof = proof;
    if let Some(reason) = failure {
        add_sentence(&mut ending, &format!("The clean-up failed. {reason}"));
        ending.status = if has_passed { RunStatus::Failed } else { ending.status };
    }
    ending
}

fn add_sentence(ending: &mut Ending, sentence: &str) {
    ending.summary = format!("{}. {sentence}", ending.summary.trim_end_matches('.'));
}

/// Returns the first failure. After that only `send` steps run, since any other might act on the wrong page.
async fn clean_up(
    executor: &mut Executor,
    flow: &Flow,
    author: Author,
    has_passed: bool,
) -> Result<Option<String>, RunError> {
    let Ok(tree) = prepare(flow, &flow.finally, &executor.env, author, vec![]) else { return Ok(None) };
    if !has_passed {
        recover(executor, flow, author).await?;
    }
    let mut replay = Replay::new(executor);
    let mut failure = None;
    for node in tree.children() {
        let step = if let Node::Step(prepared) = node { Some(prepared) } else { None };
        let is_request = step.is_some_and(|one| matches!(one.step.action(), Some(Action::Send { .. })));
        let vars = &replay.executor.vars;
        let unset = step.and_then(|one| vars.first_unknown(one.source.action.as_ref()?)).filter(|_| !has_passed);
        if let (Some(step), Some(name)) = (step, unset) {
            let log = &replay.executor.env.log;
            log.start_step(&step.sentence);
            log.end_step(StepStatus::Skipped, &format!("the flow ended before {{{{{name}}}}} had a value"));
            // The steps after one that picks what to delete must not run without it.
            if !is_request {
                return Ok(failure);
            }
        } else if (failure.is_none() || is_request)
            && let Break(reason) = replay.run(node).await?
        {
            failure.get_or_insert(reason);
        }
    }
    replay.executor.check_after_last_step(None).await?;
    Ok(failure.or(replay.late_failure()))
}

/// Gets the tab out of what a failure may have left it in: a native dialog, or a page that could not be loaded.
async fn recover(executor: &mut Executor, flow: &Flow, author: Author) -> Result<(), RunError> {
    let page = executor.reader.status().await?;
    if page.dialog.is_some() {
        executor.env.ports.tab.perform(&InputCommand::AnswerDialog { answer: DialogAnswer::default() }).await?;
    }
    // A write that is still under way must not land after its clean-up.
    executor.wait_for_open_actions().await?;
    executor.actions.clear();
    executor.actions.late_failure = None;
    if let Some(url) = flow.url.as_ref().filter(|_| page.load_error.is_some() || page.out_of_reach.is_some()) {
        // If it cannot be opened, the first step says so.
        let _ = executor.open(url, author).await?;
    }
    Ok(())
}
