//! A page, a clock and a model in memory, so that whole runs test natively and at once.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use async_trait::async_trait;

use crate::Millis;
use crate::api::Calls;
use crate::flow::{self, FlowInputs};
use crate::log::Record;
use crate::page::*;
use crate::ports::*;
use crate::run::{self, Job};
use crate::step::{Executor, Options, UserControl};

type Reaction = Rc<dyn Fn(&mut Page, &InputCommand)>;
type Later = (Millis, Box<dyn FnOnce(&mut Page)>);

#[derive(Default)]
pub struct Page {
    pub status: PageStatus,
    pub elements: Vec<Element>,
    pub text: Vec<String>,
    /// The text of a fresh load in a second tab.
    pub stored_text: Vec<String>,
    /// Every input command that has reached the page.
    pub commands: Vec<InputCommand>,
    /// Given, in turn, instead of `Sent`. Only `NotSent` keeps the command from the page.
    pub deliveries: VecDeque<Delivery>,
    /// If set, every call fails with it.
    pub failure: Option<TabError>,
    pub armed: Option<DialogAnswer>,
    pub captures: usize,
    /// The browser's quota of captures is used up.
    pub must_wait_to_capture: bool,
    /// What happens while the next screenshot is taken.
    pub during_capture: Option<fn(&mut Page)>,
    pub rules: WriteRules,
    /// The writes that have reached the server through [`Page::send`].
    pub received: Vec<String>,
    /// Each held write, whether the core has been told of it, and what happens if it is let through.
    held: Vec<(HeldWrite, bool, Later)>,
    places: BTreeMap<ElementId, CssRect>,
    reactions: Vec<(ElementId, Reaction)>,
    later: Vec<Later>,
}

impl Page {
    /// Adds a control whose id is its name.
    pub fn add(&mut self, role: &str, name: &str) -> &mut Element {
        let rect = CssRect { x: 10.0, y: 40.0 * self.elements.len() as f64, width: 100.0, height: 30.0 };
        let (field, value) = if role == "textbox" { (Some(Field::Text), Some(String::new())) } else { (None, None) };
        self.elements.push(Element {
            id: name.into(),
            role: role.into(),
            name: name.into(),
            interactivity: Interactivity::Native,
            checked: (role == "checkbox").then_some(false),
            origin: "http://shop.test".into(),
            field,
            value,
            rect,
            ..Element::default()
        });
        self.elements.last_mut().unwrap()
    }

    pub fn element(&mut self, name: &str) -> &mut Element {
        self.elements.iter_mut().find(|element| element.id == name).unwrap()
    }

    /// What the page does when the named element gets input, after the default action. `""` is for input with no target.
    pub fn on(&mut self, name: &str, reaction: impl Fn(&mut Page, &InputCommand) + 'static) {
        self.reactions.push((name.into(), Rc::new(reaction)));
    }

    pub fn after(&mut self, delay: Millis, change: impl FnOnce(&mut Page) + 'static) {
        self.later.push((self.status.at + delay, Box::new(change)));
    }

    pub fn show(&mut self, text: &str) {
        self.text.push(text.into());
        self.status.changes.came.push(text.into());
        self.status.changes.mutations += 1;
    }

    pub fn alert(&mut self, text: &str) {
        self.show(text);
        self.status.notices.push(Notice {
            text: text.into(),
            source: NoticeSource::Alert,
            colour: Colour::Red,
            ..Notice::default()
        });
    }

    /// A write that is held if the run holds writes. `sent` happens when it reaches the server.
    pub fn send(&mut self, method: &str, path: &str, sent: impl FnOnce(&mut Page) + 'static) {
        let (id, baseline_at) = ((self.commands.len() * 10 + self.held.len()) as u32, Some(self.status.baseline_at));
        let (line, url) = (format!("{method} {path}"), format!("http://shop.test{path}"));
        let write = HeldWrite { id, method: method.into(), url: url.clone(), baseline_at, ..HeldWrite::default() };
        let method = method.to_owned();
        let arrive = move |page: &mut Page| {
            page.received.push(line);
            sent(page);
            page.status
                .requests
                .last_mut()
                .into_iter()
                .for_each(|request| (request.method, request.url) = (method.clone(), url.clone()));
        };
        if self.rules.hold { self.held.push((write, false, (0, Box::new(arrive)))) } else { arrive(self) }
    }

