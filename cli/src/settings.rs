//! Settings. Flags override the environment, which overrides `surefoot.toml`.

use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use serde::Deserialize;
use surefoot::guard::{Budget, Secret, binding, site};
use surefoot::llm::{ModelSettings, Preset, Provider, presets};
use surefoot::page::{Emulation, Frontend, Input, absolute, parse_locale, parse_timezone};
use surefoot::ports::TabSettings;
use surefoot::step::{Options, Polling};
use url::Url;

use crate::browser::{Browser, LaunchOptions};
use crate::failure::Failure;

const FILE: &str = "surefoot.toml";
const MAX_SECONDS: f64 = 86_400.0;

/// Looks up an environment variable. An empty one counts as not set.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    Page,
    Trusted,
}

/// One struct for the flags and the file, so that a setting has one name.
#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// anthropic, openai, gemini, ollama, openrouter, azure, lmstudio, llamacpp or none [default: whichever key is set]
    #[arg(long, env = "SUREFOOT_PROVIDER", value_name = "NAME", help_heading = "Model")]
    pub provider: Option<String>,
    /// The provider's base URL, up to and including /v1
    #[arg(long, env = "SUREFOOT_ENDPOINT", hide_env_values = true, value_name = "URL", help_heading = "Model")]
    pub endpoint: Option<String>,
    /// The model's id [default: the provider's]
    #[arg(long, env = "SUREFOOT_MODEL", value_name = "NAME", help_heading = "Model")]
    pub model: Option<String>,
    /// One more header for requests to the provider; may be repeated
    #[arg(long, env = "SUREFOOT_PROVIDER_HEADER", hide_env_values = true, value_delimiter = '\n')]
    #[arg(value_name = "NAME: VALUE", help_heading = "Model")]
    pub provider_header: Vec<String>,
    /// Take the page's state from the model alone, for canvas and remote-desktop pages
    #[arg(long, help_heading = "Model")]
    pub vision_only: bool,

    /// [default: chromium]
    #[arg(long, env = "SUREFOOT_BROWSER", ignore_case = true, help_heading = "Browser")]
    pub browser: Option<Browser>,
    /// The browser's program [default: looked for]
    #[arg(long, env = "SUREFOOT_BROWSER_PATH", value_name = "FILE", help_heading = "Browser")]
    pub browser_path: Option<PathBuf>,
    /// One more argument for the browser
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = "Browser")]
    pub browser_arg: Vec<String>,
    /// Show the browser's window
    #[arg(long, env = "SUREFOOT_HEADED", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "BOOL")]
    #[arg(help_heading = "Browser")]
    pub headed: Option<bool>,
    /// Content-script events, or the browser's own [default: trusted in Chromium, else page]
    #[arg(long, env = "SUREFOOT_INPUT", help_heading = "Browser")]
    pub input: Option<InputKind>,
    /// The size of the page, such as 390x844 [default: 1280x800]
    #[arg(long, env = "SUREFOOT_VIEWPORT", value_name = "WIDTHxHEIGHT", help_heading = "Browser")]
    pub viewport: Option<String>,
    /// light or dark [default: the browser's]
    #[arg(long, env = "SUREFOOT_COLOR_SCHEME", value_name = "NAME", help_heading = "Browser")]
    pub color_scheme: Option<String>,
    /// The page's language, such as de-DE [default: the browser's]
    #[arg(long, env = "SUREFOOT_LOCALE", value_name = "TAG", help_heading = "Browser")]
    pub locale: Option<String>,
    /// The page's time zone, such as Europe/Oslo [default: the machine's]
    #[arg(long, env = "SUREFOOT_TIMEZONE", value_name = "NAME", help_heading = "Browser")]
    pub timezone: Option<String>,
    /// Keep cookies and storage in this folder between runs [default: a fresh profile]
    #[arg(long, env = "SUREFOOT_PROFILE", value_name = "DIR", help_heading = "Browser")]
    pub profile: Option<PathBuf>,
    /// Use a browser on this WebDriver server, such as a Selenium Grid; may be repeated
    #[arg(long, env = "SUREFOOT_REMOTE", hide_env_values = true, value_delimiter = ',', value_name = "URL")]
    #[arg(help_heading = "Browser")]
    pub remote: Vec<String>,

    /// A value for {{NAME}}
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Values")]
    pub var: Vec<String>,
    /// A value for {{NAME}} from that environment variable, never shown, and typed only on the start site or HOST
    #[arg(long, value_name = "NAME[@HOST]", help_heading = "Values")]
    pub secret: Vec<String>,

    /// Keep to this host and its subdomains; may be repeated
    #[arg(long, env = "SUREFOOT_ALLOW", value_delimiter = ',', value_name = "HOST", help_heading = "Limits")]
    pub allow: Vec<String>,
    /// Approve risky actions that the model chooses
    #[arg(long, help_heading = "Limits")]
    #[serde(skip)]
    pub yes: bool,
    /// Refuse every request that could change something, before it leaves the browser
    #[arg(long, help_heading = "Limits")]
    pub read_only: bool,
    /// With --read-only, let through writes to addresses that contain this; may be repeated
    #[arg(long, value_name = "PART", help_heading = "Limits")]
    pub allow_write: Vec<String>,
    /// For an attempt at a step, where the flow sets none [default: 10]
    #[arg(long, env = "SUREFOOT_TIMEOUT", value_name = "SECONDS", help_heading = "Limits")]
    pub timeout: Option<f64>,
    /// The most steps that the model may take [default: 200]
    #[arg(long, env = "SUREFOOT_MAX_STEPS", value_name = "N", help_heading = "Limits")]
    pub max_steps: Option<std::num::NonZeroU32>,
    /// The most time that the model may take [default: 900]
    #[arg(long, env = "SUREFOOT_MAX_TIME", value_name = "SECONDS", help_heading = "Limits")]
    pub max_time: Option<f64>,
    /// The most tokens that a run may use [default: 500000]
    #[arg(long, env = "SUREFOOT_MAX_TOKENS", value_name = "N", help_heading = "Limits")]
    pub max_tokens: Option<std::num::NonZeroU64>,

    /// The settings file [default: the nearest surefoot.toml]
    #[arg(long, env = "SUREFOOT_CONFIG", value_name = "FILE")]
    #[serde(skip)]
    pub config: Option<PathBuf>,
    /// The version of the file's format.
    #[arg(skip)]
    pub version: Option<u32>,
    /// In the file only. `run` has flags of its own for these.
    #[arg(skip)]
    pub base_url: Option<String>,
    #[arg(skip)]
    pub jobs: Option<std::num::NonZeroUsize>,
}

