use std::pin::pin;
use std::rc::Rc;

use crate::flow::{Flow, FlowStep};
use crate::language::{Action, Target};
use crate::llm::scripted::{FakeModel, FakeResponse};
use crate::log::Answer;
use crate::log::RunStatus::{CouldNotRun, Failed, Passed};
use crate::page::{CssPoint, CssRect, Field, Image, Indicator, IndicatorKind, InputCommand, Load, Reach, Timer};
use crate::run::Job;
use crate::step::Polling;
use crate::testing::agent_run::{AgentRun, DONE};
use crate::testing::fake::Page;
use crate::verify::CheckResult;

const NEXT: &str = r#"{"click": "@Next", "succeeded": true}"#;
const DEAD: &str = r#"{"click": "@Dead", "succeeded": true}"#;
const STOP: &str = r#"{"give_up": "Enough"}"#;
const LOADING: &str = r#"{"state": "loading", "click": "@Next"}"#;

fn plain() -> AgentRun {
    AgentRun::on(|page| {
        page.add("button", "Dead");
    })
}

#[test]
fn a_run_costs_one_call_a_step_and_one_to_check_the_end() {
    let setup = AgentRun::on(|page| page.add("textbox", "Code").field = Some(Field::Password));
    let run = setup.replying(&[r#"{"step": "type \"hunter2\" into [@Code]"}"#, NEXT, DONE]);
    run.ended(Passed, "All done", 2);
    assert_eq!(run.record.model_calls, 4);
    assert!(!format!("{:?} {:?}", run.record, setup.world.stored).contains("hunter2"));
    let sentences: Vec<_> = run.record.steps.iter().map(|step| step.sentence.as_str()).collect();
    assert_eq!(sentences, ["type \"••••\" into textbox \"Code\"", "click button \"Next\"", "finish"]);
    assert_eq!(run.record.steps[1].verdicts[0].ruling, CheckResult::Pass);
}

#[test]
fn the_request_does_not_grow_with_the_run_and_holds_no_old_hints() {
    let setup = AgentRun::on(|page| page.on("Next", |page, _| page.text.drain(..page.text.len() - 1).for_each(drop)));
    let setup = setup.with(|options| options.budget.steps = 30);
    let run = setup.replying(&[r#"{"click": "@Next", "notes": "apples cost 3"}"#, NEXT]);
    run.ended(Failed, "budget of 30 steps", 30);
    assert_eq!(run.prompts[20].len(), run.prompts[30].len());
    assert!(run.prompts[30].contains("apples cost 3"));
    assert_eq!(run.prompts[30].matches("] button \"Next\"").count(), 1);
}

#[test]
fn the_other_budgets_end_a_run_too() {
    plain().with(|options| options.budget.tokens = 2000).replying(&[NEXT]).ended(Failed, "2000 tokens", 2);
    plain().with(|options| options.budget.millis = 1).replying(&[NEXT]).ended(Failed, "budget of 1 ms", 1);
}

#[test]
fn two_failures_in_a_row_end_the_run_whatever_the_model_says() {
    assert_eq!(plain().replying(&[DEAD]).ended(Failed, "two failures", 2).record.model_calls, 2);
    plain().replying(&[DEAD, NEXT, DEAD, NEXT, DONE]).ended(Passed, "", 4);
}

#[test]
fn the_models_verdict_fails_a_step_that_had_an_effect() {
    let unhappy = r#"{"step": "go to \"/b\"", "succeeded": false, "explanation": "Wrong page"}"#;
    plain().replying(&[NEXT, unhappy]).ended(Failed, "Wrong page", 2);
}

#[test]
fn done_does_not_count_after_a_failed_step_until_one_passes() {
    plain().replying(&[DEAD, DONE]).ended(Failed, "no step has passed since", 1);
    plain().replying(&[NEXT, DEAD, r#"{"step": "expect text \"Page 1\""}"#, DONE]).ended(Passed, "", 2);
    plain().replying(&[r#"{"step": "scroll down"}"#, DONE]).ended(Passed, "", 1);
}

#[test]
fn a_rollback_after_the_last_step_undoes_it() {
    let setup = AgentRun::on(|page| {
        page.on("Next", |page, _| {
            page.status.changes.timers.push(Timer { set: page.status.at, length: 1500, ..Timer::default() });
            page.after(1500, |page| {
                page.status.changes.timers.clear();
                page.alert("Could not save");
            });
        });
    });
    setup.replying(&[NEXT, DONE]).ended(Failed, "Could not save", 1);
}

#[test]
fn done_counts_only_if_the_check_agrees() {
    let no = r#"{"succeeded": false, "explanation": "The cart is empty"}"#;
    let run = plain().replying(&[DONE, no, NEXT, DONE]);
    assert!(run.ended(Passed, "", 1).prompts[2].contains("The cart is empty"));
    plain().replying(&[r#"{"done": true}"#]).ended(Failed, "could not be read", 0);
}

#[test]
fn an_error_that_the_objective_wants_fails_no_step() {
    let setup = || AgentRun::on(|page| page.on("Next", |page, _| page.alert("Wrong password")));
    setup().replying(&[NEXT, DONE]).ended(Failed, "Wrong password", 1);
    setup().replying(&[r#"{"click": "@Next", "expect": "state is error"}"#, DONE]).ended(Passed, "", 1);
}

#[test]
fn a_cycle_ends_the_run() {
    let setup =
        AgentRun::on(|page| page.on("Next", |page, _| page.text = vec![format!("Side {}", page.commands.len() % 2)]));
    setup.replying(&[NEXT]).ended(Failed, "cycle", 5);
}

/// A page whose one line is a clock and then what `count` makes of the number of clicks.
fn with_a_clock(count: fn(usize) -> usize) -> AgentRun {
    fn tick(page: &mut Page, count: fn(usize) -> usize) {
        page.text = vec![format!("Time {} Side {}", page.status.at, count(page.commands.len()))];
        page.after(1, move |page| tick(page, count));
    }
    AgentRun::on(|page| {
        tick(page, count);
        page.on("Next", move |page, _| {
            page.post(30, 200);
            page.text.truncate(1);
        });
    })
}

#[test]
fn a_ticking_clock_does_not_hide_a_cycle() {
    with_a_clock(|clicks| clicks % 2).replying(&[NEXT]).ended(Failed, "cycle", 4);
}

#[test]
fn a_number_that_the_action_raises_is_no_cycle_even_beside_a_clock() {
    let run = with_a_clock(|clicks| clicks).with(|options| options.budget.steps = 30).replying(&[NEXT]);
    run.ended(Failed, "budget of 30 steps", 30);
}

#[test]
fn an_action_that_comes_with_loading_is_dropped() {
    plain().replying(&[LOADING, DONE]).ended(Passed, "", 0);
}

#[test]
fn a_picture_that_stays_the_same_is_asked_about_after_growing_pauses() {
    let run = plain().with(|options| options.vision_only = Some(Polling::default())).replying(&[LOADING]);
    run.ended(Failed, "still loading", 0);
    assert_eq!((run.record.model_calls, run.record.took / 1000), (4, 10));
}

#[test]
fn a_picture_that_has_changed_cuts_the_pause_short() {
    let setup = AgentRun::on(|page| page.after(3200, |page| page.text.push("Ready".into())));
    assert_eq!(setup.replying(&[LOADING, LOADING, LOADING, DONE]).ended(Passed, "", 0).record.took / 1000, 4);
}

#[test]
fn the_model_is_not_asked_about_a_page_that_never_stops_loading() {
    let spinner = Indicator { kind: IndicatorKind::Busy, ..Indicator::default() };
    let setup = AgentRun::on(|page| page.on("Next", move |page, _| page.status.indicators.push(spinner.clone())));
    assert_eq!(setup.replying(&[NEXT, DONE]).ended(Failed, "still loading", 1).prompts.len(), 1);
}

#[test]
fn a_reply_with_no_json_gets_one_repair_call() {
    assert!(
        plain().replying(&["I would click.", NEXT, DONE]).ended(Passed, "", 1).prompts[1].contains("could not be used")
    );
    assert_eq!(plain().replying(&["I would click."]).ended(Failed, "could not be read", 0).prompts.len(), 4);
}

#[test]
fn a_reply_that_was_cut_off_is_never_acted_on_however_whole_it_looks() {
    let run = plain().run_objective("Go", FakeModel::serving([FakeResponse::ending(NEXT, "length")]));
    assert!(!run.ended(Failed, "cut off", 0).prompts[1].contains("click"));
}

#[test]
fn a_models_refusal_is_a_failure() {
    let run = plain().run_objective("Go", FakeModel::serving([FakeResponse::ending(NEXT, "content_filter")]));
    assert_eq!(run.ended(Failed, "refused", 0).prompts.len(), 2);
}

#[test]
fn points_are_mapped_from_the_image_to_the_page() {
    let canvas = CssRect { x: 600.0, y: 300.0, width: 100.0, height: 100.0 };
    let run = AgentRun::on(|page| page.add("img", "Map").rect = canvas)
        .replying(&[r#"{"step": "click at 540,270"}"#, r#"{"give_up": "No way"}"#]);
    let [InputCommand::Click { spot, .. }] = &run.ended(Failed, "gave up: No way", 1).commands[..] else { panic!() };
    assert_eq!(spot.point, CssPoint { x: 640.0, y: 320.0 });
}

#[test]
fn the_model_can_ask_the_user() {
    let replies = [r#"{"ask": "Which size?"}"#, DONE];
    let run = plain().answering([Answer::Text { text: "Large".into() }]).replying(&replies);
    assert!(run.ended(Passed, "", 0).prompts[1].contains("Large"));
    plain().replying(&replies).ended(Failed, "Which size?", 0);
}

#[test]
fn a_blank_tab_starts_with_no_screenshot_and_knows_of_earlier_runs() {
    let setup = AgentRun::on(|page| {
        (page.status.url, page.status.out_of_reach) = ("about:blank".into(), Some("the tab is blank".into()));
        page.on("", |page, _| page.status.out_of_reach = None);
    });
    let job = Job::Objective { text: "Again".into(), url: None, earlier: vec!["Bought milk".into()] };
    let run = setup.perform(job, FakeModel::saying(&[r#"{"navigate": "shop.test"}"#, DONE]));
    run.ended(Passed, "", 1);
    assert!(run.prompts[0].contains("Bought milk"));
    assert_eq!(run.record.steps.iter().map(|step| step.hinted.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_flows_small_objective_nests_within_its_step() {
    let setting = crate::flow::FlowInputs { has_model: true, given: vec![], ..Default::default() };
    let flow = crate::flow::load("f.yaml", &|_| Ok("steps:\n  - do: get to the second page".into()), &setting).unwrap();
    let run = plain().perform(Job::Flow { flow }, FakeModel::saying(&[NEXT, DONE]));
    assert_eq!(run.ended(Passed, "", 1).record.steps.iter().map(|step| step.depth).collect::<Vec<_>>(), [0, 1, 1]);
}

#[test]
fn with_no_model_nothing_is_done() {
    plain().with(|options| options.model = None).replying(&[NEXT]).ended(CouldNotRun, "needs a vision model", 0);
}

#[test]
fn a_verdict_that_cannot_be_read_is_inconclusive() {
    let setup = plain();
    let (mut run, image) = (setup.executor(Rc::new(FakeModel::saying(&["Looks fine to me!"]))), Image::default());
    let verdict = setup.world.drive(pin!(run.model.judge("a spike", &image))).unwrap().unwrap();
    assert_eq!((verdict.ruling, verdict.expectation.as_str()), (CheckResult::Inconclusive, "a spike"));
}

#[test]
fn a_lost_target_is_never_taken_to_have_become_a_riskier_one() {
    let relocated = |lost: &str, name: &str| {
        let setup = AgentRun::on(|page| drop(page.add("button", name).clone()));
        let reply = format!(r#"{{"hint": "@{name}", "confidence": "high"}}"#);
        let (mut run, action) =
            (setup.executor(Rc::new(FakeModel::saying(&[&reply]))), Action::Click(Target::named(lost)));
        setup.world.drive(pin!(run.relocate(&action))).unwrap().unwrap().is_some()
    };
    assert!(relocated("Save", "Save changes") && relocated("Remove", "Delete"));
    assert!(!relocated("Save", "Delete"));
}

#[test]
fn the_final_check_sees_the_steps_that_a_turn_has_forgotten() {
    let mut replies = vec![NEXT; 12];
    replies.push(DONE);
    let run = plain().replying(&replies);
    let has_first = |call: usize| run.prompts[call].contains("\n1. click button");
    assert_eq!([has_first(12), has_first(13)], [false, true]);
}

#[test]
fn a_step_says_which_of_several_twins_it_took() {
    let setup = AgentRun::on(|page| {
        for row in ["Tent", "Mug"] {
            let add = page.add("button", row);
            (add.name, add.surroundings) = ("Add".into(), vec![row.into()]);
        }
    });
    let run = setup.replying(&[r#"{"click": "C"}"#, STOP]);
    assert_eq!(run.record.steps[0].sentence, r#"click button "Add" near "Mug""#);
    assert!(run.prompts[1].contains(r#"1. click button "Add" near "Mug""#));
}

#[test]
fn the_model_is_reminded_of_a_nameless_target_by_its_hint() {
    let run = AgentRun::on(|page| page.add("button", "Swatch").name.clear()).replying(&[r#"{"click": "B"}"#, STOP]);
    assert_eq!(run.record.steps[0].sentence, "click button");
    assert!(run.prompts[1].contains("1. click [B]"), "{}", run.prompts[1]);
}

#[test]
fn the_model_is_reminded_of_a_point_in_its_own_pixels() {
    let canvas = CssRect { x: 600.0, y: 300.0, width: 100.0, height: 100.0 };
    let run =
        AgentRun::on(|page| page.add("img", "Map").rect = canvas).replying(&[r#"{"step": "click at 540,270"}"#, STOP]);
    assert_eq!(run.record.steps[0].sentence, "click at 640,320");
    assert!(run.prompts[1].contains("1. click at 540,270"));
}

#[test]
fn a_hint_that_has_left_the_view_is_still_named() {
    let setup = AgentRun::on(|page| {
        page.add("button", "Book");
        page.on("Next", |page, _| {
            page.element("Book").reach = Reach::OutOfView;
            page.show("More");
        });
    });
    let run = setup.replying(&[NEXT, r#"{"click": "B"}"#, STOP]);
    assert!(!run.prompts[1].contains("Book"));
    assert_eq!(run.record.steps[1].sentence, r#"click button "Book""#);
}

#[test]
fn the_model_is_shown_what_it_read_for_one_turn_and_at_the_final_check() {
    let setup =
        AgentRun::on(|page| page.add("region", "Flights").text = format!("{}the last", "a flight, ".repeat(100)));
    let run = setup.replying(&[r#"{"step": "read [B] as flights"}"#, NEXT, DONE]);
    assert_eq!([1, 2, 3].map(|call| run.prompts[call].contains("the last\"")), [true, false, true]);
}

/// Slides "Next" along, a little before each look, until it is `END` pixels from the left.
fn slide<const END: u32>(page: &mut Page) {
    page.element("Next").rect.x += 10.0;
    if page.element("Next").rect.x < END.into() {
        page.after(1, slide::<END>);
    } else {
        page.text.push("At rest".into());
    }
}

#[test]
fn what_moves_while_it_is_pictured_is_looked_at_again_once_it_rests() {
    let run = AgentRun::on(|page| page.during_capture = Some(slide::<40>)).replying(&[STOP]);
    assert!(run.prompts[0].contains("At rest"));
}

#[test]
fn what_never_rests_holds_up_the_first_turn_alone() {
    let waited = |moves: Option<fn(&mut Page)>| {
        let setup = AgentRun::on(|page| page.during_capture = moves);
        setup.replying(&[NEXT, NEXT, NEXT, STOP]).ended(Failed, "Enough", 3);
        setup.world.page.borrow().status.at
    };
    assert_eq!(waited(Some(slide::<60_000>)) - waited(None), 600);
}

#[test]
fn a_task_in_a_flow_has_its_steps_timeout() {
    let step = FlowStep { action: Some("see to the page".into()), timeout: Some(2000), ..FlowStep::default() };
    let job = Job::Flow { flow: Flow::default().with_steps([step]) };
    let setup = AgentRun::on(|page| page.status.load = Load::Parsing);
    setup.perform(job, FakeModel::default()).ended(Failed, "still loading after 2 s", 0);
}