    /// A timer of the action's. `fire` is given that action's baseline time.
    pub fn set_timer(&mut self, length: Millis, fire: impl FnOnce(&mut Page, Millis) + 'static) {
        let timer = Timer { set: self.status.at, length, baseline_at: Some(self.status.baseline_at), repeats: false };
        self.status.changes.timers.push(timer);
        self.after(length, move |page| {
            page.status.changes.timers.retain(|other| *other != timer);
            fire(page, timer.baseline_at.unwrap());
        });
    }

    /// As [`Page::post`], for the action with this baseline time.
    pub fn post_for(&mut self, baseline_at: Millis, delay: Millis, status: u16) {
        self.post(delay, status);
        let (write, is_earlier) = (self.status.requests.last_mut().unwrap(), baseline_at < self.status.baseline_at);
        (write.baseline_at, write.background) = (Some(baseline_at), is_earlier);
    }

    /// A same-site write that is answered after `delay`.
    pub fn post(&mut self, delay: Millis, status: u16) {
        let (index, url) = (self.status.requests.len(), "http://shop.test/api".into());
        self.status.requests.push(Request {
            method: "POST".into(),
            url,
            same_site: true,
            started: self.status.at,
            ..Request::default()
        });
        self.after(delay, move |page| {
            (page.status.requests[index].ended, page.status.requests[index].status) =
                (Some(page.status.at), Some(status));
        });
    }

    fn take(&mut self, command: &InputCommand) {
        self.commands.push(command.clone());
        let id = match command {
            InputCommand::Click { spot, .. } | InputCommand::Type { spot, .. } | InputCommand::Hover { spot } => {
                spot.element.clone()
            }
            _ => None,
        };
        match (command, self.elements.iter_mut().find(|element| Some(&element.id) == id.as_ref())) {
            (InputCommand::Navigate { url }, _) => {
                (self.status.url, self.status.document) = (url.clone(), self.commands.len().to_string())
            }
            (InputCommand::Type { text, .. }, Some(field)) if field.field == Some(Field::Password) => {
                field.value = Some("•".repeat(text.encode_utf16().count()));
            }
            (InputCommand::Type { text, .. }, Some(field)) => field.value = Some(text.clone()),
            (InputCommand::Click { .. }, Some(control)) => control.checked = control.checked.map(|checked| !checked),
            (InputCommand::AnswerDialog { .. }, _) => self.status.dialog = None,
            _ => {}
        }
        let id = id.unwrap_or_default();
        let reactions: Vec<_> = self.reactions.iter().filter(|(name, _)| *name == id).map(|(_, r)| r.clone()).collect();
        reactions.iter().for_each(|reaction| reaction(self, command));
    }
}

#[derive(Default)]
pub struct World {
    pub page: RefCell<Page>,
    pub input: Cell<Input>,
    /// The model's answers, in turn. With none left, it never answers.
    pub replies: RefCell<VecDeque<Result<HttpReply, String>>>,
    pub requests: RefCell<Vec<HttpRequest>>,
    pub stored: RefCell<BTreeMap<String, String>>,
    pub storage_full: Cell<bool>,
    pub record: RefCell<Record>,
    pub control: UserControl,
    this: Weak<World>,
    now: Rc<Cell<Millis>>,
    /// The earliest moment that anything is sleeping until.
    wake: Cell<Option<Millis>>,
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl World {
    pub fn new(build: impl FnOnce(&mut Page)) -> Rc<Self> {
        let world = World { now: Rc::new(Cell::new(1_000_000)), ..World::default() };
        let (url, document, at) = ("http://shop.test/".into(), "start".into(), world.now.get());
        world.page.borrow_mut().status = PageStatus { url, document, at, baseline_at: at, ..PageStatus::default() };
        build(&mut world.page.borrow_mut());
        Rc::new_cyclic(|this| World { this: this.clone(), ..world })
    }

    pub fn ports(self: &Rc<Self>) -> Ports {
        Ports {
            tab: self.clone(),
            annotator: self.clone(),
            http: self.clone(),
            clock: self.clone(),
            store: self.clone(),
        }
    }

    /// An executor whose log goes into `record`.
    pub fn executor(self: &Rc<Self>, options: Options) -> Executor {
        let world = self.clone();
        Executor::new(
            self.ports(),
            options,
            self.control.clone(),
            Rc::new(move |entry| world.record.borrow_mut().apply(entry)),
        )
    }

    pub fn perform(self: &Rc<Self>, job: Job, options: Options) -> Record {
        self.drive(std::pin::pin!(run::perform(self.executor(options), job, Calls::default())))
            .expect("the run waits for the user");
        self.record.borrow().clone()
    }

    /// Replays a flow file's text.
    pub fn replay(self: &Rc<Self>, yaml: &str) -> Record {
        let flow = flow::load("flow.yaml", &|_| Ok(yaml.into()), &FlowInputs::default()).unwrap();
        self.perform(Job::Flow { flow }, Options::default())
    }

    /// Polls, moving the clock on whenever all is asleep. None if it waits for something other than time.
    pub fn drive<T>(&self, mut future: std::pin::Pin<&mut impl Future<Output = T>>) -> Option<T> {
        let woken = Arc::new(Woken::default());
        let waker = Waker::from(woken.clone());
        loop {
            if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
                return Some(result);
            }
            if !woken.0.swap(false, Ordering::Relaxed) {
                self.now.set(self.wake.take()?);
            }
        }
    }

