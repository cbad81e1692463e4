//! Table tests of the verdict. Each row is an action, what the page did, and the rule that fails the step.

use super::case::{ANSWERED, BASELINE_AT, Case, act, save};
use super::*;
use crate::page::{FrameKind, NativeDialog, Timer};
use crate::rules::Rule::{
    ErrorPage, ErrorStyle, FailureWords, InvalidField, LoggedException, NoEffect, ReadFailed, RefusalWords,
    SiteNotAllowed, TakenBack, WarningStyle, WriteBounced, WriteRejected, WriteUnknown,
};
use crate::verify::ActionKind::{Disclose, Edit, Navigate, Other, Submit, Type, Upload};

const PASSES: Option<Rule> = None;

#[track_caller]
fn assert_table<const N: usize>(rows: [(&str, Case, Option<Rule>); N]) {
    let wrong = rows.iter().filter_map(|(name, case, rule)| {
        let Judgement { findings, failure_kind, .. } = case.judgement();
        let found = findings.iter().find(|finding| !finding.warning).map(|finding| finding.rule);
        (found != *rule || failure_kind.is_some() != rule.is_some())
            .then(|| format!("{name}: wanted {rule:?}, got {findings:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn writes() {
    let aborted = |case: &mut Case| case.after.requests[0].aborted = true;
    let bounced = |case: &mut Case| case.after.requests[0].redirect = Some("http://shop.test/login?next=/".into());
    assert_table([
        ("accepted, and nothing shows", save().post(204), PASSES),
        ("accepted by another site", save().request("POST api.test/rows", 201), PASSES),
        ("rejected", save().post(409).shows("Saved", "status"), Some(WriteRejected)),
        ("broke down at another site", save().request("PUT api.test/rows", 500).mutates(), Some(WriteUnknown)),
        ("no answer", save().post(0).mutates(), Some(WriteUnknown)),
        ("called off", save().post(0).with(aborted).mutates(), Some(WriteUnknown)),
        ("called off for a newer one", save().post(0).with(aborted).post(200), PASSES),
        ("says no in its body", save().request(r#"POST /api {"ok":false}"#, 200).mutates(), Some(WriteRejected)),
        ("sent again with success", save().post(503).post(200), PASSES),
        ("the second of two fails", save().post(200).post(503), Some(WriteUnknown)),
        (
            "another row succeeds",
            save().request("POST /api?row=1", 500).request("POST /api?row=2", 200),
            Some(WriteUnknown),
        ),
        ("bounced", save().post(302).with(bounced).mutates(), Some(WriteBounced)),
        ("signed out", act(Other, "Log out").post(302).with(bounced), PASSES),
        ("telemetry fails", save().request("POST /metrics", 404).post(200), PASSES),
        ("telemetry alone is no effect", act(Other, "Export").request("POST /collect", 200), Some(NoEffect)),
        (
            "sent as a new page loads",
            save().lands_on("/next").post(500).with(|case| case.after.requests[0].on_load = true),
            PASSES,
        ),
        (
            "only the page tells of it",
            save().post(200).with(|case| case.after.requests[0].unconfirmed = true),
            Some(NoEffect),
        ),
        ("ignored", save().request("POST /audit", 500).post(200).ignoring("/audit"), PASSES),
    ]);
}

#[test]
fn socket_messages() {
    use FrameKind::{Broken, Received, Sent};
    assert_table([
        ("unanswered", save().socket(&[(Sent, "save")]), PASSES),
        ("answered", save().socket(&[(Sent, "save"), (Received, r#"{"ok":true}"#)]), PASSES),
        ("turned down", save().socket(&[(Sent, "save"), (Received, r#"{"type":"error"}"#)]), Some(WriteRejected)),
        ("the line broke", save().socket(&[(Sent, "save"), (Broken, "")]), Some(WriteUnknown)),
        ("a ping is no effect", save().socket(&[(Sent, "ping")]), Some(NoEffect)),
    ]);
}

#[test]
fn exceptions() {
    assert_table([
        ("with no write", save().mutates().throws("TypeError: x", false), Some(Rule::Exception)),
        (
            "though the expectation is met",
            save().throws("TypeError: x", false).meets("text \"Saved\""),
            Some(Rule::Exception),
        ),
        ("beside an accepted write", save().post(200).throws("TypeError: x", false), PASSES),
        ("ignored", save().mutates().throws("TypeError: ga is not a function", false).ignoring("GA is not"), PASSES),
        ("caught by a framework", save().mutates().throws("TypeError: x", true), Some(LoggedException)),
        ("caught, and the page goes on", save().shows("Row 3", "").throws("TypeError: x", true), PASSES),
        ("the browser's own noise", save().mutates().throws("ResizeObserver loop completed", false), PASSES),
    ]);
    assert!(save().post(200).throws("TypeError: x", false).judgement().findings[0].warning);
}

#[test]
fn errors_on_the_page() {
    let alert = |case: &mut Case| {
        case.after.dialog =
            Some(NativeDialog { kind: "alert".into(), message: "保存失败".into(), ..NativeDialog::default() })
    };
    assert_table([
        ("plain words", save().post(200).shows("Nicht gespeichert", ""), Some(FailureWords)),
        ("a reason", save().shows("Le champ est obligatoire", "status"), Some(RefusalWords)),
        ("red, in no known language", save().post(200).shows("Hakuna viti", "role-alert red"), Some(ErrorStyle)),
        ("red ink after a write", save().post(200).shows("Hakuna viti", "red"), Some(ErrorStyle)),
        ("amber", save().post(200).shows("Somebody was quicker", "amber alert warning"), Some(WarningStyle)),
        ("a toast that has gone", save().post(200).shows("Could not save", "toast gone"), Some(FailureWords)),
        ("a field is marked", save().shows("Postcode is marked as invalid", "field"), Some(InvalidField)),
        ("a native alert", save().with(alert), Some(FailureWords)),
        (
            "an error page",
            act(Navigate, "Help").lands_on("/help").with(|case| case.after.http_status = Some(404)),
            Some(ErrorPage),
        ),
        (
            "an error page with status 200",
            act(Navigate, "Help")
                .lands_on("/help")
                .shows("Something went wrong", "heading")
                .content(2)
                .meets("url contains \"/help\""),
            Some(ErrorPage),
        ),
        (
            "a route's own 403",
            act(Navigate, "Admin").lands_on("/admin").shows("403", "").shows("You are not authorized", ""),
            Some(ErrorPage),
        ),
        (
            "a server's stack trace",
            save()
                .post(200)
                .lands_on("/save")
                .shows("Fatal error: Uncaught PDOException in save.php", "")
                .meets("url contains \"/save\""),
            Some(ErrorPage),
        ),
        ("an autosave", act(Type, "Note").shows("Could not save", "role-alert"), Some(FailureWords)),
        ("ignored", save().post(200).shows("Sync failed", "toast").ignoring("sync failed"), PASSES),
    ]);
}

#[test]
fn what_only_looks_like_an_error() {
    let words = "Sorry, I could not make it";
    assert_table([
        ("the user's own words", save().typed(words).post(200).shows(words, "message"), PASSES),
        ("somebody else's, in a chat", save().post(200).shows(words, "message feed"), PASSES),
        (
            "content that was opened",
            act(Disclose, "Why?").shows("We could not charge your card", "red alert danger"),
            PASSES,
        ),
        (
            "a heading on a settings page",
            act(Navigate, "Settings").lands_on("/settings").shows("Danger Zone", "heading red error").content(20),
            PASSES,
        ),
        (
            "an article that its link names",
            act(Navigate, "Payment failed").lands_on("/help").shows("Payment failed", "heading").content(2),
            PASSES,
        ),
        (
            "a list of notifications",
            act(Other, "Bell").shows("Backup failed, 2 days ago", "red notification error").content(1),
            PASSES,
        ),
        (
            "a tab of other systems' alerts",
            act(Disclose, "Alerts")
                .request("GET /alerts", 200)
                .shows("Replication failed", "role-alert red")
                .content(1),
            PASSES,
        ),
        ("a red count", act(Other, "Size M").shows("Solo 2 pezzi rimasti", "status red"), PASSES),
        (
            "a banner on every page",
            save().post(302).lands_on("/form").shows("Your card is invalid", "role-alert red stood").content(9),
            PASSES,
        ),
        ("a question", act(Other, "Remove").shows("Tom will lose access", "role-alert red danger").buttons(2), PASSES),
        ("a hint on a form being filled", act(Type, "Password").shows("Passwords do not match", "red error"), PASSES),
        ("a hint after a choice", act(Edit, "Size").shows("Postcode is required", "field"), PASSES),
        (
            "a red confirmation",
            act(Other, "Delete").post(200).shows("Item deleted", "role-alert red toast danger"),
            PASSES,
        ),
        ("a red status", act(Other, "Start recording").post(200).shows("Recording in progress", "status red"), PASSES),
        ("what the button was for", act(Other, "Reject").post(200).shows("Claim rejected", "role-alert"), PASSES),
        ("a state that was asked for", act(Other, "Remove file").shows("No file uploaded", ""), PASSES),
        (
            "a remark beside a confirmation",
            save().post(200).shows("Saved", "status").shows("Your plan is nearly used up", "amber alert"),
            PASSES,
        ),
        (
            "badges in a table",
            act(Other, "Show failed").shows("Failed", "red td badge").shows("Could not fetch", "td").content(2),
            PASSES,
        ),
    ]);
}

#[test]
fn an_upload_is_excused_from_hints_on_other_fields_but_not_from_errors_about_its_file() {
    let action = crate::language::parse_action(r#"upload "a.png" to "Icon""#).unwrap();
    assert_eq!(crate::verify::ActionKind::of(&action, None), Upload);
    let upload = |text, look| act(Upload, "Icon").shows(text, look);
    assert_table([
        ("another field is marked", upload("HREF is empty", "field"), PASSES),
        ("a hint in red", upload("HREF is empty", "red error").post(200), PASSES),
        ("a required field", upload("Last name is required.", "role-alert red"), PASSES),
        ("too large", upload("File too large", "red error"), Some(RefusalWords)),
        ("an empty file", upload("File is empty", "red error"), Some(ErrorStyle)),
        ("marked on its own field", upload("File is empty", "field"), Some(InvalidField)),
        ("by the field's name", upload("Icon is required", "field"), Some(InvalidField)),
        ("by the file's name", upload("a.png is empty", "red error"), Some(ErrorStyle)),
        ("in another language", upload("Die Datei ist leer", "red error"), Some(ErrorStyle)),
        ("a toast about its content", upload("Name is required", "red toast").post(200), Some(RefusalWords)),
        ("a rejected write", upload("HREF is empty", "field").post(422), Some(WriteRejected)),
    ]);
}

#[test]
fn a_posted_form_that_comes_back_invalid_fails_even_if_its_address_looks_like_a_read() {
    let returned = |request, look| {
        let sent = act(Submit, "Run").request(request, 200);
        let sent = sent.with(|case| case.after.requests[0].purpose = crate::page::Purpose::Document);
        sent.lands_on("/query").content(20).shows("SQL is marked as invalid", look)
    };
    let query = returned("POST /query", "field filled");
    assert!(Evidence::gather(&query.baseline, &query.after).writes.is_empty());
    assert_table([
        ("a query", query, Some(InvalidField)),
        ("its expectation is met", returned("POST /query", "field filled").meets("text \"SQL\""), Some(InvalidField)),
        ("a write", returned("POST /save", "field filled"), Some(InvalidField)),
        ("an empty field of the next form", returned("POST /query", "field"), PASSES),
        ("a page that was only opened", returned("GET /query", "field filled"), PASSES),
    ]);
}

#[test]
fn an_expectation_that_is_newly_met_yields_only_to_a_plain_failure() {
    let met = || save().post(200).meets("text \"Dashboard\"");
    assert_table([
        ("a red banner", met().shows("Your card runs out soon", "role-alert red"), PASSES),
        ("a failure of another day", met().shows("Your last payment failed", "role-alert red"), PASSES),
        (
            "what was sent comes back marked",
            met().shows("SQL is marked as invalid", "field filled"),
            Some(InvalidField),
        ),
        ("an empty field of the next form", met().shows("Enter a name", "field"), PASSES),
        ("a plain failure", met().shows("Could not save", "role-alert"), Some(FailureWords)),
        (
            "met inside a refusal",
            save().post(200).meets("text \"booked\"").shows("Sorry, this room is fully booked", "role-alert red"),
            Some(RefusalWords),
        ),
    ]);
}

#[test]
fn expected_errors() {
    let quoting = |text: &str| save().post(500).meets(&format!("text \"{text}\""));
    assert_table([
        ("state is error", save().post(422).shows("Name is taken", "role-alert red").meets("state is error"), PASSES),
        ("quoted, after the failure", quoting("Could not save").shows("Could not save the note", "role-alert"), PASSES),
        ("quoted, in no known language", quoting("Hakuna viti").shows("Hakuna viti", "role-alert red"), PASSES),
        ("a question after the failure", quoting("Overwrite it?").shows("Overwrite it?", "floating"), PASSES),
        (
            "quoted, but it came before",
            quoting("Could not save").shows("Could not save", "role-alert early"),
            Some(WriteUnknown),
        ),
        ("a word that sounds like one", quoting("Rejected").shows("Rejected", "td red"), Some(WriteUnknown)),
        (
            "the button's own word",
            act(Other, "Reject").post(500).meets("text \"Claim rejected\"").shows("Claim rejected", "role-alert red"),
            Some(WriteUnknown),
        ),
        ("a confirmation", quoting("Thank you").shows("Thank you", "role-alert"), Some(WriteUnknown)),
        (
            "a confirmation that names an error",
            quoting("Error report sent").shows("Error report sent", "toast"),
            Some(WriteUnknown),
        ),
        ("a confirming word of the error", quoting("saved").shows("Not saved", "role-alert red"), Some(WriteUnknown)),
    ]);
}

#[test]
fn effects() {
    let held = |case: &mut Case| case.baseline.expected = Before::Held;
    assert_table([
        ("nothing", act(Other, "Export"), Some(NoEffect)),
        ("the expectation held before", save().meets("text \"Sent\"").with(held), Some(NoEffect)),
        ("it did, and there was an effect", save().post(200).meets("text \"Sent\"").with(held), PASSES),
        ("the expectation is newly met", save().meets("text \"Sent\""), PASSES),
        ("it is not", save().post(200).meets("text \"Sent\"").with(|case| case.unmet = true), Some(Rule::Expectation)),
        ("a print", act(Other, "Print").with(|case| case.after.changes.printed = true), PASSES),
        ("a read", act(Other, "More").request("GET /rows", 200), PASSES),
        ("a read that fails", act(Other, "More").request("GET /rows", 500).mutates(), Some(ReadFailed)),
        ("a side read that fails", act(Other, "More").request("GET /badge", 404).shows("Cedar", "li"), PASSES),
        ("a row that is taken back", save().post(200).shows("Buy milk", "li gone"), Some(TakenBack)),
        ("a toast that has had its time", save().shows("Copied", "toast gone"), PASSES),
    ]);
}

#[test]
fn a_failed_write_is_not_final_while_the_page_may_send_it_again() {
    let timer = Timer { set: ANSWERED, length: 2000, baseline_at: Some(BASELINE_AT), repeats: false };
    let retrying = save().post(503).with(|case| case.after.changes.timers.push(timer));
    assert_eq!(
        [retrying, save().post(503)].map(|case| case.judgement().failure_kind),
        [Some(FailureKind::Resending), Some(FailureKind::Final)]
    );
}

#[test]
fn a_page_that_is_told_to_sign_in_again_gets_a_moment_to_renew_its_token() {
    let fresh = |status| save().post(status).with(|case| case.after.at = ANSWERED + 100);
    assert_eq!(
        [fresh(401), fresh(422), save().post(401)].map(|case| case.judgement().failure_kind),
        [Some(FailureKind::Resending), Some(FailureKind::Final), Some(FailureKind::Final)]
    );
}

#[test]
fn a_failed_write_says_what_is_known_of_it() {
    let messages = [save().post(504), save().request(r#"POST /api {"message":"Locked"}"#, 423)]
        .map(|case| case.judgement().findings[0].to_string());
    assert_eq!(
        messages,
        [
            "POST http://shop.test/api failed with status 504, so it may have gone through [write-unknown]",
            "POST http://shop.test/api was rejected with status 423: \"Locked\" [write-rejected]",
        ]
    );
}

#[test]
fn traces() {
    let background = |case: &mut Case| {
        case.after.requests.iter_mut().for_each(|one| (one.background, one.baseline_at) = (true, None))
    };
    let cases = [
        save(),
        save().post(200).post(200).with(background),
        save().post(200).with(background),
        save().request("POST /collect", 200),
        save().throws("Error: x", false),
        save().with(|case| case.after.changes.stored = true),
    ];
    let left = cases.map(|case| Evidence::gather(&case.baseline, &case.after).left_trace);
    assert_eq!(left, [false, false, true, true, true, true]);
}

#[test]
fn a_blocked_redirect_fails_though_the_old_page_stays_and_a_blocked_frame_does_not() {
    let blocked_urls = |purpose| {
        act(Other, "Go").request("GET /out", 302).with(|case| {
            case.after.requests[0].purpose = purpose;
            case.after.changes.blocked_urls.push("http://other.test/".into());
        })
    };
    assert_table([
        ("a page", blocked_urls(crate::page::Purpose::Document), Some(SiteNotAllowed)),
        ("a frame", blocked_urls(crate::page::Purpose::Data), PASSES),
    ]);
}

#[test]
fn a_hint_that_flickers_as_its_form_closes() {
    const TAKEN: &str = "This name is already used";
    let stored = || save().post(200);
    assert_table([
        ("after an accepted write", stored().shows(TAKEN, "error red").for_only(200), PASSES),
        ("it stays", stored().shows(TAKEN, "error red"), Some(RefusalWords)),
        ("there is time to read it", stored().shows(TAKEN, "error red").for_only(1500), Some(RefusalWords)),
        ("it is a toast", stored().shows(TAKEN, "toast error red").for_only(200), Some(RefusalWords)),
        (
            "only a socket message was sent",
            save().socket(&[(FrameKind::Sent, "save")]).shows(TAKEN, "error red").for_only(200),
            Some(RefusalWords),
        ),
        ("nothing was written", save().shows(TAKEN, "error red").for_only(200), Some(RefusalWords)),
        ("it says that saving failed", stored().shows("Could not save", "error red").for_only(200), Some(FailureWords)),
    ]);
}