impl Settings {
    /// Fills in from the settings file whatever the flags and the environment left open.
    pub fn with_file(self) -> Result<Self, Failure> {
        let Some(path) = self.config.clone().or_else(nearest_file) else { return Ok(self) };
        let text = std::fs::read_to_string(&path).map_err(|error| Failure::unreadable(&path, error))?;
        Ok(self.with_fallback(Settings::parse(&text, &path)?))
    }

    fn parse(text: &str, path: &Path) -> Result<Self, Failure> {
        // Don't use the parser's full report: it quotes the line, which could contain a key.
        let mut file: Settings = toml::from_str(text).map_err(|error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            Failure::Usage(format!("{}:{}: {}", path.display(), before.matches('\n').count() + 1, error.message()))
        })?;
        if let Some(version @ (0 | 2..)) = file.version {
            return usage(format!("{} is of version {version}, and this surefoot reads version 1", path.display()));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        file.profile = file.profile.map(|profile| folder.join(profile));
        // A bare name is looked for on the PATH.
        file.browser_path = file.browser_path.map(|p| if p.components().count() > 1 { folder.join(p) } else { p });
        Ok(file)
    }

    fn with_fallback(self, mut file: Settings) -> Settings {
        // The file's settings for one provider or browser must not be applied to a different one.
        if self.provider.is_some() && file.provider.is_some() && self.provider != file.provider {
            (file.endpoint, file.model, file.provider_header) = (None, None, vec![]);
        }
        if self.browser.is_some_and(|browser| browser != file.browser.unwrap_or_default()) {
            (file.browser_path, file.browser_arg, file.input, file.profile) = (None, vec![], None, None);
        }
        let either = |first: Vec<String>, second| if first.is_empty() { second } else { first };
        Settings {
            provider: self.provider.or(file.provider),
            endpoint: self.endpoint.or(file.endpoint),
            model: self.model.or(file.model),
            provider_header: either(self.provider_header, file.provider_header),
            vision_only: self.vision_only || file.vision_only,
            browser: self.browser.or(file.browser),
            browser_path: self.browser_path.or(file.browser_path),
            browser_arg: [file.browser_arg, self.browser_arg].concat(),
            headed: self.headed.or(file.headed),
            input: self.input.or(file.input),
            viewport: self.viewport.or(file.viewport),
            color_scheme: self.color_scheme.or(file.color_scheme),
            locale: self.locale.or(file.locale),
            timezone: self.timezone.or(file.timezone),
            profile: self.profile.or(file.profile),
            remote: either(self.remote, file.remote),
            var: [file.var, self.var].concat(),
            secret: [file.secret, self.secret].concat(),
            allow: either(self.allow, file.allow),
            read_only: self.read_only || file.read_only,
            allow_write: either(self.allow_write, file.allow_write),
            timeout: self.timeout.or(file.timeout),
            max_steps: self.max_steps.or(file.max_steps),
            max_time: self.max_time.or(file.max_time),
            max_tokens: self.max_tokens.or(file.max_tokens),
            base_url: file.base_url,
            jobs: file.jobs,
            ..self
        }
    }