    /// The page as it is by now.
    fn current(&self) -> Result<std::cell::RefMut<'_, Page>, TabError> {
        let mut page = self.page.borrow_mut();
        page.status.at = self.now.get();
        while let Some(index) = page.later.iter().position(|(due, _)| *due <= self.now.get()) {
            page.later.remove(index).1(&mut page);
        }
        page.failure.clone().map_or(Ok(page), Err)
    }
}

#[async_trait(?Send)]
impl Tab for World {
    fn input(&self) -> Input {
        self.input.get()
    }

    async fn page_status(&self) -> Result<PageStatus, TabError> {
        let mut page = self.current()?;
        page.status.changes.holding = !page.held.is_empty();
        Ok(page.status.clone())
    }

    async fn query(&self, query: &ElementQuery) -> Result<QueryResult, TabError> {
        let mut page = self.current()?;
        let places = page.places.clone();
        if matches!(query, ElementQuery::Viewport | ElementQuery::Moved) {
            page.places = page.elements.iter().map(|element| (element.id.clone(), element.rect)).collect();
        }
        let wanted = |element: &&Element| match query {
            ElementQuery::Moved => places.get(&element.id).is_some_and(|was| *was != element.rect),
            ElementQuery::Element { id } => element.id == *id,
            ElementQuery::Focused => element.focused,
            ElementQuery::Point { at } => element.rect.contains(*at),
            ElementQuery::Options { .. } => element.role == "option",
            ElementQuery::Parts { id } => element.id == *id,
            ElementQuery::Labelled { .. }
            | ElementQuery::Icons { .. }
            | ElementQuery::Popup { .. }
            | ElementQuery::Clock { .. }
            | ElementQuery::LongLists => false,
            ElementQuery::Viewport => element.reach != Reach::OutOfView,
            _ => true,
        };
        Ok(QueryResult {
            url: page.status.url.clone(),
            viewport: VIEWPORT,
            elements: page.elements.iter().filter(wanted).cloned().collect(),
            anchors: match query {
                ElementQuery::Wanted { near: Some(_), .. } => page.elements.clone(),
                _ => vec![],
            },
            text: page.text.join("\n"),
            ..QueryResult::default()
        })
    }

    async fn text(&self) -> Result<PageText, TabError> {
        Ok(PageText { text: self.current()?.text.join("\n"), ..PageText::default() })
    }

    async fn hit_test(&self, id: &ElementId) -> Result<HitTest, TabError> {
        Ok(match self.current()?.elements.iter().find(|element| element.id == *id) {
            None => HitTest::Gone,
            Some(Element { reach: Reach::Covered { by }, .. }) => HitTest::Covered { by: by.clone() },
            Some(element) => {
                HitTest::Clear { spot: HitPoint { element: Some(id.clone()), point: element.rect.centre() } }
            }
        })
    }

    async fn set_baseline(&self, _target: Option<&ElementId>, armed: Option<&DialogAnswer>) -> Result<(), TabError> {
        let mut page = self.current()?;
        let timers = page.status.changes.timers.iter().filter(|timer| timer.baseline_at.is_some()).copied().collect();
        (page.status.baseline_at, page.status.changes, page.armed) =
            (self.now.get(), Changes { timers, ..Changes::default() }, armed.cloned());
        page.status.notices.iter_mut().for_each(|notice| notice.before_baseline = true);
        page.status.indicators.iter_mut().for_each(|indicator| indicator.before_baseline = true);
        Ok(())
    }

