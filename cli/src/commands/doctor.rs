//! `surefoot doctor`: tests each thing that a run depends on, and says how to fix what fails.

use clap::Args;
use serde::Serialize;
use surefoot::log::{Event, RunStatus};
use surefoot::ports::TabSettings;
use surefoot::remote::{Command, Message};
use surefoot::run::Job;
use surefoot::step::Options;

use crate::browser::extension::ExtensionSource;
use crate::browser::{self, LaunchOptions};
use crate::channel::{BrowserError, Channel};
use crate::failure::Failure;
use crate::output;
use crate::settings::{Settings, environment};

#[derive(Args)]
pub struct DoctorArgs {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    /// False only if it is broken, not if it is merely not set up.
    ok: bool,
    text: String,
}

pub async fn doctor(DoctorArgs { json, settings }: DoctorArgs) -> Result<u8, Failure> {
    let settings = settings.with_file()?;
    let (launch, tab) = (settings.launch_options()?.swap_remove(0), settings.tab()?);
    let model = settings.model(&environment)?;

    let (browser, mut channel) = match start(&launch).await {
        Ok((channel, name)) => (Ok(name), Some(channel)),
        Err(BrowserError(cause)) => (Err(cause), None),
    };
    let extension = match &mut channel {
        Some(channel) => extension(&mut **channel, &launch, tab).await.map_err(|BrowserError(cause)| cause),
        None => Err("not tried, for want of a browser".into()),
    };
    let provider = match (model.as_ref().map(|model| model.check()), &mut channel) {
        (None, _) => Ok("none. Plain steps need none; for objectives set ANTHROPIC_API_KEY or OPENAI_API_KEY".into()),
        (Some(Err(problem)), _) => Err(problem),
        (_, None) => Err("not tried, since the extension is what calls it".into()),
        (_, Some(channel)) => {
            let options = Options { model, ..Options::default() };
            try_job(&mut **channel, Job::TestModel, options, TabSettings::default())
                .await
                .map_err(|BrowserError(cause)| cause)
        }
    };
    if let Some(channel) = channel {
        channel.close().await;
    }

    let findings =
        [("browser", browser), ("extension", extension), ("provider", provider), ("connection", connection())];
    let findings = findings.map(|(check, result)| Finding {
        check,
        ok: result.is_ok(),
        text: result.unwrap_or_else(|problem| problem),
    });
    let ok = findings.iter().all(|finding| finding.ok);
    if json {
        output::print(&output::results::json(&serde_json::json!({ "ok": ok, "checks": findings })));
    } else {
        for Finding { check, ok, text } in &findings {
            output::print(&format!("{:6}  {check:10}  {}", if *ok { "ok" } else { "FAILED" }, output::one_line(text)));
        }
    }
    Ok(if ok { 0 } else { 3 })
}

/// Also says which browser that is.
async fn start(launch: &LaunchOptions) -> Result<(Box<dyn Channel>, String), BrowserError> {
    match &launch.remote {
        Some(server) => Ok((browser::open(launch).await?, format!("on {}", server.origin().ascii_serialization()))),
        None => browser::open_local(launch).await.map(|(channel, program)| (channel, program.display().to_string())),
    }
}

async fn extension(
    channel: &mut dyn Channel,
    launch: &LaunchOptions,
    tab: TabSettings,
) -> Result<String, BrowserError> {
    let tab = TabSettings { tab: Some(channel.fresh_tab(false).await?), ..tab };
    let job = Job::Check { expectation: r#"url contains "about:blank""#.into() };
    try_job(channel, job, Options::default(), tab).await?;
    Ok(format!("{} loads, and takes hold of a tab", ExtensionSource::find(launch.browser)?))
}

async fn try_job(
    channel: &mut dyn Channel,
    job: Job,
    options: Options,
    tab: TabSettings,
) -> Result<String, BrowserError> {
    channel.send(&Command::Start { job: Box::new(job), options: Box::new(options), tab }).await?;
    loop {
        match channel.receive().await? {
            Message::Refused { reason } => return Err(BrowserError(reason)),
            Message::Logged { entry } => match entry.event {
                Event::RunEnded { ending } if ending.status == RunStatus::Passed => return Ok(ending.summary),
                Event::RunEnded { ending } => return Err(BrowserError(ending.summary)),
                _ => {}
            },
        }
    }
}

#[cfg(unix)]
fn connection() -> Result<String, String> {
    use crate::session::{SHARED_SESSION, connect, running};
    let browsers = connect::connected()?.join(", ");
    Ok(match (running().iter().any(|name| name == SHARED_SESSION), browsers.is_empty()) {
        (true, _) => format!("a tab is shared; use --session {SHARED_SESSION}"),
        (false, true) => {
            "not set up. To drive your own browser, run `surefoot extension` and `surefoot connect`".into()
        }
        (false, false) => format!("set up for {browsers}. No tab is shared; choose \"Share this tab\" in the panel"),
    })
}

#[cfg(not(unix))]
fn connection() -> Result<String, String> {
    Ok("sessions and the connection to your own browser need Linux or macOS".into())
}
