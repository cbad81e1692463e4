//! Decides what to do about a server's error: retry, drop optional fields, or tell the user what to fix.

use serde_json::Value;

use super::Provider;
use super::settings::Connection;
use super::wire::Dialect;
use crate::Millis;
use crate::page::{Frontend, words};
use crate::ports::HttpReply;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Rejection {
    /// The cause and the remedy, shown if no retry succeeds.
    pub message: String,
    pub next: Next,
}

#[derive(Debug, Default, PartialEq)]
pub(super) enum Next {
    #[default]
    GiveUp,
    /// Retry after the delay that the server asked for, if any.
    Retry(Option<Millis>),
    Simplify(Dialect),
}

/// An error, taken out of the various JSON envelopes that servers use.
struct ServerError {
    status: u16,
    detail: String,
    /// The wait that the body asks for.
    wait: Option<Millis>,
    /// The whole error in lower case, including codes and parameter names.
    lower_case: String,
}

impl ServerError {
    fn new(reply: &HttpReply) -> Self {
        let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        let body = body.get(0).unwrap_or(&body);
        let error = body.get("error").unwrap_or(body);
        let detail = [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str);
        let unwrapped = if reply.body.trim_start().starts_with('<') { "" } else { &reply.body };
        // OpenRouter sends errors with status 200, and the real status in the body.
        let inner = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        // Gemini sends no Retry-After header.
        let delay =
            error["details"].as_array().and_then(|details| details.iter().find_map(|one| one["retryDelay"].as_str()));
        let delay = delay.or_else(|| Some(detail?.split_once("retry in ")?.1)).and_then(|text| text.split_once('s'));
        ServerError {
            wait: delay
                .and_then(|(seconds, _)| seconds.parse::<f64>().ok())
                .map(|seconds| (seconds * 1000.0).ceil() as Millis),
            status: inner.filter(|_| reply.status == 200).unwrap_or(reply.status),
            detail: words::clip(detail.unwrap_or(unwrapped), 300),
            lower_case: if error.is_null() { unwrapped.to_lowercase() } else { error.to_string().to_lowercase() },
        }
    }

    fn mentions(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.lower_case.contains(part))
    }

    fn is_about_images(&self) -> bool {
        self.mentions(&["image", "vision", "multimodal", "multi-modal"])
            && self.mentions(&["support", "not a multi", "not enabled", "mmproj"])
    }

    fn is_about_the_model(&self) -> bool {
        let unknown = ["not found", "not_found", "not exist", "not a valid model", "invalid model", "unknown model"];
        self.mentions(&["deploymentnotfound"]) || self.mentions(&["model"]) && self.mentions(&unknown)
    }

    /// The dialect without the optional fields that the error names. None if it names none.
    fn simplified_dialect(&self, dialect: Dialect) -> Option<Dialect> {
        let schema = ["response_format", "schema", "output_config.format", "structured", "grammar", "parser"];
        let mut simpler = dialect;
        simpler.schema &= !self.mentions(&schema) && !self.mentions(&["requested parameters"]);
        simpler.effort &= !self.mentions(&["effort", "thinking", "think value"]);
        simpler.extras &= !self.mentions(&["store", "cache_control", "prompt_cache"]);
        simpler.legacy |= self.mentions(&["anthropic-version"]);
        simpler.legacy ^= self.mentions(&["max_completion_tokens"]);
        (simpler != dialect).then_some(simpler)
    }
}

