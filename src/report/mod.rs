//! Views of a finished run, for people and for CI.

use crate::run::Record;

/// One self-contained page for these runs.
pub fn html(_runs: &[Record]) -> String {
    todo!("flows")
}
