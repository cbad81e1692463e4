//! Tests starting, following and storing runs.

use super::*;
use crate::log::{Event, Moment, RunStatus, StepStatus};
use crate::page::{Image, State, UiState};
use crate::panel::timeline::Timeline;

fn log(steps: usize, picture_bytes: usize, failing: usize) -> Vec<Entry> {
    let image = Image { base64: "A".repeat(picture_bytes), ..Image::default() };
    let step = |index| {
        let status = if index == failing { StepStatus::Failed } else { StepStatus::Passed };
        [
            Event::StepStarted { sentence: "reload".into(), name: None, place: None },
            Event::Picture { moment: Moment::After, image: image.clone() },
            Event::StepEnded { status, explanation: String::new() },
        ]
    };
    let end = Event::RunEnded { ending: Ending::new(RunStatus::Failed, "it ended") };
    let events = [Event::RunStarted { title: "Long".into() }].into_iter().chain((0..steps).flat_map(step)).chain([end]);
    events.map(|event| Entry { at: 5, event }).collect()
}

#[test]
fn plain_steps_run_in_the_panels_own_tab_with_no_model() {
    let popup = Popup::on(shop);
    popup.run("click \"Save\"\nexpect text \"All saved\"");
    assert_eq!(popup.view("run")["ending"]["status"], "passed");
    assert_eq!(popup.last("steps")["steps"][0]["verdicts"][0]["ruling"], "pass");
    assert_eq!(popup.worker.started.borrow()[0].2.tab, Some(7));
    assert_eq!(popup.view("draft"), "");
}

#[test]
fn an_objective_without_a_model_is_refused_and_kept_in_the_box() {
    let popup = Popup::on(shop);
    popup.run("buy a tent");
    assert!(popup.notice().contains("Choose one in Settings"));
    assert!(popup.worker.started.borrow().is_empty());
    assert_eq!(popup.restarted().view("draft"), "buy a tent");
}

#[test]
fn what_is_typed_is_not_sent_back_to_the_typist() {
    let popup = Popup::on(shop);
    popup.send(json!({ "kind": "draft", "text": "reload" }));
    assert_eq!(popup.view("draft"), "");
    assert_eq!(popup.view("composer")["reading"][0]["text"], "1 step");
}

#[test]
fn a_follow_up_is_told_of_the_last_run_until_a_new_task_begins() {
    let popup = Popup::on(shop).with_model(&[]);
    let earlier = || match &popup.worker.started.borrow().last().unwrap().0 {
        Job::Objective { earlier, .. } => earlier.join("\n"),
        job => panic!("{job:?}"),
    };
    popup.run("click \"Save\"");
    for (first, told) in [("dismiss_notice", true), ("new_task", false)] {
        popup.press(first);
        popup.worker.script.replace(Some(log(0, 0, 0)));
        popup.run("now undo that");
        assert_eq!(earlier().contains("click \"Save\" (Passed)"), told);
    }
}

#[test]
fn a_late_click_does_not_approve_the_next_action() {
    let popup = Popup::on(shop);
    popup.set(json!({ "kind": "switch", "name": "stepByStep", "on": true }));
    popup.run("type \"Ada\" into \"Name\"\nclick \"Save\"");
    assert_eq!(popup.commands(), 0);
    let yes =
        json!({ "kind": "answer", "asked": popup.view("run")["question"]["asked"], "answer": { "kind": "once" } });
    popup.send(yes.clone());
    popup.send(yes);
    assert_eq!(popup.commands(), 1);
    assert!(popup.view("run")["question"]["text"].as_str().unwrap().contains("Save"));
    assert_eq!(popup.worker.badges.borrow().last().unwrap(), "?");
}

#[test]
fn pause_holds_the_next_action_and_a_second_run_is_refused_meanwhile() {
    let popup = Popup::on(shop);
    popup.send(json!({ "kind": "draft", "text": "click \"Save\"" }));
    popup.send_only(json!({ "kind": "start", "intent": "do" }));
    popup.press("pause");
    popup.send(json!({ "kind": "start", "intent": "do" }));
    assert_eq!((popup.commands(), popup.view("run")["status"].clone()), (0, json!("Paused")));
    popup.press("resume");
    assert_eq!((popup.commands(), popup.view("run")["status"].clone()), (1, json!("Done")));
}

