// Implements the core's `Tab` port from inside the page.

import type * as core from "../../extension/generated/types.ts";
import { before } from "../../extension/page/hooks/wrap.ts";
import { PageDialogs, performInPage } from "../../extension/tab/page-input.ts";
import { comparePicture } from "../../extension/tab/pictures.ts";
import type { TabPort } from "../../extension/tab/port.ts";
import * as see from "../../extension/tab/query.ts";
import { sendRequest } from "../../extension/tab/request.ts";
import { TabWatcher } from "../../extension/tab/tab-watcher.ts";
import type { Picture } from "./api.ts";
import { documentOf, OURS, PageFrames, type Realm } from "./frames.ts";
import { arrivalStatus, type Handover, Leaving, withHandover } from "./navigation.ts";
import { dataUrlOf, TabSharing } from "./screenshots.ts";
import { suspectedRoots } from "./shadow-roots.ts";

const SENT: core.Delivery = { kind: "sent", caveat: null };

export class PageTab implements TabPort {
  readonly input = "page";
  /** The image that the caller passed for the current call. */
  image: Picture | undefined;
  readonly #life = new AbortController();
  readonly #frames = new PageFrames(this.#life.signal, () => this.#window);
  readonly #watch = new TabWatcher();
  readonly #dialogs = new PageDialogs();
  readonly #sharing = new TabSharing();
  #armed = false;
  #stubs: core.Stub[] = [];
  readonly #leaving = new WeakMap<Document, Leaving>();
  /** What the previous page handed over. Cleared at the next action. */
  handover: Handover | undefined;
  /** The action opened a window or a download, which the library cannot observe, so it must not be repeated. */
  #escaped = false;

  constructor(
    private readonly takeScreenshot: (() => Picture | Promise<Picture>) | undefined,
    private readonly frame: HTMLIFrameElement | undefined,
  ) {}

  /** Follows how the present document is left. A frame has one document after another. */
  get leaving(): Leaving {
    const window = this.#window;
    const leaving = this.#leaving.get(window.document) ?? this.#listenTo(window);
    this.#leaving.set(window.document, leaving);
    return leaving;
  }

