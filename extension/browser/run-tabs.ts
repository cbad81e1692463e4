// Implements the core's `Tab` port with the extension APIs. It holds all tabs of one run and acts in one at a time.

import type {
  ConsoleMessage,
  Delivery,
  DialogAnswer,
  ElementQuery,
  Emulation,
  HeldWrite,
  HitTest,
  Input,
  InputCommand,
  OwnAnswer,
  OwnRequest,
  PageStatus,
  PageText,
  PictureComparison,
  PictureRequest,
  PromptAnswer,
  QueryResult,
  Screenshot,
  Stub,
  StubAnswer,
  TabInfo,
  TabSettings,
  WriteRules,
} from "../generated/types.ts";
import type { FrameEvent } from "../page/events.ts";
import type { Frames } from "../tab/frames.ts";
import { performInPage } from "../tab/page-input.ts";
import { comparePicture } from "../tab/pictures.ts";
import { TabFailure, type TabPort } from "../tab/port.ts";
import { consoleMessages, hitTest, query, text } from "../tab/query.ts";
import { sendRequest } from "../tab/request.ts";
import { isWeb, originOf } from "../tab/urls.ts";
import { AllowList, removeAllowList } from "./allow-list.ts";
import { AttachedTab } from "./attached-tab.ts";
import { capture, mustWaitToCapture } from "./capture.ts";
import { Downloads } from "./downloads.ts";
import { resetColorScheme } from "./emulation.ts";
import { navigate, notSent, SENT } from "./navigate.ts";
import { Navigation } from "./navigation-state.ts";
import { News } from "./news.ts";
import { TabOwnership } from "./ownership.ts";
import { Prompts } from "./prompts.ts";
import { RequestLog } from "./request-log.ts";
import { copySessionStorage, openBeside } from "./second-tab.ts";
import { RunStubs } from "./stubs.ts";
import { performTrusted } from "./trusted-input.ts";
import { ignore, listen, messageOf, within } from "./waiting.ts";
import { WriteGate } from "./write-gate.ts";

const CLOSE_WITHIN = 5000;

/** How a `RunTabs` reaches the list of attachments that it is in. */
export interface Attachments {
  attachSecond(tab: number, working: RunTabs): Promise<RunTabs>;
  forget(attachment: RunTabs): Promise<void>;
}

export class RunTabs implements TabPort {
  readonly id = crypto.randomUUID();
  readonly input: Input;
  readonly #life = new AbortController();
  readonly signal = this.#life.signal;
  readonly #owned: TabOwnership;
  readonly #requestLog: RequestLog;
  readonly #navigation: Navigation;
  readonly #downloads: Downloads;
  readonly #news: News;
  readonly #allowList: AllowList;
  readonly #gate: WriteGate;
  readonly #stubs: RunStubs;
  /** In the order in which they opened. */
  readonly #tabs: AttachedTab[] = [];
  /** Changes only in a status poll or by a command, never between a hit test and its input. */
  #current: AttachedTab;
  /** Tabs that have opened since the run last chose its current tab. */
  #newTabs: AttachedTab[] = [];
  /** As in a browser, one input allows one popup. */
  #mayOpen = false;
  #doingForPage: Promise<unknown> | undefined;
  #second: Promise<RunTabs> | undefined;
  /** These two hold for the tabs that open later, too. */
  #emulation: Emulation = { viewport: null, colorScheme: null, locale: null, timezone: null };
  #inBackground = false;
  readonly #prompts: Prompts;
  #baseline: { at: number; in: AttachedTab; followed: AttachedTab[]; armed: DialogAnswer | null; inFront: boolean };

