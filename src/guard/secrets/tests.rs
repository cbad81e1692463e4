//! Tests of redacting secrets and of binding them to sites.

use proptest::prelude::*;

use super::*;

fn secrets(value: &str) -> Secrets {
    Secrets::new(&[Secret { name: "KEY".into(), value: value.into(), host: None }])
}

#[test]
fn a_value_is_found_however_the_page_writes_it() {
    for (value, written, concealed) in [
        ("plum-orbit-7731", "You entered PLUM ORBIT 7731.", "You entered {{KEY}}."),
        ("plum-orbit-7731", "Token: plum-orb…", "Token: {{KEY}}…"),
        ("plum-orbit-7731", "t=cGx1bS1vcmJpdC03NzMx", "t={{KEY}}"),
        ("4242424242424242", "4242 4242 4242 4242", "{{KEY}}"),
        ("p@ss wörd!", "/?a=p%40ss+w%C3%B6rd!&b=p%2540ss%2520w%25c3%25b6rd%2521", "/?a={{KEY}}&b={{KEY}}"),
        ("42", "42 of 1420", "{{KEY}} of 1420"),
        ("KEY", "{{KEY}} KEY", "{{KEY}} {{KEY}}"),
    ] {
        assert_eq!(secrets(value).conceal(written), concealed);
    }
}

#[test]
fn a_value_that_lost_its_end_is_hidden_but_does_not_pass_for_the_whole() {
    assert_eq!(secrets("plum-orbit-7731").conceal("plum-orbit"), PARTIAL_LABEL);
}

#[test]
fn the_pages_own_words_are_left_alone() {
    assert_eq!(secrets("password").conceal("Password"), "Password");
    assert_eq!(secrets("password123").conceal("Forgot password"), "Forgot password");
    assert_eq!(secrets(" ").conceal("a b"), "a b");
}

#[test]
fn a_spelling_that_was_seen_is_masked_too() {
    let secrets = secrets("5551234567");
    secrets.conceal("Call 555-123-4567");
    assert_eq!(secrets.masked_texts(), ["5551234567", "555-123-4567"]);
}

#[test]
fn a_secret_goes_only_to_the_first_site() {
    let secrets = secrets("plum");
    assert!(secrets.typing_refusal("{{KEY}}", Some("https://shop.test")).is_some());
    ["about:blank", "https://www.shop.test/in", "https://other.test"].into_iter().for_each(|url| secrets.start_at(url));
    assert_eq!(secrets.typing_refusal("{{KEY}}", Some("https://id.shop.test")), None);
    assert_eq!(secrets.typing_refusal("{{OTHER}}", Some("https://other.test")), None);
    for origin in [Some("https://other.test"), Some("null"), None] {
        assert!(secrets.typing_refusal("a {{KEY}}", origin).is_some());
    }
}

#[test]
fn the_end_or_the_middle_of_a_value_does_not_leave_but_steps_still_find_it() {
    for (value, written, concealed) in [
        ("plum-orbit-7731", "Key ending in 7731.", "Key ending in #."),
        ("4000056655665556", "Visa •••• 5556, or 0566 5566 x", "Visa •••• #, or # x"),
        ("correct horse battery", "Was ****tery; horse battery!", "Was ****#; #!"),
        ("Summer2024", "© 2024 Summer sale", "© 2024 Summer sale"),
        ("plum-orbit-7731", "In orbit at 10.7731, no. 17731", "In orbit at 10.7731, no. 17731"),
        ("ada1815@analyticalengines.test", "At analyticalengines.test", "At analyticalengines.test"),
    ] {
        assert_eq!(secrets(value).conceal(written).replace(PARTIAL_LABEL, "#"), concealed);
        assert_eq!(secrets(value).redact_page_text(written), written);
    }
}

#[test]
fn of_two_secrets_with_one_name_the_site_picks() {
    let secret = |value: &str, host: &str| Secret { name: "KEY".into(), value: value.into(), host: Some(host.into()) };
    let secrets = Secrets::new(&[secret("one", "a.test"), secret("two", "b.test"), secret("three", "id.a.test")]);
    for (origin, value) in [("https://b.test", "two"), ("https://id.a.test", "three"), ("https://a.test", "one")] {
        secrets.select_for_origin(Some(origin));
        assert_eq!((secrets.typing_refusal("{{KEY}}", Some(origin)), secrets.reveal("{{KEY}}")), (None, value.into()));
    }
    assert!(secrets.typing_refusal("{{KEY}}", Some("https://c.test")).is_some());
}

#[test]
fn a_weak_value_that_was_spelled_out_garbles_nothing() {
    let secrets = Secrets::default();
    let lifted =
        secrets.extract_secrets("Log in as admin with password admin, pay with 4242424242424242 cvc 127", &|_| false);
    assert_eq!(lifted, "Log in as admin with password {{PASSWORD}}, pay with {{CARD_NUMBER}} cvc {{CARD_CVC}}");
    assert_eq!(secrets.conceal("admin typed 127 at 127.0.0.1:41270"), "admin typed {{CARD_CVC}} at 127.0.0.1:41270");
    secrets.extract_secrets("Sign up with password swordfish and confirm it with swordfish", &|_| false);
    assert_eq!(secrets.conceal("swordfish"), "{{PASSWORD_2}}");
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn a_pages_own_placeholder_goes_back_as_it_came(text in r"(\{\{|\}\}|KEY|[ {}é]){0,12}") {
        let secrets = secrets("plum-orbit-7731");
        prop_assert_eq!(secrets.reveal(&secrets.redact_page_text(&text)), text);
    }

    #[test]
    fn no_value_survives_plain_or_encoded(value in "[a-z]{2}[ -~é山]{2,12}[0-9]", before in "\\PC{0,8}", after in "\\PC{0,8}") {
        let encoded: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        let concealed = secrets(&value).conceal(&format!("{before}{value}{after} ?q={encoded}"));
        prop_assert!(!concealed.contains(&value) && !concealed.contains(&encoded), "{concealed}");
    }
}
