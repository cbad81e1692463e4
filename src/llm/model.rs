//! Calls a model, with a timeout and retries, and remembers which optional request fields the server rejects.

use std::cell::Cell;

use super::prompt::Prompt;
use super::rejection::{self, Next, Rejection};
use super::schema::Validator;
use super::settings::Connection;
use super::wire::{Completion, Dialect};
use super::{ModelError, ModelSettings, Provider, anthropic, chat};
use crate::Millis;
use crate::page::{network_remedy, words};
use crate::ports::{Clock, Http, MAX_REPLY_BYTES, within};

const HOSTED_TIMEOUT: Millis = 120_000;
/// A local model may have to be loaded first, and may run without a graphics card.
const LOCAL_TIMEOUT: Millis = 300_000;
const RETRIES: u32 = 2;
const MAX_PAUSE: Millis = 60_000;

pub struct Model {
    connection: Connection,
    dialect: Cell<Dialect>,
}

impl Model {
    pub fn new(settings: &ModelSettings) -> Result<Self, ModelError> {
        let connection = settings.connection().map_err(ModelError)?;
        let (effort, legacy) = match connection.provider {
            Provider::Anthropic => (true, false),
            Provider::OpenAi | Provider::Azure => (chat::accepts_effort(&connection.model), false),
            Provider::Gemini => (chat::accepts_effort(&connection.model), true),
            Provider::Ollama => (true, true),
            _ => (false, true),
        };
        Ok(Model { connection, dialect: Cell::new(Dialect { schema: true, effort, extras: true, legacy }) })
    }

    pub fn name(&self) -> &str {
        &self.connection.model
    }

    /// `on_retry` gets a message before each pause.
    pub async fn ask(
        &self,
        prompt: &Prompt<'_>,
        http: &dyn Http,
        clock: &dyn Clock,
        on_retry: &dyn Fn(String),
    ) -> Result<Completion, ModelError> {
        if let Some(schema) = prompt.schema.as_ref().filter(|_| prompt.has_callers_schema) {
            // No answer could fit an invalid schema, so no request is spent on one.
            Validator::new(schema).map_err(ModelError)?;
        }
        let mut dialect = self.dialect.get();
        let (mut tried, mut retries) = (vec![dialect], 0);
        loop {
            let Rejection { message, next } = match self.post(prompt, dialect, http, clock).await {
                Ok(reply) => {
                    // The server may reject a caller's schema and still accept ours.
                    let schema = if prompt.has_callers_schema { self.dialect.get().schema } else { dialect.schema };
                    self.dialect.set(Dialect { schema, ..dialect });
                    return Ok(reply);
                }
                Err(rejection) => rejection,
            };
            match next {
                Next::Simplify(simpler) if !tried.contains(&simpler) => {
                    dialect = simpler;
                    tried.push(simpler);
                }
                Next::Retry(asked) if retries < RETRIES && asked <= Some(MAX_PAUSE) => {
                    let full: Millis = 500 << retries;
                    let pause = asked.unwrap_or(full - clock.now() % (full / 4));
                    retries += 1;
                    on_retry(format!("trying {} again in {}", self.connection.title(), words::duration(pause)));
                    clock.sleep(pause).await;
                }
                _ => return Err(ModelError(message)),
            }
        }
    }

    async fn post(
        &self,
        prompt: &Prompt<'_>,
        dialect: Dialect,
        http: &dyn Http,
        clock: &dyn Clock,
    ) -> Result<Completion, Rejection> {
        let (connection, server) = (&self.connection, self.connection.title());
        let is_messages = connection.provider == Provider::Anthropic;
        let mut request = if is_messages { anthropic::request } else { chat::request }(connection, dialect, prompt);
        request.headers.retain(|(name, _)| connection.headers.iter().all(|(own, _)| own != name));
        request.headers.extend(connection.headers.iter().cloned());
        let timeout = if connection.is_local() { LOCAL_TIMEOUT } else { HOSTED_TIMEOUT };
        let retryable = |message| Rejection { message, next: Next::Retry(None) };

        let answer = within(clock, timeout, http.post(&request)).await.ok_or_else(|| {
            let waited = words::duration(timeout);
            retryable(format!("{server} did not answer within {waited}. Try again, or choose a faster model"))
        })?;
        let mut answer = answer.map_err(|cause| {
            let cause = self.without_key(cause);
            let cors = "Allow this page's origin on that server, or call it through your own proxy";
            let known = network_remedy(&cause).or(cause.contains("CORS").then_some(cors));
            let remedy = known.unwrap_or("Check the endpoint, and that the server is up");
            let next = if known.is_some() { Next::GiveUp } else { Next::Retry(None) };
            Rejection { message: format!("{server} could not be reached ({cause}). {remedy}"), next }
        })?;
        if answer.body.len() > MAX_REPLY_BYTES {
            let message = format!("{server} sent more than 1 MB, which no reply needs. Check the endpoint");
            return Err(Rejection { message, next: Next::GiveUp });
        }
        answer.body = self.without_key(answer.body);

        let body = serde_json::from_str(&answer.body).ok().filter(|_| (200..300).contains(&answer.status));
        let read = if is_messages { anthropic::reply } else { chat::reply };
        body.as_ref().and_then(read).ok_or_else(|| rejection::read(&answer, connection, dialect))
    }

