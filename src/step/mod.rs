//! The executor, which takes one step: it waits for the target, asks the guards, sends the input once, and verifies.
//!
//! It does not know who calls it. What differs between the agent, replay and the API is a [`StepPolicy`].
//! Start reading at `execute.rs`.

mod actionability;
mod attempt;
mod camera;
mod collect;
mod command;
mod console_errors;
mod control;
mod definition;
mod env;
mod error;
mod execute;
mod expectations;
mod failed_requests;
mod find;
mod form;
mod fresh;
mod guards;
mod heal;
mod loading;
mod long_lists;
mod model;
mod open_actions;
mod options;
mod pictures;
mod proof;
mod read_back;
mod reader;
mod redacting_tab;
mod requests;
mod retry;
mod scrolling;
mod search;
mod send;
mod stable_target;
mod stages;
mod stubs;
mod trial;
mod variables;
mod verify;
mod views;
mod wait;
mod widgets;
mod written;

use std::rc::Rc;

pub use camera::Camera;
pub use control::UserControl;
pub use definition::*;
pub use env::Env;
pub use error::{Obstacle, RunError};
pub(crate) use guards::HeldWrites;
pub use model::ModelClient;
pub use open_actions::LateFailure;
pub use options::*;
pub use proof::reads_back;
pub use reader::PageReader;
pub use search::Excerpt;
pub use variables::{Variables, unique_word};

use crate::guard::Secrets;
use crate::language::Action;
use crate::log::Listener;
use crate::page::{DialogAnswer, Element, PageStatus, UserFile};
use crate::ports::{Gate, Ports};
use crate::verify::settle::SettleTracker;

pub struct Executor {
    pub env: Rc<Env>,
    pub reader: Rc<PageReader>,
    pub camera: Camera,
    pub model: ModelClient,
    pub vars: Variables,
    /// The files that `upload` may name.
    pub files: Vec<UserFile>,
    pub observer: Option<Rc<dyn StepObserver>>,
    /// A flow's set-up has passed.
    pub is_set_up: bool,
    pub(crate) guards: guards::Guards,
    pub(crate) actions: open_actions::OpenActions,
    pub(crate) proof: proof::ProofTracker,
    pub(crate) output: collect::Output,
    settling: SettleTracker,
    written: written::Written,
    seen_writes: trial::SeenWrites,
    form: form::FormValues,
    /// The answer for a native dialog that the next action opens.
    armed_answer: Option<DialogAnswer>,
    /// The last control, if it may have a popup open.
    left_open: Option<(Element, widgets::LeftOpen)>,
}

impl Executor {
    pub fn new(ports: Ports, options: Options, control: UserControl, listener: Listener) -> Self {
        let (secrets, gate) = (Rc::new(Secrets::new(&options.secrets)), ports.tab.gate());
        Executor::in_env(Env::new(ports, options, secrets, control, Some(listener)), gate)
    }

    fn in_env(env: Env, gate: Option<Rc<dyn Gate>>) -> Self {
        let env = Rc::new(env);
        let reader = Rc::new(PageReader::new(env.clone()));
        let mut vars = Variables::new(&env.options.vars, env.secrets.clone());
        vars.renew_built_ins(&*env.ports.clock, None);
        Executor {
            camera: Camera::new(env.clone()),
            model: ModelClient::new(env.clone()),
            vars,
            files: env.options.files.clone(),
            observer: None,
            is_set_up: false,
            guards: guards::Guards::new(env.clone(), reader.clone(), gate),
            actions: open_actions::OpenActions::new(env.clone()),
            proof: proof::ProofTracker::default(),
            output: collect::Output::default(),
            settling: SettleTracker::default(),
            written: written::Written::default(),
            seen_writes: Default::default(),
            form: form::FormValues::default(),
            armed_answer: None,
            left_open: None,
            reader,
            env,
        }
    }
}

/// Hears of each step while its page can still be read. The log comes too late for that.
#[async_trait::async_trait(?Send)]
pub trait StepObserver {
    /// The run has opened its start address.
    fn page_opened(&self, url: &str);

    /// The guards have allowed the action, and it is about to be sent to these elements.
    async fn before_send(
        &self,
        executor: &Executor,
        action: &Action,
        targets: &[Element],
        page: &PageStatus,
    ) -> Result<(), RunError>;

    async fn after_step(
        &self,
        executor: &Executor,
        step: &Step,
        result: &StepResult,
        page: &PageStatus,
    ) -> Result<(), RunError>;
}
