//! An objective on a fake page, with a scripted model and a scripted user.

use std::rc::Rc;

use crate::api::Calls;
use crate::llm::scripted::FakeModel;
use crate::log::{Answer, Question, Record, RunStatus};
use crate::page::InputCommand;
use crate::ports::Ports;
use crate::run::{self, Job};
use crate::step::{Executor, Options};
use crate::testing::fake::{Page, World};

/// Serves as the last turn, and as the check that follows it.
pub const DONE: &str = r#"{"done": "All done", "succeeded": true}"#;

pub struct AgentRun {
    pub world: Rc<World>,
    pub options: Options,
    /// What the user says, in turn. With any, the run is attended.
    pub answers: Vec<Answer>,
    /// What the page does while a question waits.
    meanwhile: Option<fn(&mut Page)>,
}

pub struct AgentOutcome {
    pub record: Record,
    pub status: RunStatus,
    pub summary: String,
    pub commands: Vec<InputCommand>,
    pub prompts: Vec<String>,
    pub asked: Vec<Question>,
}

impl AgentRun {
    /// A page with a button "Next" that always responds, and whatever `build` adds.
    pub fn on(build: impl FnOnce(&mut Page)) -> Self {
        let world = World::new(|page| {
            page.add("button", "Next");
            page.on("Next", |page, _| page.show(&format!("Page {}", page.commands.len())));
            build(page);
        });
        AgentRun {
            world,
            options: Options { model: Some(FakeModel::settings()), ..Options::default() },
            answers: vec![],
            meanwhile: None,
        }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn answering(self, answers: impl IntoIterator<Item = Answer>) -> Self {
        AgentRun { answers: answers.into_iter().collect(), ..self.with(|options| options.attended = true) }
    }

    pub fn while_asked(self, change: fn(&mut Page)) -> Self {
        AgentRun { meanwhile: Some(change), ..self }
    }

    pub fn replying(&self, replies: &[&str]) -> AgentOutcome {
        self.run_objective("Do the task", FakeModel::saying(replies))
    }

    pub fn run_objective(&self, objective: &str, model: FakeModel) -> AgentOutcome {
        self.perform(Job::Objective { text: objective.into(), url: None, earlier: vec![] }, model)
    }

    pub fn executor(&self, model: Rc<FakeModel>) -> Executor {
        let (ports, world) = (Ports { http: model, ..self.world.ports() }, self.world.clone());
        let listener = Rc::new(move |entry| world.record.borrow_mut().apply(entry));
        Executor::new(ports, self.options.clone(), self.world.control.clone(), listener)
    }

    pub fn perform(&self, job: Job, model: FakeModel) -> AgentOutcome {
        let (model, world) = (Rc::new(model), &self.world);
        let mut run = std::pin::pin!(run::perform(self.executor(model.clone()), job, Calls::default()));
        let mut asked = vec![];
        let ending = loop {
            if let Some(ending) = world.drive(run.as_mut()) {
                break ending;
            }
            asked.push(world.record.borrow().question.clone().expect("the run waits, but not for an answer"));
            self.meanwhile.into_iter().for_each(|change| change(&mut world.page.borrow_mut()));
            world
                .control
                .answer(self.answers.get(asked.len() - 1).unwrap_or_else(|| panic!("asked {asked:?}")).clone());
        };
        let (record, commands) = (world.record.borrow().clone(), std::mem::take(&mut world.page.borrow_mut().commands));
        AgentOutcome {
            record,
            status: ending.status,
            summary: ending.summary,
            commands,
            prompts: model.prompts(),
            asked,
        }
    }
}

impl AgentOutcome {
    /// Asserts how the run ended, a part of what it said, and how many input commands reached the page.
    #[track_caller]
    pub fn ended(&self, status: RunStatus, says: &str, commands: usize) -> &Self {
        assert_eq!((self.status, self.commands.len()), (status, commands), "{}", self.summary);
        assert!(self.summary.contains(says), "{}", self.summary);
        self
    }
}
