//! Whole flows against the fake page: the promises of one step.

use crate::flow::{FlowInputs, from_lines};
use crate::log::{Record, RunStatus, StepStatus};
use crate::page::{Cover, Delivery, Field, Frontend, Indicator, Input, InputCommand, NativeDialog, Reach};
use crate::run::Job;
use crate::step::Options;
use crate::testing::fake::{Page, World};
use crate::verify::Outcome;

/// Replays these steps on a page with a button "Go" and a field "City". It gives how many input commands reached the page.
fn replay(steps: &str, build: impl FnOnce(&mut Page)) -> (Record, usize) {
    let world = World::new(|page| {
        page.add("button", "Go");
        page.add("textbox", "City");
        build(page);
    });
    let record = world.replay(&format!("name: Test\nsteps:\n{steps}"));
    (record, world.page.borrow().commands.len())
}

#[track_caller]
fn assert_passes((record, commands): (Record, usize), wanted_commands: usize) {
    let ending = record.ending.unwrap();
    assert_eq!((ending.status, commands), (RunStatus::Passed, wanted_commands), "{}", ending.summary);
}

#[track_caller]
fn assert_fails((record, commands): (Record, usize), wanted_commands: usize, saying: &str) {
    let ending = record.ending.unwrap();
    assert_eq!((ending.status, commands), (RunStatus::Failed, wanted_commands), "{}", ending.summary);
    assert!(ending.summary.contains(saying), "{}", ending.summary);
}

const GO: &str = "- click \"Go\"\n";
const GO_TO_THANKS: &str = "- do: click \"Go\"\n  expect: text \"Thanks\"\n";
const TYPE: &str = "- type \"Oslo\" into \"City\"\n";

#[test]
fn a_click_with_an_effect_passes() {
    assert_passes(replay(GO, |page| page.on("Go", |page, _| page.show("Hello"))), 1);
}

/// The picture after each step. The fake page's picture is the number of its lines.
fn pictures_after(steps: &str, input: Input, frontend: Frontend, build: impl FnOnce(&mut Page)) -> Vec<Option<String>> {
    let world = World::new(|page| {
        page.add("button", "Go");
        page.on("Go", |page, _| page.show("Hello"));
        build(page);
    });
    world.input.set(input);
    let flow = from_lines(steps, &FlowInputs::default()).unwrap().unwrap();
    let record = world.perform(Job::Flow { flow }, Options { pictures: true, frontend, ..Options::default() });
    record.steps.into_iter().map(|step| step.after.map(|image| image.base64)).collect()
}

#[test]
fn a_picture_taken_while_the_page_settles_is_void_if_it_then_changes() {
    let late = |page: &mut Page| page.on("Go", |page, _| page.after(20, |page| page.show("Later")));
    assert_eq!(pictures_after(&GO[2..], Input::Trusted, Frontend::CommandLine, late), [Some("2".into())]);
}

#[test]
fn the_panel_waits_for_the_browsers_quota_only_at_a_failed_or_last_step() {
    let has_pictures = |steps: &str, frontend| -> Vec<bool> {
        let pictures = pictures_after(steps, Input::Page, frontend, |page| page.must_wait_to_capture = true);
        pictures.iter().map(Option::is_some).collect()
    };
    assert_eq!(has_pictures(&GO[2..].repeat(2), Frontend::Panel), [false, true]);
    assert_eq!(has_pictures("click \"Go\"\nclick \"Stop\"\nclick \"Go\"", Frontend::Panel), [false, true]);
    assert_eq!(has_pictures(&GO[2..].repeat(2), Frontend::CommandLine), [true, true]);
}

#[test]
fn a_picture_is_used_again_only_while_the_page_is_unchanged() {
    let pictures = |change_after| {
        let world = World::new(|page| {
            page.add("button", "Go");
            page.add("textbox", "City");
            page.on("Go", move |page, _| {
                page.show("Hello");
                page.during_capture = change_after;
            });
        });
        let flow = from_lines(&format!("{}\n{}", &GO[2..], &TYPE[2..]), &FlowInputs::default()).unwrap().unwrap();
        world.perform(Job::Flow { flow }, Options { pictures: true, ..Options::default() });
        world.page.borrow().captures
    };
    assert_eq!([pictures(None), pictures(Some(|page| page.show("Later")))], [3, 4]);
}

#[test]
fn a_dead_button_is_tried_three_times_and_fails() {
    assert_fails(replay(GO, |_| ()), 3, "nothing changed");
}