  get #window(): Realm {
    const realm = (this.frame ? this.frame.contentWindow : window) as Realm | null;
    if (!realm || !documentOf(realm)) throw new Error("the frame has left the page, or shows another origin");
    return realm;
  }

  #listenTo(window: Realm): Leaving {
    const { signal } = this.#life;
    const noteEscape = (): void => {
      this.#escaped = true;
    };
    const noteTarget = (event: Event): void => {
      const opens = (node: EventTarget) => (node as Partial<Element>).matches?.("a[target], a[download], form[target]");
      if (event.composedPath().some(opens)) noteEscape();
    };
    before(window, ["open"], noteEscape);
    for (const type of ["click", "submit"]) window.addEventListener(type, noteTarget, { capture: true, signal });
    return new Leaving(window, signal);
  }

  async pageStatus(): Promise<core.PageStatus> {
    const frames = this.#frames.list();
    // A frame that has just loaded has none yet.
    if (this.#stubs.length > 0) await this.#giveStubs();
    const pageStatus = await this.#watch.pageStatus(frames);
    const dialogs = this.#armed ? await this.#dialogs.answered(frames) : [];
    const facts: core.PageStatus = {
      ...pageStatus,
      load: this.leaving.isUnderWay ? "navigating" : pageStatus.load,
      httpStatus: arrivalStatus(this.#window),
      changes: { ...pageStatus.changes, dialogs, maybeChanged: pageStatus.changes.maybeChanged || this.#escaped },
    };
    return this.handover ? withHandover(facts, this.handover) : facts;
  }

  async query(elementQuery: core.ElementQuery): Promise<core.QueryResult> {
    const result = await see.query(this.#frames.list(), elementQuery);
    return elementQuery.kind === "element" || elementQuery.kind === "focused" ? result : withSuspects(result);
  }

  async text(): Promise<core.PageText> {
    return withSuspects(await see.text(this.#frames.list()));
  }

  hitTest(element: string): Promise<core.HitTest> {
    return see.hitTest(this.#frames.list(), element);
  }

  async setBaseline(target: string | null, armed: core.DialogAnswer | null): Promise<void> {
    const frames = this.#frames.list();
    this.#armed = true;
    this.#escaped = false;
    this.handover = undefined;
    this.leaving.setBaseline();
    await Promise.all([this.#watch.setBaseline(frames, target), this.#dialogs.arm(frames, armed)]);
    // Start a new task, or the action would inherit the cause of the page's code that called the library.
    await new Promise((resolve) => setTimeout(resolve));
  }

  async perform(command: core.InputCommand): Promise<core.Delivery> {
    this.leaving.caused = ["navigate", "reload", "back", "forward"].includes(command.kind);
    if (this.leaving.caused && !(await this.#dialogs.mayLeave(this.#frames.list()))) return SENT;
    const { location, history } = this.#window;
    switch (command.kind) {
      case "navigate":
        location.assign(command.url);
        return SENT;
      case "reload":
        location.reload();
        return SENT;
      case "back":
      case "forward":
        history[command.kind]();
        return SENT;
      case "set_stubs":
        this.#stubs = command.stubs;
        await this.#giveStubs();
        return SENT;
      case "answer_dialog":
      case "switch_tab":
      case "close_tab":
      case "emulate":
      case "answer_prompts":
        return { kind: "not_sent", reason: "a page cannot do this; use the extension", passing: false };
      default:
        return performInPage(this.#frames.list(), command);
    }
  }

  async capture(hide: string[]): Promise<core.Screenshot> {
    const viewport = { width: this.#window.innerWidth, height: this.#window.innerHeight };
    if (this.image !== undefined) return { dataUrl: await dataUrlOf(this.image), viewport, masks: [] };
    // In a picture of the whole tab, the masks for secrets would be in the wrong places.
    if (this.frame && !this.takeScreenshot)
      throw new Error("with `frame`, give a `takeScreenshot` that pictures that frame");
    const panel = document.querySelector<HTMLElement>(`surefoot-panel[${OURS}]`);
    panel?.style.setProperty("opacity", "0");
    try {
      const dataUrl = await dataUrlOf(await (this.takeScreenshot?.() ?? this.#sharing.take()));
      return { dataUrl, ...(await see.masks(this.#frames.list(), hide)) };
    } finally {
      panel?.style.removeProperty("opacity");
    }
  }

  send(request: core.OwnRequest): Promise<core.OwnAnswer> {
    return sendRequest(this.#frames.list(), request);
  }

  comparePicture(request: core.PictureRequest): Promise<core.PictureComparison> {
    return comparePicture(this.#frames.list(), () => this.capture(request.hide), request);
  }

  console(): Promise<core.ConsoleMessage[]> {
    return see.consoleMessages(this.#frames.list());
  }

  async #giveStubs(): Promise<void> {
    await Promise.all(this.#frames.list().map((frame) => frame.call("setStubs", this.#stubs)));
  }

  async tabs(): Promise<core.TabInfo[]> {
    const { location, document } = this.#window;
    return [{ id: 0, url: location.href, title: document.title, current: true }];
  }

  /** Ends a call: hands native dialogs back to the tester, and forgets a navigation that never happened. */
  async endCall(): Promise<void> {
    this.image = undefined;
    this.handover = undefined;
    if (!this.frame || this.frame.contentDocument) this.leaving.forget();
    if (this.#armed) await this.#dialogs.release(this.#frames.list());
    this.#armed = false;
  }

  async release(): Promise<void> {
    await this.endCall();
    if (this.#stubs.splice(0).length > 0) await this.#giveStubs();
    this.#sharing.stop();
    this.#life.abort();
  }
}

function withSuspects<Facts extends { unreadFrames: string[] }>(facts: Facts): Facts {
  return { ...facts, unreadFrames: [...facts.unreadFrames, ...suspectedRoots()] };
}
