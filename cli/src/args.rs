//! The list of subcommands. Each one's arguments are declared beside its code.

use clap::{Parser, Subcommand};

use crate::browser::cleanup;
use crate::commands::{check, doctor, extension, import, init, merge, objective, prove, run};

const EXAMPLES: &str = "\
Examples:
  surefoot do \"Find the price of the blue kettle\" --url shop.example --save kettle.yaml
  surefoot run kettle.yaml
  surefoot open example.com && surefoot act 'click \"Learn more\"' && surefoot close
  surefoot run flows/ --base-url http://localhost:8080 --jobs 4 --junit junit.xml --report report/

Exit status:
  0 passed   1 failed   2 bad usage or a bad flow   3 could not run (browser, provider, key)";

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
    #[command(after_help = objective::EXAMPLES)]
    Do(objective::DoArgs),
    /// Replay flows; plain ones need no model
    #[command(after_help = run::EXAMPLES)]
    Run(run::RunArgs),
    /// Find out whether flows would fail if their writes went wrong
    #[command(after_help = prove::EXAMPLES)]
    Prove(run::RunArgs),
    /// Write a first flow, the settings file and a CI workflow
    Init(init::InitArgs),
    /// Find the mistakes in flows, without a browser
    Check(check::CheckArgs),
    /// Turn a Chrome DevTools recording or a Selenium IDE project into flows
    Import(import::ImportArgs),
    /// Join the results of several shards into one
    Merge(merge::MergeArgs),
    /// Print the JSON Schema of flow files, for editors
    Schema,
    #[cfg(unix)]
    #[command(flatten)]
    Session(crate::session::commands::SessionCommand),
    /// Serve a session's operations to an MCP client, on standard input and output
    #[cfg(unix)]
    Mcp(crate::session::mcp::McpArgs),
    /// Let sessions drive a tab that you share from your own browser
    #[cfg(unix)]
    Connect(crate::session::connect::ConnectArgs),
    #[cfg(unix)]
    #[command(name = crate::session::native::COMMAND, hide = true)]
    NativeHost,
    /// Write out the extension, to load into your own browser
    Extension(extension::ExtensionArgs),
    /// Check the browser, the extension, the provider and the connection
    Doctor(doctor::DoctorArgs),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(name = cleanup::COMMAND, hide = true)]
    Cleanup,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_declared_consistently() {
        super::Cli::command().debug_assert();
    }
}