#[test]
fn a_button_that_is_wired_up_late_is_clicked_again() {
    let late = |page: &mut Page| page.after(2000, |page| page.on("Go", |page, _| page.show("Thanks")));
    assert_passes(replay(GO_TO_THANKS, late), 2);
}

#[test]
fn a_click_that_sent_a_request_is_never_repeated() {
    let steps = format!("{GO_TO_THANKS}  retries: 3\n");
    assert_fails(replay(&steps, |page| page.on("Go", |page, _| page.post(100, 200))), 1, "does not show");
}

#[test]
fn nor_is_one_that_wrote_to_storage() {
    assert_fails(replay(GO, |page| page.on("Go", |page, _| page.status.changes.stored = true)), 1, "nothing changed");
}

#[test]
fn beside_an_open_socket_a_click_is_repeated_only_if_the_step_asks() {
    assert_fails(replay(GO, |page| page.status.open_socket = true), 1, "nothing changed");
    assert_fails(replay("- do: click \"Go\"\n  retries: 1\n", |page| page.status.open_socket = true), 2, "2 attempts");
}

#[test]
fn an_unknown_delivery_is_verified_and_never_resent() {
    let doubtful = |page: &mut Page| page.deliveries.push_back(Delivery::Unknown { reason: "silence".into() });
    let (record, commands) = replay(GO, doubtful);
    assert_eq!((record.steps[0].receipt.as_ref().unwrap().outcome, commands), (Outcome::Unknown, 1));
}

#[test]
fn a_deed_that_was_withheld_is_sent_once_the_way_is_clear() {
    let (record, commands) = replay(GO, |page| {
        page.deliveries.push_back(Delivery::NotSent { reason: "it moved".into(), passing: true });
        page.on("Go", |page, _| page.show("Hello"));
    });
    assert_eq!((record.steps[0].status, record.steps[0].sends, commands), (StepStatus::Passed, 1, 1));
}

#[test]
fn a_slow_write_is_awaited() {
    let slow = |page: &mut Page, _: &InputCommand| {
        page.post(8000, 200);
        page.after(8000, |page| page.show("Thanks"));
    };
    assert_passes(replay(GO_TO_THANKS, |page| page.on("Go", slow)), 1);
}

#[test]
fn thanks_for_a_write_that_then_fails_is_no_pass() {
    let optimist = |page: &mut Page, _: &InputCommand| {
        page.show("Thanks");
        page.post(700, 500);
    };
    assert_fails(replay(GO_TO_THANKS, |page| page.on("Go", optimist)), 1, "status 500");
}

#[test]
fn an_expected_word_inside_an_error_is_no_pass() {
    let steps = "- do: click \"Go\"\n  expect: text \"saved\"\n";
    assert_fails(replay(steps, |page| page.on("Go", |page, _| page.alert("Could not be saved"))), 1, "Could not");
}

#[test]
fn an_expected_error_does_not_stop_later_steps() {
    let steps = format!("- do: click \"Go\"\n  expect: text \"City is required\"\n{TYPE}");
    assert_passes(replay(&steps, |page| page.on("Go", |page, _| page.alert("City is required"))), 2);
}

#[test]
fn an_error_that_comes_while_an_optional_last_step_waits_fails_the_run() {
    let steps = format!("{GO}- do: click \"Close\"\n  optional: true\n");
    let build = |page: &mut Page| {
        page.on("Go", |page, _| {
            page.show("Thanks");
            page.after(3000, |page| page.alert("Saving failed"));
        });
    };
    assert_fails(replay(&steps, build), 1, "Saving failed");
}

#[test]
fn an_error_that_comes_between_two_steps_stops_the_second() {
    let build = |page: &mut Page| {
        page.element("City").disabled = true;
        page.on("Go", |page, _| {
            page.show("Thanks");
            page.after(3000, |page| {
                page.alert("Saving failed");
                page.element("City").disabled = false;
            });
        });
    };
    assert_fails(replay(&format!("{GO}{TYPE}"), build), 1, "Saving failed");
}

#[test]
fn a_covered_target_gets_no_event() {
    let by = Cover { name: "Newsletter".into(), ..Cover::default() };
    assert_fails(replay(GO, |page| page.element("Go").reach = Reach::Covered { by }), 0, "Newsletter");
}