    /// The launch options for each `--remote` server, or else for a local browser.
    pub fn launch_options(&self) -> Result<Vec<LaunchOptions>, Failure> {
        let Emulation { locale, timezone, .. } = self.emulation()?;
        let here = LaunchOptions {
            locale,
            timezone,
            browser: self.browser.unwrap_or_default(),
            headed: self.headed.unwrap_or_default(),
            program: self.browser_path.clone(),
            arguments: self.browser_arg.clone(),
            profile: self.profile.clone(),
            remote: None,
        };
        if self.remote.is_empty() {
            return Ok(vec![here]);
        }
        if self.profile.is_some() {
            return usage("--profile is a folder on this machine, so it cannot go with --remote");
        }
        let on = |server: &String| match Url::parse(server) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => {
                Ok(LaunchOptions { remote: Some(url), ..here.clone() })
            }
            _ => usage("--remote takes the address of a WebDriver server, such as http://localhost:4444"),
        };
        self.remote.iter().map(on).collect()
    }

    pub fn base_url(&self, flag: Option<String>) -> Result<Option<String>, Failure> {
        flag.as_ref().or(self.base_url.as_ref()).map(|text| address("--base-url", text)).transpose()
    }

    pub fn tab(&self) -> Result<TabSettings, Failure> {
        let input = match (self.input, self.browser.unwrap_or_default()) {
            (Some(InputKind::Trusted), Browser::Firefox) => {
                return usage("--input trusted needs Chromium. Firefox takes --input page");
            }
            (Some(InputKind::Page), _) | (None, Browser::Firefox) => Input::Page,
            (_, Browser::Chromium) => Input::Trusted,
        };
        Ok(TabSettings { tab: None, input, allow: self.hosts()? })
    }

    pub fn options(&self, environment: Environment) -> Result<Options, Failure> {
        let model = self.model(environment)?;
        if self.vision_only && model.is_none() {
            return Err(needs_model("--vision-only"));
        }
        let defaults = Budget::default();
        let budget = Budget {
            steps: self.max_steps.map_or(defaults.steps, Into::into),
            millis: millis("--max-time", self.max_time)?.unwrap_or(defaults.millis),
            tokens: self.max_tokens.map_or(defaults.tokens, Into::into),
        };
        Ok(Options {
            model,
            vars: self.var.iter().map(|var| variable(var)).collect::<Result<_, _>>()?,
            secrets: self.secret.iter().map(|name| secret(name, environment)).collect::<Result<_, _>>()?,
            allow: self.hosts()?,
            yes: self.yes,
            read_only: self.read_only,
            allow_write: self.allowed_writes()?,
            vision_only: self.vision_only.then(Polling::default),
            emulation: self.emulation()?,
            budget,
            timeout: millis("--timeout", self.timeout)?,
            ..Options::default()
        })
    }

    pub fn emulation(&self) -> Result<Emulation, Failure> {
        Ok(Emulation {
            viewport: parsed("--viewport", &self.viewport, str::parse)?,
            color_scheme: parsed("--color-scheme", &self.color_scheme, str::parse)?,
            locale: parsed("--locale", &self.locale, parse_locale)?,
            timezone: parsed("--timezone", &self.timezone, parse_timezone)?,
        })
    }

    fn allowed_writes(&self) -> Result<Vec<String>, Failure> {
        if !self.read_only && !self.allow_write.is_empty() {
            return usage("--allow-write makes exceptions to --read-only, which is not set. Add --read-only");
        }
        // An unset shell variable gives an empty string, which would match every address.
        if self.allow_write.iter().any(|part| part.trim().is_empty()) {
            return usage("--allow-write takes a part of an address, such as /login, and this one is empty");
        }
        Ok(self.allow_write.iter().map(|part| part.trim().to_owned()).collect())
    }

    fn hosts(&self) -> Result<Vec<String>, Failure> {
        self.allow.iter().map(|text| host(text)).collect()
    }

    /// The configured model. It may be incomplete, such as lacking a key; `ModelSettings::check` finds that.
    pub fn model(&self, environment: Environment) -> Result<Option<ModelSettings>, Failure> {
        let own_key = |preset: &Preset| preset.key_variable.and_then(environment);
        let preset = match self.provider.as_deref().map(str::to_lowercase).as_deref() {
            Some("none") => return Ok(None),
            Some(id) => presets().iter().find(|preset| preset.id == id).ok_or_else(|| {
                let ids: Vec<&str> = presets().iter().map(|preset| preset.id).collect();
                Failure::Usage(format!("there is no provider \"{id}\". Choose {} or none", ids.join(", ")))
            })?,
            None => match presets().iter().find(|preset| own_key(preset).is_some()) {
                Some(preset) => preset,
                None if self.endpoint.is_none() && self.model.is_none() => return Ok(None),
                None => {
                    return usage("--endpoint and --model need --provider, since no key in the environment names one");
                }
            },
        };
        let workspace = environment("ANTHROPIC_WORKSPACE_ID").filter(|_| preset.provider == Provider::Anthropic);
        let workspace = workspace.map(|id| format!("anthropic-workspace-id: {id}"));
        Ok(Some(ModelSettings {
            headers: workspace.into_iter().chain(self.provider_header.clone()).collect(),
            frontend: Frontend::CommandLine,
            provider: preset.provider,
            endpoint: self.endpoint.clone(),
            model: self.model.clone(),
            key: environment("SUREFOOT_API_KEY").or_else(|| own_key(preset)).map(|key| key.trim().to_owned()),
        }))
    }
}

