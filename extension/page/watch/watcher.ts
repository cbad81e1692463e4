// Watches one document, and reports everything that has happened in it since the baseline.

import type { FrameStatus } from "../frame-status.ts";
import type { Page } from "../page.ts";
import { shadowOf } from "../tree.ts";
import { Canvases } from "./canvases.ts";
import { ChangeLog } from "./change-log.ts";
import { Controls } from "./controls.ts";
import { watchDeparture } from "./departure.ts";
import { asText, HooksClient } from "./hooks-client.ts";
import { Indicators } from "./indicators.ts";
import { Mutations } from "./mutations.ts";
import { Notices } from "./notices.ts";
import { Reader } from "./reader.ts";
import { Scrolling } from "./scrolling.ts";
import { Steps } from "./steps.ts";
import { TextTracker } from "./text-tracker.ts";

/** Text that shows for less than this may be missed. */
const READ_AFTER_MS = 25;
const LOADS = { loading: "parsing", interactive: "parsed", complete: "complete" } as const;
const MAX_ROOTS = 1000;
/** Asking a shadow root for its animations is not free, so only the latest to change are asked. */
const MAX_ANIMATED_ROOTS = 150;

export class Watcher {
  /** The time of this document's baseline, if it has had one. */
  baselineAt: number | undefined;
  readonly #roots = new Set<ShadowRoot>();
  readonly #observed = new WeakSet<Document | ShadowRoot>();
  readonly #changeLog = new ChangeLog();
  readonly #steps = new Steps();
  readonly #hooks: HooksClient;
  readonly #mutations: Mutations;
  readonly #notices: Notices;
  readonly #indicators: Indicators;
  readonly #controls: Controls;
  readonly #scrolling: Scrolling;
  readonly #canvases: Canvases;
  readonly #reader: Reader;
  readonly #isLeaving: () => boolean;
  #animations: Animation[] | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wasBusy = false;
  #wasLoading = false;