#[test]
fn the_badge_shows_the_result_until_a_panel_is_opened() {
    let popup = Popup::on(shop);
    popup.run("click \"Save\"");
    popup.panel.on_closed(1);
    popup.look_at("http://shop.test/");
    assert_eq!(*popup.worker.badges.borrow(), ["", "1", "✓", ""]);
}

#[test]
fn trusted_input_is_offered_after_a_click_with_no_effect() {
    let popup = Popup::on(shop);
    popup.run("click \"Save\"");
    assert_eq!(popup.view("run")["offerTrusted"], false);
    popup.run("click \"Dead\"");
    assert_eq!(popup.view("run")["offerTrusted"], true);
    popup.set(json!({ "kind": "switch", "name": "trusted", "on": true }));
    assert_eq!(popup.view("run")["offerTrusted"], false);
    popup.run("click \"Save\"");
    assert_eq!(popup.worker.started.borrow()[2].2.input, crate::page::Input::Trusted);
}

#[test]
fn on_a_restricted_page_only_go_to_can_start() {
    for url in ["chrome://settings/", "about:addons", "https://chromewebstore.google.com/x", "chrome://newtab/"] {
        let popup = Popup::on(shop);
        popup.look_at(url);
        popup.run("click \"Save\"");
        assert_eq!(
            popup.view("composer")["outOfReach"].as_str().unwrap().trim_end_matches('.'),
            popup.notice().trim_end_matches('.')
        );
        popup.run("go to \"http://shop.test/\"");
        assert_eq!(popup.worker.started.borrow().len(), 1, "{url}");
    }
}

#[test]
fn a_long_run_is_sent_a_step_at_a_time_and_keeps_only_so_many_pictures() {
    let popup = Popup::on(shop);
    popup.worker.script.replace(Some(log(500, 40_000, 3)));
    popup.worker.sent.take();
    popup.run("reload");
    let sizes: Vec<_> = popup.worker.sent.take().iter().map(|update| update.to_string().len()).collect();
    assert!(sizes.iter().all(|size| *size < 1000) && sizes.len() < 500 * 8, "{} updates", sizes.len());
    let has_picture = |step| {
        popup.send(json!({ "kind": "picture", "run": 1, "step": step, "moment": "after" }));
        popup.last("picture")["step"] == step
    };
    assert_eq!([0, 3, 499].map(has_picture), [false, true, true]);
}

#[test]
fn history_keeps_the_newest_runs_and_can_be_cleared() {
    let popup = Popup::on(shop);
    for _ in 0..52 {
        popup.worker.script.replace(Some(log(1, 1, 0)));
        popup.run("reload");
    }
    assert_eq!([2, 3].map(|id| popup.stored(&format!("history/{id}")).is_some()), [false, true]);
    let popup = popup.restarted();
    assert_eq!((popup.view("history").as_array().unwrap().len(), &popup.view("run")["id"]), (50, &json!(52)));
    popup.send(json!({ "kind": "open_run", "id": 3 }));
    assert_eq!(popup.last("steps")["run"], 3);
    popup.press("clear_history");
    assert!(!popup.worker.world.stored.borrow().keys().any(|key| key.starts_with("history/")));
    assert_eq!((popup.view("run"), popup.restarted().view("history")), (json!(null), json!([])));
}

#[test]
fn an_interrupted_run_is_shown_and_added_to_the_history() {
    let popup = Popup::of(Worker { interrupted: Some(log(2, 1, 9)), ..Worker::default() });
    assert!(popup.worker.badges.borrow().contains(&"!".into()));
    assert_eq!(popup.last("steps")["steps"].as_array().unwrap().len(), 2);
    assert_eq!(popup.restarted().view("history")[0]["title"], "Long");
}

