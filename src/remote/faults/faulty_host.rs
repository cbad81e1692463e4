//! A host on the fake page that injects faults at chosen points. Each port call has two: before and after its effect.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use crate::page::{HeldWrite, WriteRules};
use crate::ports::Gate;
use std::task::Poll;

use async_trait::async_trait;

use crate::llm::scripted::FakeModel;
use crate::page::*;
use crate::ports::*;
use crate::remote::{Awake, Host};
use crate::testing::fake::World;

/// About as many as an undisturbed run has.
const POINTS: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InjectedFault {
    Kill,
    Crash,
    Close,
    NavigateAway,
    /// The next input is not acknowledged, and may or may not have arrived.
    LostInput,
    ProviderDrops,
    ProviderStalls,
    StorageFull,
    Stop,
}

impl InjectedFault {
    pub const ALL: [InjectedFault; 9] = {
        use InjectedFault::*;
        [Kill, Crash, Close, NavigateAway, LostInput, ProviderDrops, ProviderStalls, StorageFull, Stop]
    };
}

/// SplitMix64.
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Rng(seed)
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % limit
    }
}

pub struct FaultyHost {
    pub world: Rc<World>,
    rng: RefCell<Rng>,
    point: Cell<u64>,
    schedule: RefCell<Vec<(u64, InjectedFault)>>,
    /// Those that wait for the next input or request.
    lurking: RefCell<Vec<InjectedFault>>,
    injected: RefCell<Vec<InjectedFault>>,
    this: Weak<FaultyHost>,
}

impl FaultyHost {
    pub fn new(world: Rc<World>, rng: &mut Rng, with_model: bool) -> Rc<Self> {
        let possible = |fault: &InjectedFault| {
            with_model || !matches!(fault, InjectedFault::ProviderDrops | InjectedFault::ProviderStalls)
        };
        let kinds: Vec<InjectedFault> = InjectedFault::ALL.into_iter().filter(possible).collect();
        let schedule = (0..=rng.below(3)).map(|_| (rng.below(POINTS), kinds[rng.below(kinds.len() as u64) as usize]));
        let schedule = schedule.collect();
        Rc::new_cyclic(|this| FaultyHost {
            this: this.clone(),
            world,
            schedule: RefCell::new(schedule),
            rng: RefCell::new(Rng::new(rng.below(u64::MAX))),
            point: Cell::new(0),
            lurking: RefCell::default(),
            injected: RefCell::default(),
        })
    }

    pub fn injected(&self) -> Vec<InjectedFault> {
        self.injected.borrow().clone()
    }

