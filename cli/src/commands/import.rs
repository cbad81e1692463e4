//! `surefoot import`: converts another tool's recording to flows.

use std::io::Read;
use std::path::PathBuf;

use surefoot::flow::{self, Imported};

use crate::failure::Failure;
use crate::output::overwrite::{FileKind, check_distinct, check_writable};
use crate::output::{count, print, print_note, write};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A recording (.json) or a project (.side)
    pub file: PathBuf,
    /// The flow file to write, or a folder if there are several [default: standard output]
    #[arg(long, short, value_name = "FLOW_OR_FOLDER")]
    pub out: Option<PathBuf>,
    /// Write over flows that are there already
    #[arg(long)]
    pub force: bool,
}

/// More than `flow::import` accepts, so that it gives the error for a file that is too large.
const MAX_READ_BYTES: u64 = 16 << 20;

pub fn import(args: &ImportArgs) -> Result<u8, Failure> {
    let mut bytes = vec![];
    let read = std::fs::File::open(&args.file).and_then(|file| file.take(MAX_READ_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| Failure::unreadable(&args.file, error))?;
    let flows = flow::import(&args.file.to_string_lossy(), &bytes).map_err(Failure::Usage)?;
    let Some(paths) = destinations(args.out.as_ref(), &flows, args.force)? else {
        flows.iter().for_each(|flow| print(&flow.text));
        flows.iter().for_each(print_left_out);
        return Ok(0);
    };
    for (flow, path) in flows.iter().zip(paths) {
        write(&path, &flow.text)?;
        print_note(&format!("Wrote {}: {}", path.display(), count(flow.steps, "step")));
        print_left_out(flow);
    }
    Ok(0)
}

/// The path for each flow. None means that the only flow goes to standard output.
fn destinations(out: Option<&PathBuf>, flows: &[Imported], force: bool) -> Result<Option<Vec<PathBuf>>, Failure> {
    let is_flow = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
    let paths: Vec<PathBuf> = match (out, flows.len()) {
        (None, 1) => return Ok(None),
        (Some(file), 1) if is_flow(file) => vec![file.clone()],
        (Some(file), several) if is_flow(file) => {
            return Err(Failure::Usage(format!("there are {several} flows, so --out must be a folder")));
        }
        (folder, _) => flows.iter().map(|flow| folder.cloned().unwrap_or_default().join(&flow.file_name)).collect(),
    };
    check_distinct(paths.iter().map(PathBuf::as_path))?;
    paths.iter().try_for_each(|path| check_writable(path, FileKind::Flow, force))?;
    Ok(Some(paths))
}

fn print_left_out(flow: &Imported) {
    flow.left_out.iter().for_each(|what| print_note(&format!("  left out: {what}")));
}
