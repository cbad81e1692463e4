use super::*;

/// Each line is a sentence as typed, then after `=>` as it is written back, if that differs.
fn check_table(table: &str, read: impl Fn(&str) -> Parsed<String>) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (typed, written) = line.split_once(" => ").unwrap_or((line, line));
        assert_eq!(read(typed).as_deref(), Ok(written), "{typed}");
    }
}

#[test]
fn every_action_is_read_and_written() {
    let table = r##"
        go to "https://example.com/a?b=c#d"
        go back
        go forward
        reload
        click 2nd button "Edit" near "Bob"
        click last link
        click [AB]
        click at 120,340.5
        double-click css "#a > b"
        right-click xpath "//a"
        hover "Menu"
        type "" into 11th textbox
        type "a \"b\" \\ c\nd" into "Notes"
        press Control+Shift+K
        select "Kassi" in combobox
        check "Terms"
        uncheck checkbox near "Gift"
        scroll left
        scroll down in list "Chapters"
        scroll to heading "Prices"
        drag "Wash" to at 3,4
        upload "a b.txt" to "Attach"
        accept dialog
        accept dialog with "Notes"
        dismiss dialog
        switch to tab "Help"
        close tab
        read "Total" as total"##;
    check_table(table, |sentence| parse_action(sentence).map(|action| action.to_string()));
}

#[test]
fn actions_are_read_as_people_type_them() {
    let table = r#"
        Type “Zoë 山田 🙂” into ‘full name’. => type "Zoë 山田 🙂" into "full name"
        CLICK save => click "save"
        Click Add to cart. => click "Add to cart"
        click More... => click "More..."
        click 'Bob's page' => click "Bob's page"
        click on the "Save" button => click button "Save"
        click the Save button => click button "Save"
        click Save button => click button "Save"
        click BUTTON Save => click button "Save"
        click New tab => click "New tab"
        click Link account => click "Link account"
        click log in => click "log in"
        click Menu => click "Menu"
        click the second link => click 2nd link
        click Edit near Bob => click "Edit" near "Bob"
        click [ab] => click [AB]
        click at (12, 34) => click at 12,34
        click xpath "//a[@id="x"]" => click xpath "//a[@id=\"x\"]"
        type wasm into search => type "wasm" into "search"
        type Ada into first name => type "Ada" into "first name"
        type "x" in the "Email" field => type "x" into "Email"
        type 'CORP\nancy' into "User" => type "CORP\\nancy" into "User"
        upload "files\notes.txt" to "File" => upload "files\\notes.txt" to "File"
        select Norway from Country => select "Norway" in "Country"
        go to example.com. => go to "example.com"
        press ctrl + k => press Control+K
        press page down => press PageDown
        press Control++
        press .
        press "esc" => press Escape
        press space => press Space
        read "Total" as {{total}} => read "Total" as total"#;
    check_table(table, |sentence| parse_action(sentence).map(|action| action.to_string()));
}

#[test]
fn a_task_is_never_taken_for_a_plain_step() {
    for task in [
        "go to the settings page and turn on dark mode",
        "go to settings",
        "go to example.com and log in",
        "go back to the list",
        "click the cheapest flight",
        "click cheapest flight",
        "click the red button",
        "click first result",
        r#"click "Save" and wait"#,
        r#"click "Save", then close it"#,
        r#"click "Edit" in the row of Bob"#,
        "click Save. Log out",
        "check out",
        "check my email",
        "check that the total is right",
        "check prices on example.com",
        "type a haiku into Message",
        r#"type "a" into "B" and press Enter"#,
        "select the cheapest plan",
        "press the big button",
        "press Send",
        "scroll to bottom",
        "scroll down until you see prices",
        "drag Add to cart to Basket",
        "upload photos to Drive",
        "read the article",
        "log in as admin",
        &format!("drag {}it", "'a near b to ".repeat(1500)),
    ] {
        assert_eq!(parse_action(task), Err(SentenceError::FreeForm), "{task}");
    }
}

