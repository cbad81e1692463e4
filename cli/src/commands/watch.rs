//! `surefoot run --watch`: runs a flow again when it, or a file that it uses, has changed.

use std::time::Duration;

use surefoot::flow::data::Row;
use surefoot::page::UserFile;
use surefoot::run::Job;

use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::output::{print_error, print_note};
use crate::suite::task::Task;

const POLL: Duration = Duration::from_millis(400);

/// All that a task has read from files.
type Contents = (Job, Vec<Row>, Vec<UserFile>);

fn contents(task: &Task) -> Contents {
    (task.job.clone(), task.rows.clone(), task.options.files.clone())
}

/// It compares what is loaded, and not the files' times, so includes count and a save that changes nothing does not.
pub async fn watch(
    load: impl Fn() -> Result<Vec<Task>, Failure>,
    run: impl AsyncFn(Vec<Task>) -> Result<u8, Failure>,
) -> Result<u8, Failure> {
    let interrupt = Interrupt::listen();
    let (mut done, mut seen, mut shown) = (vec![], None, None);
    while interrupt.exit_status().is_none() {
        let loaded = load();
        let now = loaded.as_ref().map(|tasks| tasks.iter().map(contents).collect::<Vec<_>>()).map_err(Failure::clone);
        // An editor may be half way through saving, so the files must read the same twice.
        if seen.replace(now.clone()).as_ref() == Some(&now) && shown.replace(now.clone()).as_ref() != Some(&now) {
            let outcome = match loaded {
                Ok(mut tasks) => {
                    tasks.retain(|task| !done.contains(&contents(task)));
                    done = now.unwrap_or_default();
                    if tasks.is_empty() { Ok(0) } else { run(tasks).await }
                }
                Err(failure) => Err(failure),
            };
            outcome.err().inspect(|failure| print_error(&failure.to_string()));
            print_note("Waiting for a flow to be saved. Ctrl-C ends this.");
        }
        interrupt.unless_received(tokio::time::sleep(POLL)).await;
    }
    Ok(interrupt.exit_status().unwrap_or_default())
}
