//! `surefoot import`: converts another tool's recording to flows.

use std::io::Read;
use std::path::PathBuf;

use surefoot::flow::{self, Imported};

use crate::failure::Failure;
use crate::output::claim::{Kind, apart, claim};
use crate::output::{count, print, remark, write};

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
const MOST_READ: u64 = 16 << 20;

pub fn import(args: &ImportArgs) -> Result<u8, Failure> {
    let mut bytes = vec![];
    let read = std::fs::File::open(&args.file).and_then(|file| file.take(MOST_READ).read_to_end(&mut bytes));
    read.map_err(|error| Failure::unreadable(&args.file, error))?;
    let flows = flow::import(&args.file.to_string_lossy(), &bytes).map_err(Failure::Usage)?;
    let Some(paths) = destinations(args.out.as_ref(), &flows, args.force)? else {
        flows.iter().for_each(|flow| print(&flow.text));
        flows.iter().for_each(tell_left_out);
        return Ok(0);
    };
    for (flow, path) in flows.iter().zip(paths) {
        write(&path, &flow.text)?;
        remark(&format!("Wrote {}: {}", path.display(), count(flow.steps, "step")));
        tell_left_out(flow);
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
    apart(paths.iter().map(PathBuf::as_path))?;
    paths.iter().try_for_each(|path| claim(path, Kind::Flow, force))?;
    Ok(Some(paths))
}

fn tell_left_out(flow: &Imported) {
    flow.left_out.iter().for_each(|what| remark(&format!("  left out: {what}")));
}
