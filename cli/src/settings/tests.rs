//! Tests how flags, the environment and the file combine, and which settings are refused.

use clap::Parser;
use surefoot::llm::Provider;

use super::*;

const SAMPLE: &str = include_str!("../../../tests/samples/surefoot-v1.toml");

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    settings: Settings,
}

fn flags(line: &str) -> Settings {
    Flags::parse_from(["surefoot"].into_iter().chain(line.split_whitespace())).settings
}

fn flags_with_sample(line: &str) -> Settings {
    flags(line).with_fallback(Settings::parse(SAMPLE, Path::new("project/surefoot.toml")).unwrap())
}

fn only(variable: &'static str) -> impl Fn(&str) -> Option<String> {
    move |name| (name == variable).then(|| "its value".into())
}

#[test]
fn flags_outrank_the_file_which_fills_in_the_rest() {
    let settings = flags_with_sample("--timeout 0.5 --var user=bob=1 --headed=false");
    let options = settings.options(&only("PASSWORD")).unwrap();
    assert_eq!((options.timeout, options.budget.steps), (Some(500), 12));
    assert_eq!(options.vars, [("city".into(), "Oslo".into()), ("user".into(), "bob=1".into())].into());
    assert_eq!(options.secrets[0].host.as_deref(), Some("example.com"));
    let launch = settings.launch_options().unwrap().remove(0);
    assert_eq!((launch.browser, launch.headed), (Browser::Firefox, false));
    assert_eq!(launch.profile, Some("project/.profile".into()));
}

#[test]
fn a_key_is_not_sent_to_the_endpoint_that_the_file_gives_another_provider() {
    let model = flags_with_sample("--provider openai").model(&only("OPENAI_API_KEY")).unwrap().unwrap();
    assert_eq!((model.provider, model.endpoint, model.model), (Provider::OpenAi, None, None));
}

#[test]
fn another_browser_does_not_take_the_files_program_or_profile() {
    let launch = flags_with_sample("--browser chromium").launch_options().unwrap().remove(0);
    assert_eq!((launch.program, launch.profile), (None, None));
}

#[test]
fn the_key_in_the_environment_chooses_the_provider() {
    let model = flags("").model(&only("OPENAI_API_KEY")).unwrap().unwrap();
    assert_eq!((model.provider, model.key.as_deref()), (Provider::OpenAi, Some("its value")));
    assert_eq!(flags("").model(&only("OTHER")), Ok(None));
    assert_eq!(flags("--provider none").model(&only("OPENAI_API_KEY")), Ok(None));
}

#[test]
fn an_error_in_the_file_gives_the_line_number_but_not_its_text() {
    let error = Settings::parse("version = 1\napi-key = \"sk-123\"", Path::new("s.toml")).unwrap_err().to_string();
    assert!(error.starts_with("s.toml:2: unknown field `api-key`") && !error.contains("sk-123"), "{error}");
}

#[test]
fn the_file_cannot_set_yes_or_have_a_later_version() {
    assert!(Settings::parse("yes = true", Path::new("s.toml")).is_err());
    assert!(Settings::parse("version = 2", Path::new("s.toml")).is_err());
}

#[test]
fn a_secret_given_with_its_value_is_refused_without_echoing_it() {
    let error = flags("--secret PIN=4711").options(&only("PIN")).unwrap_err().to_string();
    assert!(!error.contains("4711"), "{error}");
}

#[test]
fn read_only_comes_from_a_flag_or_the_file_and_exceptions_need_it() {
    let of = |settings: Settings| settings.options(&only("")).map(|options| (options.read_only, options.allow_write));
    let file = || Settings::parse("read-only = true\nallow-write = [\"/login\"]", Path::new("s.toml")).unwrap();
    assert_eq!(of(flags("")), Ok((false, vec![])));
    assert_eq!(
        of(flags("--read-only --allow-write /a --allow-write b,c")),
        Ok((true, vec!["/a".into(), "b,c".into()]))
    );
    assert_eq!(of(flags("").with_fallback(file())), Ok((true, vec!["/login".into()])));
    assert_eq!(of(flags("--allow-write /a").with_fallback(file())), Ok((true, vec!["/a".into()])));
    assert!(matches!(of(flags("--allow-write /a")), Err(Failure::Usage(_))));
    assert!(matches!(of(flags("--read-only --allow-write=")), Err(Failure::Usage(_))));
}

#[test]
fn input_is_trusted_where_it_can_be() {
    assert_eq!(flags("").tab().unwrap().input, Input::Trusted);
    assert_eq!(flags("--browser firefox").tab().unwrap().input, Input::Page);
    assert!(flags("--browser firefox --input trusted").tab().is_err());
}

#[test]
fn hosts_and_addresses_are_taken_as_people_type_them() {
    assert_eq!(
        flags("--allow https://Shop.example:8443/cart,*.cdn.example").hosts().unwrap(),
        ["shop.example", "cdn.example"]
    );
    assert!(flags("--allow *").hosts().is_err());
    for (typed, meant) in [
        ("example.com/a", "https://example.com/a"),
        ("localhost:8080", "http://localhost:8080/"),
        ("127.0.0.1/?to=http://x", "http://127.0.0.1/?to=http://x"),
        ("http://example.com", "http://example.com/"),
    ] {
        assert_eq!(address("--url", typed).unwrap(), meant);
    }
    assert!(address("--url", "two words").is_err());
}