  constructor(
    first: number,
    all: chrome.tabs.Tab[],
    settings: TabSettings,
    private readonly attachments: Attachments,
    /** The `RunTabs` that this is the second tab of. A second tab is closed when it is released. */
    private readonly working?: RunTabs,
  ) {
    this.input = settings.input;
    this.#owned = new TabOwnership(first, all);
    this.#allowList = new AllowList(this.signal, settings.allow, this.#owned.concerns);
    this.#gate = new WriteGate(this.signal, this.#owned, working && first);
    this.#stubs = new RunStubs(this.#owned);
    this.#requestLog = new RequestLog(this.signal, this.#owned.concerns, this.#allowList.note);
    this.#navigation = new Navigation(this.signal, this.#owned.concerns, this.#requestLog);
    this.#downloads = new Downloads(this.signal);
    this.#news = new News(this.signal, this.#owned.concerns);
    this.#prompts = new Prompts(this.signal, (tab) => this.owns(tab));
    this.#current = new AttachedTab(first, undefined, this.#navigation, this);
    this.#tabs.push(this.#current);
    const inFront = all.some(({ id, active }) => id === first && active);
    this.#baseline = { at: Date.now(), in: this.#current, followed: [], armed: null, inFront };
    this.#owned.watch(this.signal, {
      opened: (tab, url, opener) => this.#adopt(tab, url, opener),
      closed: (tab) => this.#close(tab),
      disowned: (tab) => this.#disown(tab).catch(ignore),
    });
    // The debugger is thrown off a tab that shows one of the browser's own pages.
    listen(this.signal, chrome.webNavigation.onCommitted, ({ tabId, frameId }) => {
      if (frameId === 0) this.#attached(tabId)?.listenForDialogs();
    });
  }

  async start(): Promise<void> {
    await Promise.all([this.#allowList.install(this.#owned.foreign), this.#current.listenForDialogs()]);
  }

  owns(tab: number): boolean {
    return this.#attached(tab) !== undefined;
  }

  /** Handles an event from page code. Pages can forge these, so none grants more than a real click would. */
  onEvent(id: number, frame: number, event: FrameEvent): void {
    const tab = this.#attached(id);
    if (event.kind === "changed") this.#news.note();
    if (event.kind === "left") tab?.recordFinalStatus(frame, event.baselineAt, event.pageStatus);
    if (event.kind === "held" && tab) this.#gate.onEvent({ tab, frame, document: event.document, write: event.write });
    if (!tab?.dialogs) return;
    if (event.kind === "started") tab.syncDialogs(frame).catch(ignore);
    else if (event.kind === "dialog") tab.dialogs.record(event);
    else if (event.kind === "close" && frame === 0 && tab.openedForPage) this.#doForPage(this.#remove(tab));
    else if (event.kind === "open" && isWeb(event.url) && this.#mayOpen) this.#doForPage(this.#openFor(tab, event.url));
  }

  nextNews(): Promise<void> {
    return this.#news.next;
  }

  async pageStatus(): Promise<PageStatus> {
    this.#news.reset();
    const [status, url] = [await this.#status(), this.#prompts.turnedAway];
    return url ? { ...status, url, httpStatus: 401, loadError: "it asks for an HTTP sign-in" } : status;
  }

  async #status(): Promise<PageStatus> {
    for (;;) {
      const tab = await this.#follow();
      try {
        const requests = (url: string): PageStatus["requests"] =>
          this.#requestLog.requests(tab.id, url, this.#owned.own, this.#baseline.at);
        const [pageStatus, downloads] = await Promise.all([
          tab.pageStatus(requests),
          this.#downloads.list((item) => this.#made(item)),
        ]);
        await this.#doingForPage;
        if (this.#newTabs.length > 0 || tab.closed) continue;
        const { at: baselineAt, followed } = this.#baseline;
        // A tab that opens for a download closes again without ever showing a page.
        const shown = followed.filter((opened) => !opened.closed || opened.navigationState.committed);
        const changes = {
          ...pageStatus.changes,
          downloads,
          tabOpened: shown.length > 0,
          tabClosed: [this.#baseline.in, ...shown].some((left) => left.closed),
          blockedUrls: this.#allowList.blocked(this.#owned.own, true),
          blockedFrames: this.#allowList.blocked(this.#owned.own, false),
        };
        return { ...pageStatus, baselineAt, changes };
      } catch (error) {
        if (!tab.closed) throw error;
      }
    }
  }

  get holdsWrites(): boolean {
    return this.#gate.isOn;
  }

  get keepsAnswers(): boolean {
    return this.#gate.keepsAnswers;
  }

  get stubs(): Stub[] {
    return this.working?.stubs ?? this.#stubs.list;
  }

  setWriteRules(rules: WriteRules): Promise<void> {
    return this.#gate.set(rules, this.#open());
  }

  nextHeld(): Promise<HeldWrite> {
    return this.#gate.next();
  }

  decideHeld(id: number, decision: boolean | StubAnswer): Promise<boolean> {
    return this.#gate.decide(id, decision);
  }

  async query(elementQuery: ElementQuery): Promise<QueryResult> {
    return query(await this.#frames(), elementQuery);
  }

  async text(): Promise<PageText> {
    return text(await this.#frames());
  }

  async hitTest(element: string): Promise<HitTest> {
    return hitTest(await this.#frames(), element);
  }

  async setBaseline(target: string | null, armed: DialogAnswer | null): Promise<void> {
    const tab = this.#current;
    // Other tabs get a baseline too, so that their changes are known if the run returns to one.
    const baselines = this.#open().map((open) =>
      open === tab ? open.setBaseline(target, armed) : open.setBaseline(null, null).catch(ignore),
    );
    const [details] = await Promise.all([chrome.tabs.get(tab.id).catch(ignore), ...baselines]);
    this.#baseline = {
      at: Date.now(),
      in: tab,
      followed: [],
      armed,
      inFront: details?.active ?? this.#baseline.inFront,
    };
    this.#requestLog.setBaseline(this.#baseline.at);
    this.#downloads.setBaseline();
    this.#allowList.setBaseline(this.#owned.own);
  }

  async perform(command: InputCommand): Promise<Delivery> {
    const tab = this.#current;
    if (this.signal.aborted) return notSent("the run has ended");
    if (tab.closed) return notSent("the tab has closed", true);
    if (command.kind === "switch_tab") return this.#switch(command.tab);
    if (command.kind === "close_tab") return this.#closeCurrent();
    if (command.kind === "emulate") return this.#emulate(command.emulation);
    if (command.kind === "set_stubs") return this.#setStubs(command.stubs);
    if (command.kind === "answer_prompts") return this.#answerPrompts(command.origin, command.answer);
    const dialog = tab.debugger?.dialog;
    if (command.kind === "answer_dialog") {
      if (!tab.debugger || !dialog) return notSent("no dialog is open", true);
      return orUnknown(tab.debugger.answer(command.answer).then(() => SENT));
    }
    if (dialog) return notSent(`the page's ${dialog.kind} dialog is open; accept or dismiss it first`);
    if (
      command.kind === "navigate" ||
      command.kind === "back" ||
      command.kind === "forward" ||
      command.kind === "reload"
    ) {
      return (await tab.mayLeave()) ? navigate(tab, command) : SENT;
    }
    const attaching = tab.trusted();
    const [frames] = await Promise.all([tab.frames.list(), attaching.catch(ignore)]);
    if (tab.frames.refused) return notSent("the browser lets no extension touch this page", true);
    const session = await attaching;
    if (this.signal.aborted) return notSent("the run has ended");
    this.#mayOpen = true;
    return orUnknown(session ? performTrusted(session.send, frames, command) : performInPage(frames, command));
  }

  async capture(hide: string[]): Promise<Screenshot> {
    for (;;) {
      const tab = this.#current.closed ? await this.#follow() : this.#current;
      try {
        return await capture(tab, hide);
      } catch (error) {
        if (!tab.closed && this.#newTabs.length === 0) throw error;
        await this.#follow();
      }
    }
  }

  get mustWaitToCapture(): boolean {
    return mustWaitToCapture(this.#current);
  }

  async send(request: OwnRequest): Promise<OwnAnswer> {
    return sendRequest(await this.#frames(), request);
  }

  async comparePicture(request: PictureRequest): Promise<PictureComparison> {
    const tab = this.#current;
    return comparePicture(await this.#frames(), () => capture(tab, request.hide, { format: "png" }), request);
  }

  async tabs(): Promise<TabInfo[]> {
    const found = await Promise.all(this.#open().map(({ id }) => chrome.tabs.get(id).catch(ignore)));
    return found.flatMap((tab) =>
      tab?.id === undefined
        ? []
        : [{ id: tab.id, url: tab.url ?? "", title: tab.title ?? "", current: tab.id === this.#current.id }],
    );
  }

  async console(): Promise<ConsoleMessage[]> {
    return consoleMessages(await this.#frames());
  }

  async runInBackground(): Promise<void> {
    this.#inBackground = true;
    await this.#current.attachDisplay();
  }

  async #setStubs(stubs: Stub[]): Promise<Delivery> {
    try {
      await this.#stubs.set(stubs);
    } catch (error) {
      return notSent(messageOf(error));
    }
    await Promise.all(this.#open().map(({ frames }) => frames.renew()));
    return SENT;
  }

  async #emulate(emulation: Emulation): Promise<Delivery> {
    try {
      await this.#current.emulate(emulation);
    } catch (error) {
      if (error instanceof TabFailure) throw error;
      return notSent(messageOf(error));
    }
    Object.assign(this.#emulation, Object.fromEntries(Object.entries(emulation).filter(([, value]) => value !== null)));
    return SENT;
  }

  async #answerPrompts(origin: string, answer: PromptAnswer): Promise<Delivery> {
    try {
      if (answer.kind === "sign_in") this.#prompts.signIn(origin, answer.user, answer.password);
      else if (answer.kind === "permission")
        await this.#prompts.setPermission(origin, answer.permission, answer.allowed);
      else {
        await this.#prompts.setPermission(origin, "location", true);
        const session = await this.#current.attachDisplay();
        await session?.send("Emulation.setGeolocationOverride", { ...answer.location, accuracy: 10 });
      }
    } catch (error) {
      if (error instanceof TabFailure) throw error;
      return notSent(messageOf(error));
    }
    if (answer.kind !== "sign_in") return SENT;
    const url = this.#prompts.turnedAway;
    return this.perform(url ? { kind: "navigate", url } : { kind: "reload" });
  }

  /** Gives a tab the run's emulation, and its leave to work in the background. */
  async #setUpDisplay(tab: AttachedTab): Promise<void> {
    if (Object.values(this.#emulation).some(Boolean)) await tab.emulate(this.#emulation).catch(ignore);
    if (this.#inBackground) await tab.attachDisplay().catch(ignore);
  }

  openSecond(): Promise<TabPort> {
    this.#second = this.#openSecond(this.#second);
    return this.#second;
  }

  async #openSecond(earlier: Promise<RunTabs> | undefined): Promise<RunTabs> {
    // A check that was cancelled has left its tab open.
    await earlier?.then((second) => second.release(), ignore);
    const working = await this.#current.details();
    const id = await openBeside(working);
    this.#owned.second.add(id);
    try {
      await copySessionStorage(working, id);
      const second = await this.attachments.attachSecond(id, this);
      await this.#setUpDisplay(second.#current);
      return second;
    } catch (error) {
      await chrome.tabs.remove(id).catch(ignore);
      throw error;
    }
  }

  async release(): Promise<void> {
    if (this.signal.aborted) return;
    this.#life.abort();
    // A stopped run leaves its second tab open. A second tab is closed while its writes are still blocked.
    await this.#second?.then((second) => second.release(), ignore);
    if (this.working)
      await Promise.all(this.#open().map((tab) => within(CLOSE_WITHIN, this.#remove(tab).catch(ignore))));
    await Promise.all([
      ...this.#tabs.map((tab) => tab.release()),
      this.#allowList.isActive && removeAllowList(),
      this.#gate.remove(),
      this.#stubs.set([]).catch(ignore),
      this.#prompts.reset(),
      this.#emulation.colorScheme && resetColorScheme(),
      this.attachments.forget(this),
    ]);
  }

  #frames(): Promise<Frames> {
    return this.#current.frames.listCached();
  }

  #open(): AttachedTab[] {
    return this.#tabs.filter((tab) => !tab.closed);
  }

  #attached(id: number): AttachedTab | undefined {
    return this.#tabs.find((tab) => tab.id === id);
  }

  /** Switches to the newest tab or, if the current one has closed, back to its opener. */
  async #follow(): Promise<AttachedTab> {
    const newTabs = this.#newTabs.splice(0);
    this.#baseline.followed.push(...newTabs);
    let next: AttachedTab | undefined = newTabs.findLast((tab) => !tab.closed) ?? this.#current;
    while (next?.closed) next = next.opener;
    next ??= this.#open().at(-1);
    if (!next) throw new TabFailure({ kind: "closed" });
    await this.#enter(next);
    return next;
  }

  /** Makes a tab current. It is brought to the front only if the run's tab was in front. */
  async #enter(tab: AttachedTab): Promise<void> {
    if (tab === this.#current) return;
    this.#current = tab;
    if (this.#baseline.inFront) await chrome.tabs.update(tab.id, { active: true }).catch(ignore);
    await this.#setUpDisplay(tab);
  }

  #adopt(id: number, url: string, opener: number): void {
    const wasForeign = this.#owned.foreign.has(id);
    if (!this.#owned.claim(id)) return;
    if (wasForeign) this.#refreshRules().catch(ignore);
    const tab = new AttachedTab(id, this.#attached(opener), this.#navigation, this);
    tab.navigationState.expect(url);
    tab.debugger?.setBaseline(this.#baseline.armed);
    tab.dialogs?.arm([], this.#baseline.armed);
    tab.listenForDialogs();
    this.#tabs.push(tab);
    this.#newTabs.push(tab);
  }

  #refreshRules(): Promise<unknown> {
    return Promise.all([this.#allowList.install(this.#owned.foreign), this.#gate.refresh(), this.#stubs.refresh()]);
  }

  #doForPage(doing: Promise<void>): void {
    this.#doingForPage = Promise.allSettled([this.#doingForPage, within(CLOSE_WITHIN, doing)]).then(ignore);
  }

  async #openFor(opener: AttachedTab, url: string): Promise<void> {
    this.#mayOpen = false;
    const { windowId, index, active } = await opener.details();
    const { id = -1 } = await chrome.tabs.create({ url, windowId, index: index + 1, active, openerTabId: opener.id });
    this.#adopt(id, url, opener.id);
    const tab = this.#attached(id);
    if (tab) tab.openedForPage = true;
  }

  async #remove(tab: AttachedTab): Promise<void> {
    await chrome.tabs.remove(tab.id);
    this.#close(tab.id);
  }

  #close(id: number): void {
    const tab = this.#attached(id);
    if (tab) tab.closed = true;
    this.#requestLog.abandon(id);
  }

  /** The allow-list applies to a new tab until its owner is known, so reload a user's page that it blocked. */
  async #disown(id: number): Promise<void> {
    this.#navigation.forget(id);
    await this.#refreshRules();
    const url = this.#allowList.lastBlocked(id);
    if (url && this.#owned.foreign.has(id)) await chrome.tabs.update(id, { url });
  }

  async #switch(id: number): Promise<Delivery> {
    const tab = this.#attached(id);
    if (!tab || tab.closed) return notSent("that tab has closed, or is not the run's");
    await this.#enter(tab);
    return SENT;
  }

  async #closeCurrent(): Promise<Delivery> {
    if (this.#open().length === 1) return notSent("it is the run's only tab");
    const tab = this.#current;
    if (!(await tab.mayLeave())) return SENT;
    // A `beforeunload` prompt blocks the removal, hence the timeout.
    return orUnknown(within(CLOSE_WITHIN, this.#remove(tab), tab.debugger?.frozen).then(() => SENT));
  }

  /** Whether a download came from one of the run's tabs, as far as its addresses tell. */
  #made({ url, referrer }: chrome.downloads.DownloadItem): boolean {
    if (url.startsWith("data:") || this.#requestLog.wasRequested(url, this.#owned.own)) return true;
    const origins = new Set(this.#tabs.flatMap((tab) => tab.frames.origins));
    return [url, referrer ?? ""].some((address) => address.startsWith("blob:null") || origins.has(originOf(address)));
  }
}

/** Input that threw may still have reached the page, so its delivery is unknown. */
function orUnknown(delivery: Promise<Delivery>): Promise<Delivery> {
  return delivery.catch((error) => ({ kind: "unknown", reason: messageOf(error) }));
}