pub(super) fn read(reply: &HttpReply, connection: &Connection, dialect: Dialect) -> Rejection {
    let server_error = ServerError::new(reply);
    let (server, model, status) = (connection.title(), &connection.model, server_error.status);
    let detail = match server_error.detail.as_str() {
        "" => format!("HTTP {status}"),
        detail => format!("HTTP {status}: {detail}"),
    };
    let header = |name: &str| reply.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim());
    let wait = |name, unit: f64| header(name)?.parse::<f64>().ok().map(|count| (count * unit) as Millis);
    let retry = || Next::Retry(wait("retry-after-ms", 1.0).or(wait("retry-after", 1000.0)).or(server_error.wait));
    let is_local_refusal =
        connection.provider == Provider::Ollama || connection.is_local() && server_error.detail.is_empty();
    let out_of_credit = ["insufficient_quota", "spend_limit", "credit balance", "credit_balance", "usage limits"];
    let overflow = ["context size", "context length", "context_length", "context window", "prompt is too long"];

    let (message, next) = match status {
        401 if server_error.mentions(&["cors"]) => (
            format!(
                "{server} refuses calls from browsers for this organization ({detail}). Use another organization's key"
            ),
            Next::GiveUp,
        ),
        400 | 401 if server_error.mentions(&["anthropic-workspace-id"]) => {
            let remedy = connection.frontend.pick(
                "Set it in ANTHROPIC_WORKSPACE_ID",
                "Add `anthropic-workspace-id: ID` under Extra headers in Settings",
                "Give it as anthropic-workspace-id in the model's headers",
            );
            (format!("{server} needs the id of a workspace that this key may use ({detail}). {remedy}"), Next::GiveUp)
        }
        407 => (
            format!("a proxy wants a sign-in ({detail}). Put its user name and password into HTTPS_PROXY"),
            Next::GiveUp,
        ),
        // The server's message is left out, because it may quote part of the key.
        _ if status == 401 || status == 400 && server_error.mentions(&["api key", "api_key_invalid"]) => {
            let cause = if connection.key.is_some() { "rejected the API key" } else { "wants an API key" };
            (format!("{server} {cause} (HTTP {status}). {}", connection.key_remedy()), Next::GiveUp)
        }
        _ if status == 402 || server_error.mentions(&out_of_credit) => (
            format!("the quota or credit at {server} is used up ({detail}). Add credit or raise the spending limit"),
            Next::GiveUp,
        ),
        403 if is_local_refusal => {
            let remedy = match connection.frontend {
                Frontend::Library => "If it is Ollama, restart it with this page's origin in OLLAMA_ORIGINS",
                _ => "If it is Ollama, reach it as localhost, or check OLLAMA_HOST and OLLAMA_ORIGINS",
            };
            (format!("{server} refuses this caller ({detail}). {remedy}"), Next::GiveUp)
        }
        403 => (format!("{server} forbids this request ({detail}). Check that the key may use {model}"), Next::GiveUp),
        0 | 300..400 => (
            format!(
                "{server} answered with a redirect, which the key must not follow. Set the endpoint to the final address"
            ),
            Next::GiveUp,
        ),
        400 if server_error.mentions(&["header"]) && server_error.mentions(&["missing", "required"]) => {
            let remedy = connection.frontend.pick(
                "Give it with --provider-header",
                "Enter it under Extra headers in Settings",
                "Give it in the model's `headers`",
            );
            (format!("{server} needs another header ({detail}). {remedy}"), Next::GiveUp)
        }
        _ if server_error.is_about_images() => {
            (format!("the model {model} does not take images ({detail}). Choose a vision model"), Next::GiveUp)
        }
        400 | 404 if server_error.is_about_the_model() => {
            let remedy = match connection.provider {
                Provider::Ollama => format!("Run `ollama pull {model}`, or name another model"),
                _ => format!("Check the model's name{}", connection.frontend.pick(" (--model)", " in Settings", "")),
            };
            (format!("{server} does not know the model {model} ({detail}). {remedy}"), Next::GiveUp)
        }
        _ if status == 413 || server_error.mentions(&overflow) => (
            format!(
                "the request is too large for {model} ({detail}). Give the model a context of 16,000 tokens or more"
            ),
            Next::GiveUp,
        ),
        404 | 405 => {
            let next = server_error.simplified_dialect(dialect).map_or(Next::GiveUp, Next::Simplify);
            (
                format!("{server} has no such address ({detail}). Check the endpoint: it goes up to and includes /v1"),
                next,
            )
        }
        429 => (format!("{server} is limiting the rate of requests ({detail}). Wait a little, and run again"), retry()),
        408 | 409 | 500.. => {
            let next = match server_error.simplified_dialect(dialect) {
                // llama.cpp answers 500 to a request that it cannot read.
                _ if server_error.mentions(&["json.exception"]) => Next::GiveUp,
                Some(simpler) if simpler.schema != dialect.schema => Next::Simplify(simpler),
                _ => retry(),
            };
            (format!("{server} is failing or overloaded ({detail}). Try again later"), next)
        }
        200..300 => (
            format!("{server} did not answer in the provider's format ({detail}). Check the provider and the endpoint"),
            Next::GiveUp,
        ),
        _ => {
            let simplest = Dialect { schema: false, effort: false, extras: false, ..dialect };
            let next = Next::Simplify(server_error.simplified_dialect(dialect).unwrap_or(simplest));
            (format!("{server} rejected the request ({detail}). Check the provider, the endpoint and the model"), next)
        }
    };
    let next = match (header("x-should-retry"), next) {
        (Some("false"), Next::Retry(_)) => Next::GiveUp,
        (Some("true"), Next::GiveUp) if !server_error.mentions(&out_of_credit) => retry(),
        (_, next) => next,
    };
    Rejection { message, next }
}