    fn without_key(&self, text: String) -> String {
        // Short keys are left in: local servers get dummy keys such as `ollama`, which are ordinary words.
        let headers = self.connection.headers.iter().filter_map(|(_, value)| value.rsplit(' ').next());
        let keys = self.connection.key.as_deref().into_iter().chain(headers.filter(|value| value.len() >= 16));
        keys.filter(|key| key.len() >= 8).fold(text, |text, key| text.replace(key, "[key]"))
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use futures::executor::block_on;
    use serde_json::json;

    use super::*;
    use crate::llm::prompt;
    use crate::llm::scripted::{FakeModel, FakeResponse, KEY};

    fn model(provider: Provider) -> Model {
        let (model, key) = (Some("gpt-6".into()), Some(KEY.into()));
        Model::new(&ModelSettings { provider, model, key, ..ModelSettings::default() }).unwrap()
    }

    fn ask(model: &Model, server: &FakeModel) -> Result<Completion, ModelError> {
        block_on(model.ask(&prompt::classify(&Default::default()), server, server, &|_| ()))
    }

    fn error(status: u16, message: &str) -> FakeResponse {
        FakeResponse::status(status, json!({"error": {"message": message}}))
    }

    #[test]
    fn a_rate_limit_and_an_overload_are_waited_out_for_as_long_as_the_server_asks() {
        let limited = error(429, "slow down").header("retry-after", "7");
        let server =
            FakeModel::serving([limited, error(529, "busy").header("retry-after-ms", "20"), FakeResponse::text("hi")]);
        assert_eq!(ask(&model(Provider::OpenAi), &server).unwrap().text, "hi");
        assert_eq!(server.now(), 7020);
    }

    #[test]
    fn a_wait_in_the_body_is_kept_to() {
        let details =
            json!([{"@type": "google.rpc.QuotaFailure"}, {"@type": "google.rpc.RetryInfo", "retryDelay": "17s"}]);
        let limited = FakeResponse::status(429, json!([{"error": {"code": 429, "details": details}}]));
        let server = FakeModel::serving([limited, error(429, "Please retry in 2.5s."), FakeResponse::text("hi")]);
        assert_eq!(ask(&model(Provider::Gemini), &server).unwrap().text, "hi");
        assert_eq!(server.now(), 19_500);
    }

    #[test]
    fn ollama_is_told_not_to_think_unless_it_refuses_that() {
        let refusal = error(400, "think value \"none\" is not supported for this model");
        let server = FakeModel::serving([refusal, FakeResponse::text("hi")]);
        ask(&model(Provider::Ollama), &server).unwrap();
        let sent = server.requests();
        assert_eq!((&sent[0]["reasoning_effort"], sent[1].get("reasoning_effort")), (&json!("none"), None));
        assert!(sent[1].get("response_format").is_some());
    }

    #[test]
    fn openai_caches_only_what_the_next_request_repeats() {
        let (server, image) = (FakeModel::saying(&["1"]), Default::default());
        let one_off = prompt::classify(&image);
        let repeated = Prompt { is_cacheable: true, lead: "Objective".into(), ..one_off.clone() };
        for prompt in [one_off, repeated] {
            block_on(model(Provider::OpenAi).ask(&prompt, &server, &server, &|_| ())).unwrap();
        }
        let sent = server.requests();
        assert!(sent.iter().all(|body| body["prompt_cache_options"]["mode"] == "explicit"));
        assert_eq!([0, 1].map(|at| sent[at].to_string().matches("prompt_cache_breakpoint").count()), [0, 2]);
        assert!(sent[1]["messages"][1]["content"][1].get("prompt_cache_breakpoint").is_none());
    }

    #[test]
    fn a_server_that_keeps_failing_gets_three_tries() {
        for (served, says) in
            [(error(503, "down"), "overloaded"), (FakeResponse::Dropped, "reached"), (FakeResponse::Stalled, "120 s")]
        {
            let server = FakeModel::serving([served]);
            assert!(ask(&model(Provider::OpenAi), &server).unwrap_err().0.contains(says));
            assert_eq!(server.requests().len(), 3);
        }
    }

    #[test]
    fn a_permanent_error_is_not_retried_and_comes_with_its_remedy() {
        let spend_limit = json!({"error": {"message": "x", "details": {"error_code": "enforced_spend_limit_reached"}}});
        let cases = [
            (Provider::OpenAi, error(401, "Incorrect API key provided: plum-***"), "OPENAI_API_KEY"),
            (Provider::Anthropic, error(401, "CORS requests are not allowed"), "from browsers"),
            (
                Provider::Gemini,
                FakeResponse::status(400, json!([{"error": {"message": "API key not valid"}}])),
                "GEMINI_API_KEY",
            ),
            (
                Provider::OpenAi,
                FakeResponse::status(429, json!({"error": {"type": "insufficient_quota"}})),
                "Add credit",
            ),
            (Provider::Anthropic, FakeResponse::status(429, spend_limit), "Add credit"),
            (
                Provider::OpenRouter,
                FakeResponse::status(200, json!({"error": {"code": 402, "message": "x"}})),
                "Add credit",
            ),
            (Provider::OpenAi, error(404, "The model `gpt-6` does not exist"), "--model"),
            (
                Provider::Ollama,
                FakeResponse::status(404, json!({"error": "model 'gpt-6' not found"})),
                "ollama pull gpt-6",
            ),
            (Provider::Ollama, error(403, ""), "OLLAMA_ORIGINS"),
            (
                Provider::Anthropic,
                error(400, "anthropic-workspace-id is required for this API key"),
                "ANTHROPIC_WORKSPACE_ID",
            ),
            (Provider::OpenAi, error(407, ""), "HTTPS_PROXY"),
            (Provider::OpenAi, error(400, "Missing required header x-team-id"), "--provider-header"),
            (Provider::OpenAi, error(400, "image_url is only supported by certain models."), "vision model"),
            (Provider::LlamaCpp, error(500, "image input is not supported - hint: mmproj"), "vision model"),
            (
                Provider::LlamaCpp,
                error(400, "request (5009 tokens) exceeds the available context size"),
                "a context of",
            ),
            (Provider::LlamaCpp, error(500, "[json.exception.parse_error.101]"), "HTTP 500"),
            (Provider::OpenAi, error(404, "Cannot POST"), "/v1"),
            (Provider::OpenAi, error(307, ""), "redirect"),
            (Provider::OpenAi, FakeResponse::status(200, json!("a sign-in page")), "provider's format"),
            (Provider::OpenAi, FakeResponse::text(&"x".repeat(MAX_REPLY_BYTES)), "1 MB"),
            (Provider::OpenAi, error(500, "x").header("x-should-retry", "false"), "later"),
            (Provider::OpenAi, error(429, "x").header("retry-after", "3600"), "Wait"),
            (Provider::OpenAi, error(403, &format!("{KEY} may not")), "[key] may not"),
        ];
        for (provider, served, remedy) in cases {
            let server = FakeModel::serving([served]);
            let message = ask(&model(provider), &server).unwrap_err().0;
            assert!(message.contains(remedy) && !message.contains("plum"), "{message}");
            assert_eq!(server.requests().len(), 1, "{message}");
        }
    }

    #[test]
    fn what_a_server_rejects_is_left_out_for_the_rest_of_the_run() {
        for field in ["response_format", "reasoning_effort", "max_completion_tokens", "store"] {
            let server =
                FakeModel::serving([error(400, &format!("Unknown parameter: {field}")), FakeResponse::text("hi")]);
            let model = model(Provider::OpenAi);
            ask(&model, &server).and(ask(&model, &server)).unwrap();
            let sent = server.requests();
            assert_eq!(sent.iter().map(|body| body.get(field).is_some()).collect::<Vec<_>>(), [true, false, false]);
            assert_eq!(sent[2].get("response_format").is_some(), field != "response_format");
        }
    }

    #[test]
    fn a_rejection_that_names_nothing_gets_one_plain_request() {
        let server = FakeModel::serving([error(400, "bad request")]);
        assert!(ask(&model(Provider::OpenAi), &server).unwrap_err().0.contains("bad request"));
        let fields: Vec<usize> = server.requests().iter().map(|body| body.as_object().unwrap().len()).collect();
        assert_eq!(fields, [7, 3]);
    }

    #[test]
    fn an_invalid_schema_is_refused_before_any_request() {
        let (server, image) = (FakeModel::saying(&["1"]), Default::default());
        let prompt = prompt::analyze("How many?", &image, "", Some(&json!({"type": "int"})));
        let error = block_on(model(Provider::OpenAi).ask(&prompt, &server, &server, &|_| ())).unwrap_err();
        assert!(error.0.starts_with("the schema is not a valid") && server.requests().is_empty(), "{error}");
    }

    #[test]
    fn a_callers_rejected_schema_does_not_cost_the_run_its_own() {
        let server = FakeModel::serving([error(400, "Invalid schema"), FakeResponse::text("1")]);
        let (model, image) = (model(Provider::OpenAi), Default::default());
        let prompt = prompt::analyze("How many?", &image, "", Some(&json!({"type": "integer"})));
        block_on(model.ask(&prompt, &server, &server, &|_| ())).and(ask(&model, &server)).unwrap();
        assert!(server.requests()[2].get("response_format").is_some());
    }
}