  constructor(
    private readonly page: Page,
    private readonly signal: AbortSignal,
  ) {
    const textTracker = new TextTracker(page, (element) => this.#inspect(element));
    const hooks = new HooksClient(page, signal);
    const isFromAction = (): boolean => !["background", "loading"].includes(hooks.origin());
    const parts = {
      textTracker,
      changeLog: this.#changeLog,
      mutations: new Mutations(page, () => hooks.origin(), this.#noteMutation, signal),
      notices: new Notices(textTracker),
      indicators: new Indicators(page, textTracker),
      controls: new Controls(page, isFromAction, signal),
    };
    this.#hooks = hooks;
    this.#mutations = parts.mutations;
    this.#notices = parts.notices;
    this.#indicators = parts.indicators;
    this.#controls = parts.controls;
    this.#isLeaving = watchDeparture(page, signal);
    this.#scrolling = new Scrolling(page);
    this.#canvases = new Canvases(page, signal);
    this.#reader = new Reader(page, parts, () => this.#running());

    const press = (): void => {
      this.#changeLog.pressed = true;
    };
    for (const type of ["pointerdown", "keydown"]) page.window.addEventListener(type, press, { capture: true, signal });
    const move = (event: PointerEvent): void => {
      this.#changeLog.dragged ||= event.buttons !== 0;
    };
    page.window.addEventListener("pointermove", move, { capture: true, passive: true, signal });
    page.window.addEventListener("pointerup", () => this.#reader.noteRelease(), { capture: true, signal });
    page.bridge.on("shadow", (_, host) => host?.isConnected && this.#inspect(host), signal);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.#listen(page.document);
    this.#changeLog.hooksCameLate = hooks.report().late;
    this.#reader.begin();
  }

  /**
   * Waits for the page to react to the scroll that brought the target into view, so that this is not credited to the
   * action.
   */
  async catchUp(target: Element | undefined): Promise<void> {
    if (!this.#scrolling.hasPendingEvent(target)) return;
    await new Promise<unknown>((resolve) => {
      requestAnimationFrame(() => requestAnimationFrame(resolve));
      // A hidden tab gets no frames.
      setTimeout(resolve, this.page.document.hidden ? 0 : 200);
    });
  }

  setBaseline(at: number, target: Element | undefined): void {
    this.#animations = undefined;
    const layout = this.#reader.read("everything");
    this.baselineAt = at;
    this.#wasBusy = false;
    this.#indicators.setBaseline(layout, this.#running());
    this.#controls.setBaseline(layout, target);
    this.#scrolling.setBaseline(target);
    this.#hooks.setBaseline(at);
    for (const part of [this.#mutations.working, this.#changeLog, this.#notices, this.#canvases, this.#reader])
      part.setBaseline();
  }

  pageStatus(): FrameStatus {
    const { document, window, registry } = this.page;
    this.#animations = undefined;
    const layout = this.#reader.read("page");
    const indicators = this.#indicators.list(layout, this.#running());
    const report = this.#hooks.report();
    const { own, cameByItself, maybeChanged } = this.#changeLog.total();
    const { hasBaseline } = this.#changeLog;
    this.#wasBusy ||= own.mutations > 0 && indicators.some(({ beforeBaseline }) => !beforeBaseline);
    this.#wasLoading = indicators.length > 0;
    if (this.#reader.isFading) this.#readSoon();
    return {
      document: registry.document,
      url: window.location.href,
      title: asText(document.title, 300),
      status: statusOf(window),
      load: this.#isLeaving() ? "navigating" : LOADS[document.readyState],
      isNewDocument: !hasBaseline,
      indicators,
      notices: [...this.#notices.list(layout), ...this.#controls.notices(layout)],
      activeStep: this.#steps.current(layout) ?? this.#notices.step ?? null,
      passwordFields: this.#controls.passwordFields,
      refilled: this.#controls.refilled,
      calls: report.calls,
      openSocket: report.openSocket,
      changes: {
        mutations: own.mutations,
        lastMutation: own.lastMutation,
        came: [...own.came],
        went: [...own.went],
        cameByItself,
        scrolled: hasBaseline && this.#scrolling.changed(report.scrolledItself),
        painted: own.painted || this.#canvases.painted(),
        controls: hasBaseline && this.#controls.changed(),
        wasBusy: this.#wasBusy,
        offered: own.offered.size,
        lastText: own.lastText,
        restructured: own.restructured,
        working: this.#mutations.working.isActive,
        wasWorking: this.#mutations.working.began,
        printed: report.printed,
        holding: report.holding,
        mayBeHidden: report.reachedListener && (report.loopDrew || this.#changeLog.hasBackgroundChanges),
        socketFrames: report.frames,
        exceptions: report.exceptions,
        stored: report.stored,
        maybeChanged: maybeChanged || report.historyChanged || this.#canvases.uncertain,
        timers: report.timers,
        animating: this.#reader.isAnimating,
        consoleErrors: report.errors,
      },
    };
  }

  readonly #noteMutation = (): void => {
    if (this.#wasLoading) this.page.emit?.({ kind: "changed" });
    this.#wasLoading = false;
    this.#readSoon();
  };

  readonly #readSoon = (): void => {
    this.#timer ??= setTimeout(() => {
      this.#timer = this.#animations = undefined;
      this.#reader.read("changes");
      if (this.#reader.isFading) this.#readSoon();
    }, READ_AFTER_MS);
  };

  #inspect(element: Element): void {
    this.#indicators.inspect(element);
    this.#controls.inspect(element);
    this.#steps.inspect(element);
    const root = shadowOf(this.page, element);
    if (!root) return;
    if (!this.#roots.delete(root)) {
      this.#listen(root);
      this.#animations = undefined;
    }
    this.#roots.add(root);
    const [oldest] = this.#roots;
    if (oldest && this.#roots.size > MAX_ROOTS) this.#roots.delete(oldest);
  }

  #listen(root: Document | ShadowRoot): void {
    if (this.#observed.has(root)) return;
    this.#observed.add(root);
    const { signal } = this;
    this.#mutations.observe(root);
    this.#controls.listen(root, signal);
    this.#scrolling.listen(root, signal);
    for (const type of ["transitionrun", "animationstart", "toggle"]) {
      root.addEventListener(type, this.#readSoon, { capture: true, passive: true, signal });
    }
  }

  #running(): Animation[] {
    if (this.#animations) return this.#animations;
    for (const root of this.#roots) if (!root.isConnected) this.#roots.delete(root);
    const roots = [this.page.document, ...[...this.#roots].slice(-MAX_ANIMATED_ROOTS)];
    const all = roots.flatMap((root) => [...root.getAnimations()]);
    this.#animations = all.filter((animation) => animation.playState === "running" && animation.effect).slice(0, 400);
    return this.#animations;
  }
}

/** The document's HTTP status. It is available at once, even for a document loaded before the run. */
function statusOf(window: Window): number | null {
  const [navigation] = window.performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.responseStatus || null;
}