#[test]
fn an_upload_needs_its_file_attached_and_within_the_limit() {
    let popup = Popup::on(shop);
    let attach = |base64: String| {
        popup.send(json!({ "kind": "attach", "file": { "path": "cv.pdf", "name": "cv.pdf", "base64": base64 } }))
    };
    attach("A".repeat(14_000_000));
    assert!(popup.notice().contains("10 MB"));
    popup.run("upload \"docs/cv.pdf\" to \"Name\"");
    assert!(popup.notice().contains("Attach that file"));
    attach("AAAA".into());
    popup.run("upload \"docs/cv.pdf\" to \"Name\"");
    assert!(popup.last_options().files.iter().any(|file| file.path == "docs/cv.pdf" && file.base64 == "AAAA"));
}

#[test]
fn the_pages_state_is_never_a_chip_that_reads_as_the_steps_result() {
    for (state, chip) in [(State::Success, None), (State::Error, None), (State::Ready, Some(State::Ready))] {
        let mut timeline = Timeline::default();
        for event in [
            Event::StepStarted { sentence: "reload".into(), name: None, place: None },
            Event::Looked { url: String::new(), state: UiState { state, ..UiState::default() } },
        ] {
            timeline.apply(Entry { at: 5, event });
        }
        assert_eq!(timeline.step_view(0).unwrap().state, chip);
        timeline.record.steps[0].receipt = Some(Default::default());
        let step = timeline.step_view(0).unwrap();
        assert_eq!((step.state, &step.details[0]), (chip, &("Page was".into(), state.to_string())));
    }
}

#[test]
fn a_typo_gets_a_suggestion_and_a_line_for_the_model_is_announced() {
    let popup = Popup::on(shop).with_model(&[]);
    for text in ["clik \"Save\"", "reload\nclik \"Save\"", "reload\nexpect txt \"Saved\""] {
        popup.run(text);
        assert!(popup.notice().contains("did you mean `"), "{text}: {}", popup.notice());
    }
    assert!(popup.worker.started.borrow().is_empty());
    popup.send(json!({ "kind": "draft", "text": "reload\nfind the cheapest tent" }));
    assert_eq!(popup.view("composer")["reading"][1]["text"], "Line 2: this step is not plain, so it goes to a model.");
}

#[test]
fn a_history_row_has_its_site_its_reason_and_the_number_of_its_steps() {
    let popup = Popup::on(shop);
    popup.run("click \"Save\"\nexpect text \"saved\"\nclick \"Missing\"\nexpect text \"a\"");
    let row = &popup.view("history")[0];
    assert_eq!((&row["title"], &row["site"]), (&json!("click \"Save\", and 1 more step"), &json!("shop.test")));
    assert!(row["reason"].as_str().unwrap().starts_with("Step 2, click \"Missing\""), "{row}");
}

#[test]
fn run_pressed_twice_is_one_run_and_no_error_and_other_screens_say_why_they_wait() {
    let popup = Popup::on(shop);
    popup.send(json!({ "kind": "draft", "text": "click \"Save\"" }));
    (0..2).for_each(|_| popup.send_only(json!({ "kind": "start", "intent": "do" })));
    assert_eq!(popup.notice(), "");
    popup.send_only(json!({ "kind": "show", "screen": "flows" }));
    assert_eq!(popup.view("shell")["busyElsewhere"][1], "run");
    popup.run_tasks();
    assert_eq!(popup.commands(), 1);
}

#[test]
fn the_panels_advice_has_no_flags() {
    let popup = Popup::on(shop);
    popup.run("type \"{{city}}\" into \"Name\"");
    assert!(popup.notice().contains("Settings") && !popup.notice().contains("--"), "{}", popup.notice());
}

#[test]
fn extra_headers_stay_with_their_endpoint_and_are_not_shown_again() {
    let popup = Popup::on(shop).with_model(&[]);
    popup.set(json!({ "kind": "headers", "text": "X-Token: plum" }));
    popup.run("reload");
    assert_eq!(popup.last_options().model.unwrap().headers, ["X-Token: plum"]);
    popup.set(json!({ "kind": "endpoint", "text": "http://other.test/v1" }));
    popup.run("reload");
    assert!(popup.last_options().model.unwrap().headers.is_empty() && !popup.everything_sent().contains("plum"));
}