#[test]
fn a_slip_gets_its_remedy() {
    for (sentence, remedy) in [
        ("click", "target is missing"),
        (r#"click "Save"#, "not closed"),
        (r#"click """#, "name is missing"),
        (r#"click buton "Save""#, "did you mean button"),
        ("click 0th link", "starts at 1st"),
        (r#"type "Oslo""#, "what goes where"),
        ("press Entr", "did you mean Enter"),
        ("press Hyper+K", "cannot be held"),
        (r#"read "Total" as "the sum""#, "cannot name a variable"),
        (&"click ".repeat(MAX_SENTENCE), "characters long"),
    ] {
        assert!(parse_action(sentence).unwrap_err().to_string().contains(remedy), "{remedy}");
    }
    for sentence in [r#"text """#, "state is fine", "expect", r#"text "Sav"#] {
        assert!(parse_expectation(sentence).is_err(), "{sentence}");
    }
    assert_eq!(respelled(r#"clik "Save""#, |s| parse_action(s).is_ok()).unwrap(), r#"click "Save""#);
}

#[test]
fn a_chord_has_the_key_of_its_event() {
    let key = |sentence| match parse_action(sentence) {
        Ok(Action::Press(chord)) => chord.key,
        other => panic!("{other:?}"),
    };
    assert_eq!(["press Control+K", "press Shift+k", "press K", "press Space"].map(key), ["k", "K", "K", " "]);
}

#[test]
fn every_expectation_is_read_and_written() {
    let table = r#"
        text "Saved"
        Expect Text 'did saved'. => text "did saved"
        text Welcome back => text "Welcome back"
        no text Error => no text "Error"
        url contains /dashboard => url contains "/dashboard"
        title contains "Home"
        "City" has value ""
        status has text "3 items"
        checkbox "Terms" is unchecked
        Save is not enabled => "Save" is disabled
        dialog is hidden
        state is ERROR => state is error
        file "a.csv" is downloaded"#;
    check_table(table, |sentence| match parse_expectation(sentence)? {
        Expectation::Visual(_) => Err(SentenceError::FreeForm),
        plain => Ok(plain.to_string()),
    });
}

#[test]
fn a_description_of_the_picture_goes_to_the_model() {
    for question in
        ["the chart shows a spike", "no text overlaps", "spinner is hidden", "text is red", "it has text on it"]
    {
        assert_eq!(parse_expectation(question), Ok(Expectation::Visual(question.into())));
    }
}

#[test]
fn logs_hide_a_password_but_not_its_placeholder() {
    let table = r##"
        type "hunter2" into "New password" => type "••••" into "New password"
        type "x{{A}}" into "PIN" => type "••••" into "PIN"
        type "hunter2" into css "#password" => type "••••" into css "#password"
        type "{{PASSWORD}}" into "Password"
        type "Oslo" into "Shipping city""##;
    check_table(table, |sentence| parse_action(sentence).map(|action| action.shown()));
}

#[test]
fn a_value_is_filled_in_once() {
    let value = |name: &str| (name == "a").then(|| "{{a}}!".to_owned());
    assert_eq!(fill("{{{ a }}} {{b}} {{a", &value), "{{{a}}!} {{b}} {{a");
    assert_eq!(placeholders("{{a}} {{ b-1 }} {{not one}}"), ["a", "b-1"]);
}

#[cfg(not(target_arch = "wasm32"))]
mod properties {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::seeded;

    fn any_text() -> impl Strategy<Value = String> {
        r#"([a-c "'“”‘’\\nu.,:#{}\n\t\x1b]| into | near |\PC){0,12}"#
    }

    fn any_name() -> impl Strategy<Value = String> {
        any_text().prop_filter("a name has letters", |name| !name.trim().is_empty())
    }

    fn any_target() -> impl Strategy<Value = Target> {
        let ordinal = prop::option::of(prop_oneof![Just(Ordinal::Last), (1..200u32).prop_map(Ordinal::Nth)]);
        let role = prop::option::of(select(vec!["button", "search", "menu", "text", "tab"]).prop_map(String::from));
        let described = (ordinal, role, prop::option::of(any_name()), prop::option::of(any_name()))
            .prop_filter("a role or a name", |(_, role, name, _)| role.is_some() || name.is_some())
            .prop_map(|(ordinal, role, name, near)| Target::Described(Description { ordinal, role, name, near }));
        prop_oneof![4 => described, 1 => any_name().prop_map(Target::Css), 1 => "[A-Z]{1,3}".prop_map(Target::Hint)]
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn what_is_written_reads_back(text in any_text(), one in any_target(), other in any_target()) {
            for action in [
                Action::Click(one.clone()),
                Action::Check(one.clone()),
                Action::Type { text: text.clone(), into: one.clone() },
                Action::Select { option: text.clone(), within: one.clone() },
                Action::Drag { from: one.clone(), to: other },
            ] {
                prop_assert_eq!(parse_action(&action.to_string()), Ok(action));
            }
            for expected in [Expectation::HasValue(one.clone(), text), Expectation::Is(one, Condition::Enabled)] {
                prop_assert_eq!(parse_expectation(&expected.to_string()), Ok(expected));
            }
        }

        #[test]
        fn what_is_read_is_written_stably(
            sentence in r#"(click|type|press|drag|read|text|scroll|go) ((into|to|as|near|at|the|2nd|tab|is|\PC{1,3}|["'“.+\\]) ?){0,6}"#
        ) {
            if let Ok(action) = parse_action(&sentence) {
                prop_assert_eq!(parse_action(&action.to_string()), Ok(action));
            }
            if let Ok(expected) = parse_expectation(&sentence) {
                prop_assert_eq!(parse_expectation(&expected.to_string()), Ok(expected));
            }
        }
    }
}

#[test]
fn a_plain_expectation_may_be_for_a_fresh_load() {
    for sentence in
        [r#"text "Milk" after reload"#, r#""Terms" is checked on page "/me""#, "state is empty after reload"]
    {
        let expectation = parse_expectation(sentence).unwrap();
        assert_eq!((expectation.is_fresh(), expectation.to_string().as_str()), (true, sentence));
    }
    for sentence in [r#"text "Back after reload""#, "text Back after reload", "the chart is green after reload"] {
        assert!(!parse_expectation(sentence).unwrap().is_fresh(), "{sentence}");
    }
    assert!(parse_expectation(r#"file "a.csv" is downloaded after reload"#).is_err());
}

#[test]
fn collect_and_set_are_plain_only_when_they_name_their_target_or_value() {
    for sentence in ["collect table", r#"collect "Ada""#, "set viewport 390x844", "set color scheme dark"] {
        assert_eq!(parse_action(sentence).unwrap().to_string(), sentence);
    }
    assert_eq!(parse_action("Set viewport to 390 x 844.").unwrap().to_string(), "set viewport 390x844");
    for sentence in ["collect prices", "collect the five cheapest", "set viewport to that of a phone"] {
        assert_eq!(parse_action(sentence), Err(SentenceError::FreeForm), "{sentence}");
    }
    assert!(matches!(parse_action("set viewport 9x9"), Err(SentenceError::Malformed(_))));
}