    async fn perform(&self, command: &InputCommand) -> Result<Delivery, TabError> {
        let mut page = self.current()?;
        if matches!(command, InputCommand::Leave { element } if !page.element(element).focused) {
            return Ok(Delivery::NotSent { reason: "it has no focus".into(), passing: true });
        }
        let delivery = page.deliveries.pop_front().unwrap_or(Delivery::Sent { caveat: None });
        if !matches!(delivery, Delivery::NotSent { .. }) {
            page.take(command);
        }
        Ok(delivery)
    }

    async fn capture(&self, _hide: &[String]) -> Result<Screenshot, TabError> {
        let mut page = self.current()?;
        page.captures += 1;
        if let Some(change) = page.during_capture.take() {
            change(&mut page);
        }
        Ok(Screenshot { data_url: page.text.len().to_string(), viewport: VIEWPORT, masks: vec![] })
    }

    fn must_wait_to_capture(&self) -> bool {
        self.page.borrow().must_wait_to_capture
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, TabError> {
        let page = self.current()?;
        Ok(vec![TabInfo { id: 0, url: page.status.url.clone(), title: page.status.title.clone(), current: true }])
    }

    async fn release(&self) {}

    async fn open_second(&self) -> Result<Rc<dyn Tab>, TabError> {
        let text = self.current()?.stored_text.clone();
        let second = World { now: self.now.clone(), ..World::default() };
        second.page.borrow_mut().text = text;
        Ok(Rc::new_cyclic(|this| World { this: this.clone(), ..second }))
    }

    fn gate(&self) -> Option<Rc<dyn Gate>> {
        Some(self.this.upgrade()?)
    }
}

#[async_trait(?Send)]
impl Gate for World {
    async fn set_rules(&self, rules: &WriteRules) -> Result<(), TabError> {
        self.current()?.rules = rules.clone();
        Ok(())
    }

    /// The run is one task, which is polled whenever the page could have changed.
    async fn next(&self) -> Result<HeldWrite, TabError> {
        std::future::poll_fn(|_| match self.page.borrow_mut().held.iter_mut().find(|(_, prompts, _)| !prompts) {
            Some((write, prompts, _)) => {
                *prompts = true;
                Poll::Ready(Ok(write.clone()))
            }
            None => Poll::Pending,
        })
        .await
    }

    async fn decide(&self, id: u32, may_go: bool) -> Result<bool, TabError> {
        let mut page = self.current()?;
        let Some(index) = page.held.iter().position(|(write, ..)| write.id == id) else { return Ok(false) };
        let (_, _, (_, arrive)) = page.held.remove(index);
        if may_go {
            arrive(&mut page);
        }
        Ok(true)
    }
}

const VIEWPORT: CssSize = CssSize { width: 1280.0, height: 800.0 };

#[async_trait(?Send)]
impl ImageAnnotator for World {
    async fn draw(&self, screenshot: &Screenshot, _drawing: &Drawing) -> Result<Image, String> {
        Ok(Image {
            media_type: "image/jpeg".into(),
            base64: screenshot.data_url.clone(),
            width: IMAGE_WIDTH,
            height: 675,
        })
    }
}

#[async_trait(?Send)]
impl Http for World {
    async fn post(&self, request: &HttpRequest) -> Result<HttpReply, String> {
        self.requests.borrow_mut().push(request.clone());
        let reply = self.replies.borrow_mut().pop_front();
        match reply {
            Some(reply) => reply,
            None => std::future::pending().await,
        }
    }
}

#[async_trait(?Send)]
impl Clock for World {
    fn now(&self) -> Millis {
        self.now.get()
    }

    async fn sleep(&self, length: Millis) {
        let due = self.now.get() + length;
        std::future::poll_fn(|_| {
            if self.now.get() >= due {
                return Poll::Ready(());
            }
            self.wake.set(Some(self.wake.get().map_or(due, |wake| wake.min(due))));
            Poll::Pending
        })
        .await;
    }
}

#[async_trait(?Send)]
impl Store for World {
    async fn get(&self, key: &str) -> Result<Option<String>, String> {
        Ok(self.stored.borrow().get(key).cloned())
    }

    async fn set(&self, key: &str, value: &str) -> Result<(), String> {
        if self.storage_full.get() {
            return Err("the storage is full".into());
        }
        self.stored.borrow_mut().insert(key.into(), value.into());
        Ok(())
    }

    async fn remove(&self, key: &str) -> Result<(), String> {
        self.stored.borrow_mut().remove(key);
        Ok(())
    }
}