pub fn needs_model(what: &str) -> Failure {
    Failure::Usage(format!(
        "{what} needs a model. Set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY, or choose one with --provider"
    ))
}

fn usage<T>(message: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Usage(message.into()))
}

/// Searches parent folders only within the repository, because the file can name a program to run.
fn nearest_file() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let levels = here.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    here.ancestors().take(levels + 1).map(|folder| folder.join(FILE)).find(|file| file.is_file())
}

fn millis(flag: &str, seconds: Option<f64>) -> Result<Option<surefoot::Millis>, Failure> {
    match seconds {
        None => Ok(None),
        Some(seconds) if seconds > 0.0 && seconds <= MAX_SECONDS => Ok(Some((seconds * 1000.0).ceil() as u64)),
        Some(_) => usage(format!("{flag} takes a number of seconds above 0 and up to {MAX_SECONDS}")),
    }
}

fn parsed<T>(flag: &str, text: &Option<String>, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, Failure> {
    text.as_deref().map(parse).transpose().or_else(|problem| usage(format!("{flag}: {problem}")))
}

/// A JSON Schema that is given as it is, or as the path of its file.
pub fn schema_text(given: &str) -> Result<String, Failure> {
    let text = match given.trim_start().starts_with('{') {
        true => given.to_owned(),
        false => {
            let bytes = std::fs::read(given).map_err(|error| Failure::unreadable(Path::new(given), error))?;
            surefoot::flow::decode(&bytes).or_else(|line| usage(format!("{given}:{line}: this is not UTF-8 text")))?
        }
    };
    surefoot::llm::reply::schema(&text).map(|_| text).or_else(usage)
}

fn variable(text: &str) -> Result<(String, String), Failure> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => usage("--var takes NAME=VALUE"),
    }
}

fn secret(text: &str, environment: Environment) -> Result<Secret, Failure> {
    if text.contains('=') {
        return usage("--secret takes NAME or NAME@HOST. Put the value into the environment variable NAME");
    }
    let (name, site) = text.split_once('@').map_or((text, None), |(name, site)| (name, Some(site)));
    let Some(value) = environment(name) else {
        return usage(format!(
            "--secret {name} takes its value from the environment variable {name}, which is not set"
        ));
    };
    let bound = |site| binding::typed(site).map_or_else(|| host(site), Ok);
    Ok(Secret { name: name.into(), value, host: site.map(bound).transpose()? })
}

fn host(text: &str) -> Result<String, Failure> {
    site::typed_host(text).ok_or(Failure::Usage(format!("\"{text}\" is not a host, as example.com is")))
}

/// Turns an address as people type it, perhaps without a scheme, into a full URL.
pub fn address(flag: &str, text: &str) -> Result<String, Failure> {
    absolute(text, "").or_else(|_| usage(format!("{flag} takes an address, such as https://example.com")))
}

#[cfg(test)]
mod tests;