    pub async fn struck_by(&self, fault: InjectedFault) {
        std::future::poll_fn(|_| if self.has_struck(fault) { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    /// For a new worker, on the same page and storage.
    pub fn restart(&self) {
        self.schedule.take();
        self.injected.take();
    }

    fn has_struck(&self, fault: InjectedFault) -> bool {
        self.injected.borrow().contains(&fault)
    }

    async fn point(&self) {
        let point = self.point.replace(self.point.get() + 1);
        let due: Vec<_> = self.schedule.borrow().iter().filter(|(at, _)| *at == point).map(|due| due.1).collect();
        due.iter().for_each(|&fault| self.strike(fault));
        if self.has_struck(InjectedFault::Kill) {
            std::future::pending::<()>().await;
        }
        if !due.is_empty() {
            self.world.sleep(1).await;
        }
    }

    fn strike(&self, fault: InjectedFault) {
        let mut page = self.world.page.borrow_mut();
        match fault {
            InjectedFault::LostInput | InjectedFault::ProviderDrops | InjectedFault::ProviderStalls => {
                return self.lurking.borrow_mut().push(fault);
            }
            InjectedFault::Crash => page.failure = Some(TabError::Crashed),
            InjectedFault::Close => page.failure = Some(TabError::Closed),
            InjectedFault::NavigateAway => {
                (page.status.url, page.status.document) = ("http://shop.test/away".into(), "away".into());
                page.elements.clear();
            }
            InjectedFault::StorageFull => self.world.storage_full.set(true),
            InjectedFault::Kill | InjectedFault::Stop => {}
        }
        self.injected.borrow_mut().push(fault);
    }

    fn springs(&self, fault: InjectedFault) -> bool {
        let found = self.lurking.borrow().iter().position(|&lurking| lurking == fault);
        found.map(|index| self.injected.borrow_mut().push(self.lurking.borrow_mut().remove(index))).is_some()
    }

    async fn around<T>(&self, call: impl Future<Output = T>) -> T {
        self.point().await;
        let result = call.await;
        self.point().await;
        result
    }

    async fn deliver(&self, command: &InputCommand) -> Result<Delivery, TabError> {
        if self.has_struck(InjectedFault::NavigateAway) {
            return Ok(Delivery::NotSent { reason: "the target has gone".into(), passing: true });
        }
        if !self.springs(InjectedFault::LostInput) {
            return Tab::perform(&*self.world, command).await;
        }
        if self.rng.borrow_mut().below(2) == 0 {
            Tab::perform(&*self.world, command).await?;
        }
        Ok(Delivery::Unknown { reason: "the page did not answer".into() })
    }

    /// A model that tells the truth about the screen, and clicks for as long as it sees no result.
    async fn answer(&self, request: &HttpRequest) -> Result<HttpReply, String> {
        if self.springs(InjectedFault::ProviderDrops) {
            return Err("connection reset".into());
        }
        if self.springs(InjectedFault::ProviderStalls) {
            std::future::pending::<()>().await;
        }
        let shows = |text: &str| self.world.page.borrow().text.iter().any(|line| line == text);
        let reply = match (shows("Added"), shows("Ordered")) {
            (false, _) => r#"{"click": "@Add", "succeeded": false}"#,
            (true, false) => r#"{"click": "@Order"}"#,
            (true, true) => r#"{"done": true, "succeeded": true}"#,
        };
        FakeModel::saying(&[reply]).post(request).await
    }
}

#[async_trait(?Send)]
impl Host for Rc<FaultyHost> {
    async fn ports(&self, _tab: Option<&TabSettings>) -> Result<Ports, TabError> {
        Ok(Ports { tab: self.clone(), http: self.clone(), store: self.clone(), ..self.world.ports() })
    }

    fn store(&self) -> Rc<dyn Store> {
        self.clone()
    }

    fn clock(&self) -> Rc<dyn Clock> {
        self.world.clone()
    }

    fn stay_awake(&self) -> Awake {
        Box::new(())
    }
}

#[async_trait(?Send)]
impl Tab for FaultyHost {
    fn input(&self) -> Input {
        self.world.input.get()
    }

    async fn page_status(&self) -> Result<PageStatus, TabError> {
        self.around(self.world.page_status()).await
    }

    async fn query(&self, query: &ElementQuery) -> Result<QueryResult, TabError> {
        self.around(self.world.query(query)).await
    }

    async fn text(&self) -> Result<PageText, TabError> {
        self.around(self.world.text()).await
    }

    async fn hit_test(&self, element: &ElementId) -> Result<HitTest, TabError> {
        self.around(self.world.hit_test(element)).await
    }

    async fn set_baseline(&self, target: Option<&ElementId>, armed: Option<&DialogAnswer>) -> Result<(), TabError> {
        self.around(self.world.set_baseline(target, armed)).await
    }

    async fn perform(&self, command: &InputCommand) -> Result<Delivery, TabError> {
        self.around(self.deliver(command)).await
    }

    async fn capture(&self, hide: &[String]) -> Result<Screenshot, TabError> {
        self.around(self.world.capture(hide)).await
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, TabError> {
        self.around(self.world.tabs()).await
    }

    async fn release(&self) {
        self.around(self.world.release()).await;
    }

    fn gate(&self) -> Option<Rc<dyn Gate>> {
        Some(self.this.upgrade()?)
    }
}

#[async_trait(?Send)]
impl Gate for FaultyHost {
    async fn set_rules(&self, rules: &WriteRules) -> Result<(), TabError> {
        self.around(self.world.set_rules(rules)).await
    }

    async fn next(&self) -> Result<HeldWrite, TabError> {
        let write = self.world.next().await;
        self.point().await;
        write
    }

    async fn decide(&self, id: u32, may_go: bool) -> Result<bool, TabError> {
        self.around(self.world.decide(id, may_go)).await
    }
}

#[async_trait(?Send)]
impl Http for FaultyHost {
    async fn post(&self, request: &HttpRequest) -> Result<HttpReply, String> {
        self.around(self.answer(request)).await
    }
}

#[async_trait(?Send)]
impl Store for FaultyHost {
    async fn get(&self, key: &str) -> Result<Option<String>, String> {
        self.around(self.world.get(key)).await
    }

    async fn set(&self, key: &str, value: &str) -> Result<(), String> {
        self.around(self.world.set(key, value)).await
    }

    async fn remove(&self, key: &str) -> Result<(), String> {
        self.around(self.world.remove(key)).await
    }
}
