// One tab of a run: its frames, its debugger, and its `PageStatus`.

import type { DialogAnswer, Emulation, Input, PageStatus, Stub } from "../generated/types.ts";
import type { FrameStatus } from "../page/frame-status.ts";
import type { Frames } from "../tab/frames.ts";
import { PageDialogs } from "../tab/page-input.ts";
import { TabFailure } from "../tab/port.ts";
import { TabWatcher } from "../tab/tab-watcher.ts";
import { isWeb } from "../tab/urls.ts";
import { Debugger } from "./debugger.ts";
import { emulateWithDebugger, emulateWithWindow } from "./emulation.ts";
import { TabFrames } from "./frames.ts";
import type { Navigation, NavigationState } from "./navigation-state.ts";
import { ignore } from "./waiting.ts";

const BLANK_TAB = /^(about:(blank|newtab|home)|(chrome|edge):\/\/new-?tab|$)/;

export class AttachedTab {
  readonly frames: TabFrames;
  /** Only with trusted input. */
  readonly debugger: Debugger | undefined;
  /** Only with page input. */
  readonly dialogs: PageDialogs | undefined;
  readonly #watch = new TabWatcher();
  /** With page input, a debugger is attached only to emulate a device or to work in the background. */
  #display: Debugger | undefined;
  closed = false;
  /** The address of the last page that page code ran in. */
  lastShown: string | undefined;
  /** The worker opened it on a page's behalf, so the browser will not let it close itself. */
  openedForPage = false;

  constructor(
    readonly id: number,
    readonly opener: AttachedTab | undefined,
    readonly navigation: Navigation,
    private readonly attachment: {
      id: string;
      input: Input;
      signal: AbortSignal;
      holdsWrites: boolean;
      stubs: Stub[];
      keepsAnswers: boolean;
    },
  ) {
    this.debugger = attachment.input === "trusted" ? new Debugger(attachment.signal, id) : undefined;
    this.dialogs = attachment.input === "page" ? new PageDialogs() : undefined;
    this.dialogs?.arm([], null);
    this.frames = new TabFrames(
      id,
      attachment,
      () => this.debugger?.frozen,
      () => this.navigationState.frameEvents,
    );
  }

  get navigationState(): NavigationState {
    return this.navigation.of(this.id);
  }

  get hasDebugger(): boolean {
    return (this.debugger ?? this.#display) !== undefined;
  }

  /** Throws if the tab has closed or crashed. */
  async details(): Promise<chrome.tabs.Tab> {
    const details = await chrome.tabs.get(this.id).catch(ignore);
    this.closed ||= !details;
    if (!details) throw new TabFailure({ kind: "closed" });
    // The browser reports a tab whose renderer died as "unloaded".
    if (this.debugger?.crashed || (details.status === "unloaded" && this.frames.wasReached)) {
      throw new TabFailure({ kind: "crashed" });
    }
    if (this.debugger?.cancelled)
      throw new Error("debugging was cancelled on the browser's bar, which ends trusted input");
    return details;
  }

  /** The debugger, attached and ready for input, if input is trusted. */
  trusted(): Promise<Debugger | undefined> {
    return this.#ready(this.debugger);
  }

  /** The debugger, attached and ready for capture, if the tab has one. */
  display(): Promise<Debugger | undefined> {
    return this.#ready(this.debugger ?? this.#display);
  }

  /** Attaches a debugger if there is none, and the browser has them. */
  async attachDisplay(): Promise<Debugger | undefined> {
    if (!this.debugger && chrome.debugger) this.#display ??= new Debugger(this.attachment.signal, this.id);
    return this.display();
  }

  async emulate(emulation: Emulation): Promise<void> {
    const session = await this.attachDisplay();
    await (session ? emulateWithDebugger(session, emulation) : emulateWithWindow(this.id, emulation));
  }

  async #ready(session: Debugger | undefined): Promise<Debugger | undefined> {
    if (!session) return undefined;
    const [{ active }] = await Promise.all([this.details(), session.attach()]);
    if (!active) await session.keepPainting();
    return session;
  }

