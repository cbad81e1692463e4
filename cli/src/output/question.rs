//! Asks a run's questions at the terminal.

use surefoot::log::{Answer, Question, QuestionKind};
use tokio::task::JoinHandle;

use super::escape;

pub fn ask(question: &Question) -> JoinHandle<Answer> {
    let choices = match question.about {
        QuestionKind::ModelQuestion => "Your answer:",
        QuestionKind::RiskyAction | QuestionKind::NewSite => "[y]es, [a]ll such in this run, or [N]o:",
        QuestionKind::NextAction | QuestionKind::Repeat | QuestionKind::Secret | QuestionKind::Budget => {
            "[y]es or [N]o:"
        }
    };
    // Discard input that was typed before the question, so that it cannot answer it.
    // SAFETY: takes no pointers.
    #[cfg(unix)]
    unsafe {
        libc::tcflush(libc::STDIN_FILENO, libc::TCIFLUSH)
    };
    let _ = console::Term::stderr()
        .write_str(&format!("  ? {}\n    {choices} ", escape(&question.text).replace('\n', "\n    ")));
    let about = question.about;
    tokio::task::spawn_blocking(move || {
        parse_answer(about, &std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default())
    })
}

/// Anything but a clear yes is a no.
fn parse_answer(about: QuestionKind, line: &str) -> Answer {
    match (about, line.trim().to_lowercase().as_str()) {
        (_, "") => Answer::No,
        (QuestionKind::ModelQuestion, _) => Answer::Text { text: line.trim().into() },
        (_, "y" | "yes") => Answer::Once,
        (QuestionKind::RiskyAction | QuestionKind::NewSite, "a" | "all") => Answer::ForThisRun,
        _ => Answer::No,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_yes_approves() {
        assert_eq!(parse_answer(QuestionKind::RiskyAction, " Yes"), Answer::Once);
        assert_eq!(parse_answer(QuestionKind::RiskyAction, "a"), Answer::ForThisRun);
        for line in ["", "yes but no", "a", "ok"] {
            assert_eq!(parse_answer(QuestionKind::Repeat, line), Answer::No);
        }
    }

    #[test]
    fn the_models_question_takes_any_text() {
        assert_eq!(parse_answer(QuestionKind::ModelQuestion, "Yes "), Answer::Text { text: "Yes".into() });
    }
}
