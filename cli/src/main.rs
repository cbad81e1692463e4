//! The `surefoot` program: a remote control for the core inside the extension.
//!
//! The modules are listed in import order: each may use only those above it. A test in the core checks that.

mod failure;
mod interrupt;
mod channel;
mod browser;
mod settings;
mod output;
mod suite;
#[cfg(unix)]
mod session;
mod commands;
mod args;
#[cfg(test)]
mod manual;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Cli, Command};
use failure::Failure;
use output::result_files::OutputArgs;

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outputs = match &command {
        Command::Do(args) => args.outputs.clone(),
        Command::Run(args) | Command::Prove(args) => args.outputs.clone(),
        Command::Merge(args) => commands::merge::outputs_except_inputs(args),
        _ => OutputArgs::default(),
    };
    ExitCode::from(run_command(command).unwrap_or_else(|failure| {
        output::print_error(&failure.to_string());
        let not_run = output::results::Results::not_run(&failure);
        outputs.overwrite_stale(&not_run);
        if outputs.json {
            output::print(&not_run.json());
        }
        failure.exit_status()
    }))
}

/// Runs the subcommand and returns the exit status.
fn run_command(command: Command) -> Result<u8, Failure> {
    match command {
        Command::Do(args) => block_on(commands::objective::run(args)),
        Command::Run(args) => block_on(commands::run::run(args)),
        Command::Prove(args) => block_on(commands::prove::prove(args)),
        Command::Check(args) => commands::check::check(args),
        Command::Init(args) => commands::init::init(args),
        Command::Import(args) => commands::import::import(&args),
        Command::Merge(args) => commands::merge::merge(&args),
        Command::Schema => {
            output::print(surefoot::flow::SCHEMA);
            Ok(0)
        }
        Command::Extension(args) => commands::extension::unpack(args),
        Command::Doctor(args) => block_on(commands::doctor::doctor(args)),
        #[cfg(unix)]
        Command::Session(command) => block_on(command.run_command()),
        #[cfg(unix)]
        Command::Mcp(args) => block_on(session::mcp::serve(args)),
        #[cfg(unix)]
        Command::Connect(args) => session::connect::connect(&args),
        #[cfg(unix)]
        Command::NativeHost => block_on(session::native::host()),
        Command::Completions { shell } => {
            let mut script = vec![];
            clap_complete::generate(shell, &mut Cli::command(), "surefoot", &mut script);
            output::print(&String::from_utf8_lossy(&script));
            Ok(0)
        }
        Command::Cleanup => {
            browser::cleanup::run();
            Ok(0)
        }
    }
}

fn block_on(command: impl Future<Output = Result<u8, Failure>>) -> Result<u8, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Failure::CouldNotRun(format!("cannot start: {error}")))?;
    let status = runtime.block_on(command);
    // Don't wait for a thread that is still blocked reading the answer to a question.
    runtime.shutdown_background();
    status
}
