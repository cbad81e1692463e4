//! Tests the view model with real runs on the fake page. Tests send commands as the UI does and read the updates.

mod flows;
mod persistence;
mod recording;
mod redaction;
mod rows;
mod runs;
mod settings;

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};

use super::*;
use crate::ports::{Clock, HttpReply};
use crate::step::Executor;
use crate::testing::fake::{Page, World};

#[derive(Default)]
struct Worker {
    world: Rc<World>,
    tasks: RefCell<Vec<LocalBoxFuture<'static, ()>>>,
    sent: RefCell<Vec<Value>>,
    badges: RefCell<Vec<String>>,
    started: RefCell<Vec<(Job, Options, TabSettings)>>,
    outlined: RefCell<Vec<CssRect>>,
    /// If set, the next run only replays this log.
    script: RefCell<Option<Vec<Entry>>>,
    interrupted: Option<Vec<Entry>>,
}

#[async_trait(?Send)]
impl PanelHost for Worker {
    fn connect_agent(&self) {}
    fn send_to_agent(&self, _message: &crate::remote::Message) {}
    fn disconnect_agent(&self) {}

    async fn run(
        &self,
        job: Job,
        options: Options,
        tab: TabSettings,
        control: Control,
        listener: Rc<dyn Fn(Entry)>,
    ) -> Result<Ending, String> {
        self.started.borrow_mut().push((job.clone(), options.clone(), tab));
        if let Some(log) = self.script.take() {
            log.into_iter().for_each(&*listener);
            return Ok(Ending::default());
        }
        Ok(crate::run::perform(Executor::new(self.world.ports(), options, control.user, listener), job, control.calls)
            .await)
    }

    async fn interrupted(&self) -> Option<Vec<Entry>> {
        self.interrupted.clone()
    }

    async fn test_model(&self, _model: &ModelSettings) -> Result<String, String> {
        Ok("it answered".into())
    }

    async fn attach_tab(&self, _tab: u32) -> Result<Ports, String> {
        Ok(self.world.ports())
    }

    fn outline(&self, _tab: u32, rect: CssRect) {
        self.outlined.borrow_mut().push(rect);
    }

    async fn start_recording(&self, _tab: u32) -> Result<(), String> {
        Ok(())
    }

    async fn set_picking(&self, _on: bool) {}

    async fn stop_recording(&self) {}

    fn has_trusted_input(&self) -> bool {
        true
    }

    fn store(&self) -> Rc<dyn Store> {
        self.world.clone()
    }

    fn now(&self) -> Millis {
        self.world.now()
    }

    fn stay_awake(&self) -> Awake {
        Box::new(())
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        self.tasks.borrow_mut().push(task);
    }

    fn send(&self, _viewer: u32, update: &PanelUpdate) {
        self.sent.borrow_mut().push(json!(update));
    }

    fn set_badge(&self, badge: &Badge) {
        self.badges.borrow_mut().push(badge.text.clone());
    }
}

struct Popup {
    worker: Rc<Worker>,
    panel: Panel,
}

impl Popup {
    fn on(build: impl FnOnce(&mut Page)) -> Self {
        Popup::of(Worker { world: World::new(build), ..Worker::default() })
    }

    fn of(worker: Worker) -> Self {
        let worker = Rc::new(worker);
        let panel = worker.world.drive(pin!(Panel::load(worker.clone()))).unwrap();
        let popup = Popup { worker, panel };
        popup.look_at("http://shop.test/");
        popup
    }

    /// A popup on a new worker, which has only what was stored.
    fn restarted(&self) -> Self {
        Popup::of(Worker { world: self.worker.world.clone(), ..Worker::default() })
    }

    fn look_at(&self, url: &str) {
        self.send(json!({ "kind": "look", "tab": { "id": 7, "url": url, "title": "Shop" } }));
    }

    fn send_only(&self, command: Value) {
        self.panel.handle(1, serde_json::from_value(command).unwrap());
    }

    fn send(&self, command: Value) {
        self.send_only(command);
        self.run_tasks();
    }

    fn press(&self, kind: &str) {
        self.send(json!({ "kind": kind }));
    }

    fn set(&self, change: Value) {
        self.send(json!({ "kind": "set", "change": change }));
    }

    fn run(&self, text: &str) {
        self.send(json!({ "kind": "draft", "text": text }));
        self.send(json!({ "kind": "start", "intent": "do" }));
    }

    /// Runs spawned tasks until all have ended or are waiting for the user.
    fn run_tasks(&self) {
        let Worker { world, tasks, .. } = &*self.worker;
        let mut waiting = vec![];
        world.drive(pin!(std::future::poll_fn(|context| {
            loop {
                waiting.append(&mut tasks.take());
                waiting.retain_mut(|task| task.as_mut().poll(context).is_pending());
                if tasks.borrow().is_empty() {
                    return if waiting.is_empty() { Poll::Ready(()) } else { Poll::Pending };
                }
            }
        })));
        tasks.borrow_mut().append(&mut waiting);
    }

    fn with_model(self, replies: &[Value]) -> Self {
        self.set(json!({ "kind": "provider", "provider": "ollama" }));
        self.worker.world.replies.borrow_mut().extend(replies.iter().map(|reply| {
            let body = json!({ "choices": [{ "message": { "content": reply.to_string() }, "finish_reason": "stop" }] });
            Ok(HttpReply { status: 200, headers: vec![], body: body.to_string() })
        }));
        self
    }

    fn last(&self, kind: &str) -> Value {
        self.worker.sent.borrow().iter().rfind(|update| update["kind"] == kind).cloned().unwrap_or_default()
    }

    fn view(&self, kind: &str) -> Value {
        self.last(kind)["view"].take()
    }

    fn notice(&self) -> String {
        self.view("shell")["notice"]["text"].as_str().unwrap_or_default().into()
    }

    fn everything_sent(&self) -> String {
        json!(*self.worker.sent.borrow()).to_string()
    }

    fn last_options(&self) -> Options {
        self.worker.started.borrow().last().unwrap().1.clone()
    }

    fn commands(&self) -> usize {
        self.worker.world.page.borrow().commands.len()
    }

    fn stored(&self, key: &str) -> Option<String> {
        self.worker.world.stored.borrow().get(key).cloned()
    }
}

fn shop(page: &mut Page) {
    page.add("textbox", "Name");
    page.add("button", "Save");
    page.on("Save", |page, _| page.show("All saved"));
    page.add("button", "Dead");
}
