//! The list of subcommands. Each one's arguments are declared beside its code.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::browser::sweeper;
use crate::settings::Settings;
use crate::suite::files::Shard;

const EXAMPLES: &str = "\
Examples:
  surefoot do \"Find the price of the blue kettle\" --url shop.example --save kettle.yaml
  surefoot run kettle.yaml
  surefoot open example.com && surefoot act 'click \"Learn more\"' && surefoot close
  surefoot run flows/ --base-url http://localhost:8080 --jobs 4 --junit junit.xml --report report/

Exit status:
  0 passed   1 failed   2 bad usage or a bad flow   3 could not run (browser, provider, key)";

const DO_EXAMPLES: &str = "\
Examples:
  surefoot do \"Which plan is the cheapest?\" --url example.com/pricing
  surefoot do \"Log in as ada with {{PASSWORD}}\" --url localhost:8080 --secret PASSWORD --save login.yaml
  surefoot do 'click \"Accept\"' --url example.com      (plain steps, one a line, need no model)";

const RUN_EXAMPLES: &str = "\
Examples:
  surefoot run login.yaml --var user=ada --secret PASSWORD --headed
  surefoot run flows/ --jobs 4 --junit junit.xml --report report/
  surefoot run flows/ --shard 1/3 --remote http://grid:4444 --jobs 8 --report shard-1/
  surefoot run login.yaml --heal --apply";

/// Drives a browser, looking before each step and checking after it.
#[derive(Parser)]
#[command(name = "surefoot", version, after_help = EXAMPLES, max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Pursue an objective, verifying every step
    #[command(after_help = DO_EXAMPLES)]
    Do(Do),
    /// Replay flows; plain ones need no model
    #[command(after_help = RUN_EXAMPLES)]
    Run(Run),
    /// Find the mistakes in flows, without a browser
    Check(Check),
    /// Turn a Chrome DevTools recording or a Selenium IDE project into flows
    Import(Import),
    /// Join the results of several shards into one
    Merge(Merge),
    /// Print the JSON Schema of flow files, for editors
    Schema,
    #[cfg(unix)]
    #[command(flatten)]
    Session(crate::session::commands::SessionCommand),
    /// Serve a session's operations to an MCP client, on standard input and output
    #[cfg(unix)]
    Mcp(crate::session::mcp::Mcp),
    /// Let sessions drive a tab that you share from your own browser
    #[cfg(unix)]
    Connect(crate::session::connect::Connect),
    #[cfg(unix)]
    #[command(name = crate::session::native::COMMAND, hide = true)]
    NativeHost,
    /// Write out the extension, to load into your own browser
    Extension(crate::commands::extension::Unpack),
    /// Check the browser, the extension, the provider and the connection
    Doctor(crate::commands::doctor::Doctor),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(name = sweeper::COMMAND, hide = true)]
    Sweep,
}

#[derive(Args)]
pub struct Do {
    /// What to achieve, in your own words, or plain steps one a line
    pub objective: String,
    /// The page to start on
    #[arg(long)]
    pub url: String,
    /// Keep the verified steps as a flow file
    #[arg(long, value_name = "FLOW")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub outputs: Outputs,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Run {
    /// Flow files, or folders to search for them
    #[arg(required = true, value_name = "FLOW_OR_FOLDER")]
    pub flows: Vec<PathBuf>,
    /// Run against this site instead of each flow's own
    #[arg(long, env = "SUREFOOT_BASE_URL", hide_env_values = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// How many browsers to run at once [default: 1, or one for each --remote]
    #[arg(long, short, env = "SUREFOOT_JOBS", value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run only the Ith of N parts of the flows
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Have the model find targets that are lost, and print the change to the flow
    #[arg(long)]
    pub heal: bool,
    /// Write that change into the flow's file, if the flow then passed
    #[arg(long, requires = "heal")]
    pub apply: bool,
    #[command(flatten)]
    pub outputs: Outputs,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Check {
    /// Flow files, or folders to search for them
    #[arg(required = true, value_name = "FLOW_OR_FOLDER")]
    pub flows: Vec<PathBuf>,
    /// The site that the flows will run against
    #[arg(long, env = "SUREFOOT_BASE_URL", hide_env_values = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Import {
    /// A recording (.json) or a project (.side)
    pub file: PathBuf,
    /// The flow file to write, or a folder if there are several [default: standard output]
    #[arg(long, short, value_name = "FLOW_OR_FOLDER")]
    pub out: Option<PathBuf>,
    /// Write over flows that are there already
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Merge {
    /// Each shard's --json output, or its --report folder, which has the screenshots too
    #[arg(required = true, value_name = "JSON_OR_REPORT")]
    pub results: Vec<PathBuf>,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args, Clone, Default)]
pub struct Outputs {
    /// Write an HTML report, with screenshots, into this folder
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    pub report: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub junit: Option<PathBuf>,
    /// Print one JSON document on standard output, and progress on standard error
    #[arg(long, help_heading = "Results")]
    pub json: bool,
    /// Write over a flow, or a file that surefoot did not write
    #[arg(long, help_heading = "Results")]
    pub force: bool,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_grammar_is_consistent() {
        super::Cli::command().debug_assert();
    }
}
