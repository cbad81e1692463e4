//! The session subcommands: `open`, `observe`, `logs`, `act`, `verify`, `ask`, `save` and `close`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{Args, Subcommand};
use surefoot::api::Operation;
use surefoot::log::{Reply, ReplyStatus};

use super::client::{Caller, Client};
use super::daemon;
use crate::failure::Failure;
use crate::output;
use crate::output::overwrite::{FileKind, check_writable, with_signature};
use crate::settings::{Settings, schema_text};

pub const IDLE_SECONDS: u64 = 1800;

const ACT_EXAMPLES: &str = "\
Examples:
  surefoot act 'click [AB]'
  surefoot act 'type \"ada\" into \"Username\"'
  surefoot act 'press Enter'
  surefoot act 'type \"Oslo\" into \"City\"
                click \"Save\"'

Exit status: 0 if every step had its effect, 1 if not. Nothing is ever retried.";

#[derive(Subcommand)]
pub enum SessionCommand {
    /// Open a page in a session, starting its browser if need be, and observe it
    Open {
        url: String,
        /// End the session when nobody has used it for this long
        #[arg(long, default_value_t = IDLE_SECONDS as i64, value_name = "SECONDS", value_parser = 1..=604_800)]
        idle: i64,
        #[command(flatten)]
        args: ScreenshotArgs,
    },
    /// Tell what is in view, without touching the page
    Observe {
        /// Search the whole page for text and controls with these words
        #[arg(long, value_name = "WORDS", conflicts_with_all = ["page", "screenshot"])]
        find: Option<String>,
        /// Read this part of the page's whole text, from 1
        #[arg(long, value_name = "N", conflicts_with = "screenshot")]
        page: Option<u32>,
        #[command(flatten)]
        args: ScreenshotArgs,
    },
    /// List the page's console messages and failed requests
    Logs {
        /// Show this entry of the last list in full
        entry: Option<u32>,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Do one action, or several steps, one a line, and tell what changed
    #[command(after_help = ACT_EXAMPLES)]
    Act {
        sentence: String,
        #[command(flatten)]
        args: ScreenshotArgs,
    },
    /// Check an expectation, waiting for it until the timeout
    Verify {
        sentence: String,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Ask the vision model about the page
    Ask {
        question: String,
        /// Answer in JSON, to this JSON Schema
        #[arg(long, value_name = "JSON_OR_FILE")]
        schema: Option<String>,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Keep the session's verified steps as a flow file
    Save {
        flow: PathBuf,
        /// Write over a file that is there already
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// End a session and its browser
    Close {
        #[command(flatten)]
        session: SessionArgs,
    },
}

#[derive(Args)]
pub struct ScreenshotArgs {
    /// Also save the hinted screenshot, a JPEG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Let --screenshot write over a file that surefoot did not write
    #[arg(long, requires = "screenshot")]
    force: bool,
    #[command(flatten)]
    session: SessionArgs,
}

#[derive(Args)]
pub struct SessionArgs {
    /// The session's name. `browser` is the tab that the user shares from their own browser
    #[arg(long = "session", env = "SUREFOOT_SESSION", default_value = "default", value_name = "NAME")]
    name: String,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

impl SessionCommand {
    fn parts(&self) -> (&SessionArgs, Option<(&Path, bool)>) {
        use SessionCommand::*;
        match self {
            Open { args, .. } | Observe { args, .. } | Act { args, .. } => {
                (&args.session, args.screenshot.as_deref().map(|path| (path, args.force)))
            }
            Logs { session, .. }
            | Verify { session, .. }
            | Ask { session, .. }
            | Save { session, .. }
            | Close { session } => (session, None),
        }
    }

    /// Runs the subcommand, prints the reply and returns the exit status.
    pub async fn run_command(self) -> Result<u8, Failure> {
        let reply = match self.reply().await {
            Ok(Some(reply)) => reply,
            Ok(None) => return Ok(0),
            Err(failure) => failure.into(),
        };
        let is_error = matches!(reply.status, ReplyStatus::BadCall | ReplyStatus::CouldNotRun);
        if is_error {
            output::print_error(&reply.text);
        }
        if self.parts().0.json {
            output::print(&output::results::json(&reply.data));
        } else if !is_error {
            output::print(&output::escape(&reply.text));
        }
        Ok(match reply.status {
            ReplyStatus::Passed => 0,
            ReplyStatus::Failed => 1,
            ReplyStatus::BadCall => 2,
            ReplyStatus::CouldNotRun => 3,
        })
    }

    /// None if this process ran as the daemon instead.
    async fn reply(&self) -> Result<Option<Reply>, Failure> {
        let (session, screenshot) = self.parts();
        let client = Client::new(&session.name, session.settings.clone())?;
        let operation = match self {
            SessionCommand::Open { idle, .. } if daemon::is_daemon() => {
                return daemon::launch(client.settings(), Duration::from_secs(idle.unsigned_abs()), false)
                    .await
                    .map(|_| None);
            }
            SessionCommand::Open { url, .. } => Operation::Open { url: url.clone() },
            SessionCommand::Observe { find: Some(text), .. } => Operation::Find { text: text.clone() },
            SessionCommand::Observe { page: Some(page), .. } => Operation::Read { page: *page },
            SessionCommand::Observe { .. } => Operation::Observe,
            SessionCommand::Logs { entry, .. } => Operation::Logs { entry: *entry },
            SessionCommand::Act { sentence, .. } => Operation::Act { step: sentence.clone() },
            SessionCommand::Verify { sentence, .. } => Operation::Verify { expect: sentence.clone() },
            SessionCommand::Ask { question, schema, .. } => {
                Operation::Ask { question: question.clone(), schema: schema.as_deref().map(schema_text).transpose()? }
            }
            SessionCommand::Save { flow, force, .. } => return client.save(flow, *force).await.map(Some),
            SessionCommand::Close { .. } => return client.close().await.map(Some),
        };
        screenshot.map(|(path, force)| check_writable(path, FileKind::Screenshot, force)).transpose()?;
        let mut reply = client.call(operation, screenshot.is_some(), &Caller::default()).await?;
        if let (Some((path, _)), Some(image)) = (screenshot, reply.image.take())
            && let Err(failure) =
                output::write(path, with_signature(BASE64_STANDARD.decode(image.base64).unwrap_or_default()))
        {
            // Don't fail: the caller must still get the action's receipt.
            output::print_error(&failure.to_string());
        }
        Ok(Some(reply))
    }
}
