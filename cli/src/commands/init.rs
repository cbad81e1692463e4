//! `surefoot init`: writes the files that a first suite needs. It never writes over one.

use std::path::Path;

use surefoot::flow::{self, Flow, FlowStep};

use crate::failure::Failure;
use crate::output::{escape, prepare_path, print, write};
use crate::settings::address;

const WORKFLOW: &str = include_str!("init.yml");

#[derive(clap::Args)]
pub struct InitArgs {
    /// The address of the site to test
    #[arg(required_unless_present = "url")]
    pub address: Option<String>,
    #[arg(long, hide = true, conflicts_with = "address")]
    pub url: Option<String>,
}

pub fn init(args: InitArgs) -> Result<u8, Failure> {
    let url = address("init", &args.address.or(args.url).unwrap_or_default())?;
    let site = url::Url::parse(&url).ok().filter(|site| site.scheme().starts_with("http") && site.password().is_none());
    let site = site.ok_or(Failure::Usage(
        "init takes a web address with no password in it, such as http://localhost:3000".into(),
    ))?;
    let step = FlowStep { expect: vec!["state is ready".into(), "no console errors".into()], ..FlowStep::default() };
    let first = flow::write(
        &Flow { name: "The first page loads".into(), url: Some(url), ..Flow::default() }.with_steps([step]),
    );
    let more = "  # Go on in plain steps, such as:\n  # - do: click \"Sign in\"\n  #   expect: text \"Password\"\n";
    let origin = toml::Value::from(site.origin().ascii_serialization());
    let files = [
        ("flows/first.yaml", format!("# yaml-language-server: $schema=flow.schema.json\n{first}{more}")),
        ("flows/flow.schema.json", flow::SCHEMA.to_owned()),
        (
            "surefoot.toml",
            format!(
                "version = 1\n\n# Flows run against this site, unless --base-url names another.\nbase-url = {origin}\n"
            ),
        ),
        (".github/workflows/surefoot.yml", WORKFLOW.to_owned()),
    ];
    files
        .iter()
        .filter(|(path, _)| !Path::new(path).exists())
        .try_for_each(|(path, _)| prepare_path(Path::new(path)))?;
    for (path, text) in files {
        let is_there = Path::new(path).exists();
        if !is_there {
            write(Path::new(path), text)?;
        }
        print(&escape(&if is_there {
            format!("Kept {path}, which is there already")
        } else {
            format!("Wrote {path}")
        }));
    }
    print("Next: surefoot run flows --watch --headed");
    Ok(0)
}