#[test]
fn nothing_is_done_inside_a_busy_region() {
    let busy = |page: &mut Page| {
        page.status.indicators.push(Indicator { id: "main".into(), ..Indicator::default() });
        page.element("Go").ancestors.push("main".into());
    };
    assert_fails(replay(GO, busy), 0, "still loading");
}

#[test]
fn lost_text_is_typed_again_unless_a_request_went_out() {
    let lose = |page: &mut Page, _: &InputCommand| page.element("City").value = Some(String::new());
    assert_fails(replay(TYPE, |page| page.on("City", lose)), 3, r#"holds "", not "Oslo""#);
    let lose_and_send = |page: &mut Page| {
        page.on("City", lose);
        page.on("City", |page, _| page.post(10, 200));
    };
    assert_fails(replay(TYPE, lose_and_send), 1, "holds");
}

#[test]
fn a_box_that_is_already_ticked_is_left_alone() {
    assert_passes(replay("- check \"Terms\"\n", |page| page.add("checkbox", "Terms").checked = Some(true)), 0);
}

#[test]
fn an_optional_step_is_skipped_if_its_target_never_comes() {
    let (record, _) = replay(&format!("- do: click \"Accept\"\n  optional: true\n{TYPE}"), |_| ());
    assert_eq!(
        record.steps.iter().map(|step| step.status).collect::<Vec<_>>(),
        [StepStatus::Skipped, StepStatus::Passed]
    );
}

#[test]
fn what_is_read_can_be_typed() {
    let steps =
        "- read \"Go\" as word\n- do: type \"{{word}}\" into \"City\"\n  expect: '\"City\" has value \"Go on\"'\n";
    assert_passes(replay(steps, |page| page.element("Go").text = "Go on".into()), 1);
}

#[test]
fn with_page_input_the_next_steps_answer_is_armed() {
    let confirm = |page: &mut Page, _: &InputCommand| {
        let answer = page.armed.take();
        page.show(if answer.as_ref().is_some_and(|answer| answer.accept) { "Yes" } else { "No" });
        let dialog = NativeDialog { kind: "confirm".into(), armed: answer.is_some(), answer, message: "Sure?".into() };
        page.status.changes.dialogs.push(dialog);
    };
    let steps = format!("{GO}- do: accept dialog\n  expect: text \"Yes\"\n");
    assert_passes(replay(&steps, |page| page.on("Go", confirm)), 1);
}

#[test]
fn an_error_page_stops_a_flow_before_its_first_step() {
    assert_fails(replay(GO, |page| page.status.http_status = Some(500)), 0, "start page is an error page");
}

#[test]
fn a_paused_run_sends_nothing_and_stops_at_once() {
    let world = World::new(|page| page.add("button", "Go").disabled = false);
    let flow = from_lines("click \"Go\"", &FlowInputs::default()).unwrap().unwrap();
    let mut run =
        std::pin::pin!(crate::run::perform(world.executor(Options::default()), Job::Flow { flow }, Default::default()));
    world.control.pause();
    assert_eq!(world.drive(run.as_mut()), None);
    world.control.stop();
    assert_eq!(world.drive(run).unwrap().status, RunStatus::Stopped);
    assert!(world.page.borrow().commands.is_empty());
}

#[test]
fn a_flow_outwaits_a_page_that_is_out_of_reach_for_a_moment() {
    let closing = |page: &mut Page| {
        page.status.out_of_reach = Some("no extension may touch it".into());
        page.after(200, |page| page.status.out_of_reach = None);
    };
    assert_passes(replay(TYPE, closing), 1);
}

#[test]
fn an_empty_variable_is_found_nowhere() {
    for check in ["text", "no text", "url contains", "title contains"] {
        let steps = format!("- read \"City\" as city\n- expect: {check} \"{{{{city}}}}\"\n");
        assert_fails(replay(&steps, |_| ()), 0, "its variable is empty");
    }
}

#[test]
fn what_a_skipped_step_would_have_read_is_not_typed_as_braces() {
    let steps = "- do: read \"Code\" as code\n  optional: true\n- type \"{{code}}\" into \"City\"\n";
    assert_fails(replay(steps, |_| ()), 0, "{{code}} has no value");
}

#[test]
fn a_card_number_and_a_pin_are_in_no_record() {
    let card = |page: &mut Page| {
        let card = page.add("textbox", "Card");
        (card.field, card.value) = (Some(Field::Card), Some("4242".into()));
        page.add("textbox", "PIN");
    };
    for step in [r#"read "Card" as card"#, r#"expect: '"Card" has value "1"'"#, r#"type "4242" into "PIN""#] {
        let (record, _) = replay(&format!("- {step}\n"), card);
        assert!(!record.steps[0].explanation.is_empty() && !format!("{record:?}").contains("4242"), "{record:?}");
    }
}

#[test]
fn a_pane_that_does_not_move_is_at_its_end_only_if_it_has_no_room() {
    let pane = |below: f64| {
        replay("- do: scroll down in \"Terms\"\n  retries: 0\n", |page| {
            let pane = page.add("region", "Terms");
            (pane.scrollable, pane.scroll.below) = (true, below);
        })
    };
    assert_passes(pane(0.0), 1);
    assert_fails(pane(300.0), 1, "nothing changed");
}

#[test]
fn a_box_that_is_partly_ticked_is_not_unticked() {
    let mixed = |page: &mut Page| page.add("checkbox", "All").partly_checked = true;
    assert_fails(replay("- expect: '\"All\" is unchecked'\n", mixed), 0, "partly checked");
    let clicked = |page: &mut Page| {
        mixed(page);
        page.on("All", |page, _| page.element("All").partly_checked = false);
    };
    assert_passes(replay("- uncheck \"All\"\n", clicked), 2);
}

#[test]
fn keys_that_a_terminal_drew_on_its_canvas_are_not_typed_again() {
    let terminal = |page: &mut Page| {
        page.element("City").catches_keys = true;
        page.on("City", |page, _| {
            page.element("City").value = Some(String::new());
            page.status.changes.painted = true;
        });
    };
    assert_fails(replay(TYPE, terminal), 1, "holds");
}

/// Typing into "City" sets a timer, which then sends a write that gets this status.
fn autosave(page: &mut Page, status: u16) {
    page.on("City", move |page, _| {
        page.set_timer(1500, move |page, baseline_at| page.post_for(baseline_at, 100, status))
    });
    page.on("Go", |page, _| page.show("Details"));
}

#[test]
fn a_run_does_not_end_before_an_autosave_and_its_failure_is_the_typing_steps() {
    let steps = format!("{TYPE}- check \"Terms\"\n");
    let run = |status| replay(&steps, |page| (autosave(page, status), page.add("checkbox", "Terms")).0);
    assert_passes(run(200), 2);
    let (record, commands) = run(500);
    assert_eq!(
        record.steps.iter().map(|step| step.status).collect::<Vec<_>>(),
        [StepStatus::Failed, StepStatus::Passed]
    );
    assert_eq!(record.final_steps, 0, "the terminal would have shown a tick");
    assert_fails((record, commands), 2, "Step 1, type \"Oslo\" into \"City\": it seemed to pass, but afterwards POST");
}

#[test]
fn a_later_steps_ignore_does_not_excuse_an_earlier_steps_write() {
    let later = format!("{TYPE}- do: click \"Go\"\n  ignore: /api\n");
    assert_fails(replay(&later, |page| autosave(page, 500)), 1, "Step 1");
    let own = "- do: type \"Oslo\" into \"City\"\n  ignore: /api\n- click \"Go\"\n";
    assert_passes(replay(own, |page| autosave(page, 500)), 2);
}

#[test]
fn after_a_helper_button_a_value_is_entered_again_only_if_the_page_itself_wiped_it() {
    let run = |by_page: bool| {
        replay(&format!("{TYPE}{GO}- click \"Send\"\n"), move |page| {
            page.add("button", "Send").submits = Some("Send".into());
            page.on("Send", |page, _| page.show("Sent"));
            page.on("Go", move |page, _| {
                page.show("Looked up");
                page.element("City").value = Some(String::new());
                page.status.refilled = Vec::from_iter(by_page.then(|| "City".into()));
            });
        })
    };
    assert_passes(run(true), 4);
    assert_passes(run(false), 3);
}

#[test]
fn a_page_is_not_left_before_an_autosave() {
    assert_fails(replay(&format!("{TYPE}- go to \"/list\"\n"), |page| autosave(page, 500)), 1, "Step 1");
}

#[test]
fn a_step_from_which_nothing_more_can_come_is_final_at_the_next_action() {
    assert_eq!(replay(&format!("{TYPE}{GO}"), |page| page.on("Go", |page, _| page.show("Hello"))).0.final_steps, 1);
}

#[test]
fn ignore_holds_for_a_flow_or_for_one_step() {
    let noisy = |page: &mut Page| page.on("Go", |page, _| page.alert("Chat widget failed to load"));
    assert_passes(replay(&format!("{GO}{GO}ignore: chat widget\n"), noisy), 2);
    assert_fails(replay(&format!("- do: click \"Go\"\n  ignore: [Chat widget]\n{GO}"), noisy), 2, "Step 2");
}

#[test]
fn a_dead_click_does_not_pass_on_what_held_before_it() {
    assert_fails(replay(GO_TO_THANKS, |page| page.text.push("Thanks".into())), 3, "a dead click");
}

#[test]
fn a_click_that_a_loop_may_be_drawing_is_not_repeated() {
    assert_fails(
        replay(GO, |page| page.on("Go", |page, _| page.status.changes.may_be_hidden = true)),
        1,
        "nothing changed",
    );
}

#[test]
fn typing_that_left_a_trace_beyond_its_field_is_not_repeated() {
    let swallow = |page: &mut Page, _: &InputCommand| {
        page.element("City").value = Some(String::new());
        page.status.changes.restructured = true;
    };
    assert_fails(replay(TYPE, |page| page.on("City", swallow)), 1, "holds");
}

#[test]
fn a_small_spinner_is_excused_only_by_an_expectation_that_is_newly_met() {
    let job = |page: &mut Page| {
        page.on("Go", |page, _| {
            page.show("Thanks");
            page.status.indicators.push(Indicator { minor: true, selector: "i.job".into(), ..Indicator::default() });
        });
    };
    assert_passes(replay(&format!("{GO_TO_THANKS}{TYPE}"), job), 2);
    assert_fails(replay(GO, job), 1, "a spinner (i.job) shows");
}

#[test]
fn a_value_that_the_pages_loading_wiped_is_entered_again_and_one_lost_otherwise_stops_the_form() {
    let wiping = |by_loading: bool| {
        replay(&format!("{TYPE}{GO}"), |page| {
            page.element("Go").disabled = true;
            page.on("Go", |page, _| page.show("Hello"));
            page.after(2000, move |page| {
                (page.element("City").value, page.element("Go").disabled) = (Some(String::new()), false);
                page.status.refilled.extend(by_loading.then(|| "City".into()));
            });
        })
    };
    assert_passes(wiping(true), 3);
    assert_fails(wiping(false), 1, "nothing was sent, as a value that was entered has been lost");
}

#[test]
fn only_one_branch_is_taken_and_a_false_condition_does_not_wait() {
    let steps = "- if: text \"Trial ended\"\n  steps: [click \"Missing\"]\n  else: [click \"Go\"]\n";
    let (record, commands) = replay(steps, |page| page.on("Go", |page, _| page.show("Hello")));
    assert!(record.steps[0].took < 1000, "{}", record.steps[0].took);
    assert_passes((record, commands), 1);
}

#[test]
fn a_loop_ends_when_its_condition_holds_or_fails_at_its_limit() {
    let steps = "- until: text \"Thanks\"\n  max: 3\n  steps: [click \"Go\"]\n";
    assert_passes(replay(steps, |page| page.on("Go", |page, _| page.show("Thanks"))), 1);
    assert_fails(replay(steps, |page| page.on("Go", |page, _| page.post(10, 200))), 3, "after 3 rounds");
}

#[test]
fn clean_up_runs_after_a_failure_and_can_only_make_things_worse() {
    let greets = |page: &mut Page| page.on("Go", |page, _| page.show("Hello"));
    assert_fails(replay("- expect: text \"Never\"\nfinally: [click \"Go\"]\n", greets), 1, "Never");
    assert_fails(replay("- click \"Go\"\nfinally: [click \"Missing\"]\n", greets), 1, "The clean-up failed");
}

#[test]
fn a_failed_run_is_safe_to_repeat_only_if_it_cannot_have_stored_anything() {
    let wrote_nothing = |steps: &str, status| {
        replay(steps, |page| page.on("Go", move |page, _| page.post(100, status))).0.ending.unwrap().wrote_nothing
    };
    assert!(wrote_nothing(&format!("{TYPE}- click \"Missing\"\n"), 200));
    assert!(wrote_nothing(GO, 422));
    assert!(!wrote_nothing(GO, 504));
    assert!(!wrote_nothing(GO_TO_THANKS, 200));
}