  /** Call this early: a dialog that opens before the debugger is attached can never be answered. */
  async listenForDialogs(): Promise<void> {
    await this.debugger?.attach().catch(ignore);
  }

  async setBaseline(target: string | null, armed: DialogAnswer | null): Promise<void> {
    this.debugger?.setBaseline(armed);
    const frames = await this.frames.listCached();
    // Answering a dialog resumes the code that opened it, so page code keeps the earlier action's baseline.
    const baselineSet = this.debugger?.dialog ? undefined : this.#watch.setBaseline(frames, target);
    await Promise.all([baselineSet, this.dialogs?.arm(frames, armed), this.listenForDialogs()]);
  }

  recordFinalStatus(frame: number, baselineAt: number, pageStatus: FrameStatus): void {
    this.#watch.recordFinalStatus(frame, baselineAt, pageStatus);
  }

  /** With page input the browser skips the `beforeunload` prompt, so page code runs that check first. */
  async mayLeave(): Promise<boolean> {
    return (await this.dialogs?.mayLeave(await this.frames.listCached())) ?? true;
  }

  /** Sends the prepared dialog answer to a frame's new document, without waiting for the next status poll. */
  async syncDialogs(id: number): Promise<void> {
    const frame = this.dialogs && (await this.frames.list()).find((frame) => frame.id === id);
    if (frame) await this.dialogs?.syncDialogs(frame);
  }

  /** `requests` returns the requests that belong to this tab when it is at `url`. */
  async pageStatus(requests: (url: string) => PageStatus["requests"]): Promise<PageStatus> {
    const events = this.navigationState.events;
    const read = async (frames: Frames) => {
      const { refused, failed } = this.frames;
      // Checked before the await too, because the requests passed below are a snapshot from this moment.
      const wasNavigating = this.navigation.isUnderWay(this.id, "complete");
      const [pageStatus, answered] = await Promise.all([
        this.#watch.pageStatus(frames, requests(frames[0]?.url ?? "")),
        this.dialogs?.answered(frames),
      ]);
      return { refused, failed, wasNavigating, pageStatus, answered };
    };
    // A page at rest is read while its frames are listed. That reading counts only if they have not changed.
    const known = this.navigationState.pending || this.frames.refused ? undefined : this.frames.cached;
    const [frames, early] = await Promise.all([
      this.frames.list(),
      known && Promise.all([read(known), this.details()]),
    ]);
    const [reading, details] = frames === known && early ? early : [await read(frames), await this.details()];
    const { refused, failed, wasNavigating, pageStatus, answered } = reading;
    const { status, url = "", title = "" } = details;
    const dialog = this.debugger?.dialog ?? null;
    const changes = { ...pageStatus.changes, dialogs: [...(answered ?? this.debugger?.answered ?? [])] };
    const facts: PageStatus = {
      ...pageStatus,
      changes,
      dialog,
      tab: this.id,
      url: pageStatus.url || url,
      title: pageStatus.title || title,
    };

    if (dialog) return { ...facts, load: "complete" };
    const moved =
      wasNavigating || events !== this.navigationState.events || this.navigation.isUnderWay(this.id, status);
    const passing = refused && (status === "loading" || (this.opener && this.navigation.isAboutToClose(this.id)));
    if (moved || passing) return { ...facts, load: "navigating" };
    if (!refused) {
      this.lastShown = facts.url;
      return facts;
    }

    const closed: PageStatus = { ...facts, url, title, load: "complete", document: `closed:${this.id}:${events}` };
    const failure = this.navigation.failure(this.id, url);
    if (failure) return { ...closed, ...failure };
    if (failed && isWeb(url)) return { ...closed, loadError: "the page could not be loaded" };
    return { ...closed, outOfReach: whyOutOfReach(url) };
  }

  async release(): Promise<void> {
    if (this.closed) return;
    this.frames.stop();
    await (this.debugger ?? this.#display)?.detach();
  }
}

function whyOutOfReach(url: string): string {
  if (BLANK_TAB.test(url)) return "the tab is blank; go to an address first";
  if (url.startsWith("file:"))
    return "extensions may not touch local files; allow that in the extension's settings, or serve the file";
  return "the browser lets no extension touch this page; go to an ordinary web page";
}
