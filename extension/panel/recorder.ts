// The worker's side of a recording. It runs the recorder in every frame of the tab and of tabs that it opens, and
// passes their events in order to the core, which makes steps of them.

import { ignore, listen, within } from "../browser/waiting.ts";
import type { EventOrigin, RecordedEvent, RecordedInput } from "../generated/types.ts";
import { reportDialogs } from "../page/record/dialogs.ts";
import {
  type FromRecorder,
  type Mode,
  RECORDER_PORT,
  type RecorderCalls,
  type ToRecorder,
} from "../page/record/messages.ts";

const SCRIPT = { id: "record", js: ["record.js"] };
const TIMEOUT_MS = 10_000;
const MAX_FRAMES = 30;
const BY_ADDRESS = ["typed", "auto_bookmark", "generated", "keyword"];

type Sender = chrome.runtime.MessageSender;
type Committed = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

export class Recorder {
  #mode: Mode = "record";
  #queue: Promise<unknown> = Promise.resolve();
  #last: { tab: number; frame: number };
  readonly #life = new AbortController();
  readonly #tabs = new Set<number>();

  constructor(
    tab: number,
    readonly pass: (touch: RecordedEvent, from: EventOrigin) => void,
  ) {
    this.#tabs.add(tab);
    this.#last = { tab, frame: 0 };
  }

  async start(): Promise<void> {
    const { signal } = this.#life;
    listen(signal, chrome.runtime.onMessage, this.#onEvent);
    listen(signal, chrome.webNavigation.onCommitted, this.#onCommitted);
    listen(signal, chrome.webNavigation.onHistoryStateUpdated, this.#moveWithin);
    listen(signal, chrome.webNavigation.onReferenceFragmentUpdated, this.#moveWithin);
    listen(signal, chrome.webNavigation.onCreatedNavigationTarget, this.#follow);
    const everywhere = { matches: ["<all_urls>"], allFrames: true, matchOriginAsFallback: true };
    await chrome.scripting.registerContentScripts([
      { ...SCRIPT, ...everywhere, runAt: "document_start", persistAcrossSessions: false },
    ]);
    // Injection fails in a blank tab, which gets the registered script with its first page.
    const target = { tabId: this.#last.tab, allFrames: true };
    await within(
      TIMEOUT_MS,
      chrome.scripting.executeScript({ target, files: SCRIPT.js, injectImmediately: true }).catch(ignore),
    );
  }

  /** Sets the mode, and resolves when every frame has it. */
  async setMode(mode: Mode): Promise<void> {
    this.#mode = mode;
    const sendMode = async (tab: number) =>
      Promise.all((await framesOf(tab)).map((frame) => call(tab, frame, "mode", mode)));
    await Promise.all([...this.#tabs].map(sendMode));
  }

  /** Flushes pending events, and adds a final snapshot of the frame that was used last. */
  async stop(): Promise<void> {
    await this.setMode("record");
    const { tab, frame } = this.#last;
    const [before = null, info] = await Promise.all([call(tab, frame, "glimpse"), chrome.tabs.get(tab).catch(ignore)]);
    if (info) this.#enqueue({ motion: { kind: "end" }, cause: "", sighting: null, before }, info, frame);
    void this.setMode("off");
    this.#life.abort();
    await Promise.all([this.#queue, chrome.scripting.unregisterContentScripts({ ids: [SCRIPT.id] }).catch(ignore)]);
  }

  readonly #follow = ({ sourceTabId, tabId }: { sourceTabId: number; tabId: number }): void => {
    if (this.#tabs.has(sourceTabId)) this.#tabs.add(tabId);
  };

  readonly #onEvent = (
    message: FromRecorder | null,
    { tab, frameId = 0 }: Sender,
    respond: (mode: Mode) => void,
  ): undefined => {
    if (message?.kind !== "recorder_started" && message?.kind !== "recorder_saw") return;
    if (tab?.id === undefined || !this.#tabs.has(tab.id)) return void respond("off");
    respond(this.#mode);
    if (message.kind === "recorder_saw") {
      this.#last = { tab: tab.id, frame: frameId };
      this.#enqueue(message.touch, tab, frameId);
    } else {
      const target = { tabId: tab.id, frameIds: [frameId] };
      chrome.scripting
        .executeScript({ target, func: reportDialogs, world: "MAIN", injectImmediately: true })
        .catch(ignore);
    }
  };

  readonly #onCommitted = ({ tabId, frameId, url, transitionType, transitionQualifiers }: Committed): void => {
    if (frameId !== 0 || !this.#tabs.has(tabId)) return;
    const how: string[] = [transitionType, ...transitionQualifiers];
    const byAddress = how.some((word) => BY_ADDRESS.includes(word)) && !how.includes("client_redirect");
    const way = how.includes("forward_back")
      ? "history"
      : how.includes("reload")
        ? "reload"
        : byAddress
          ? "address"
          : "page";
    const motion: RecordedInput = { kind: "arrive", way };
    this.#enqueue({ motion, cause: "", sighting: null, before: null }, { id: tabId, url }, 0);
  };

  /** For a same-document navigation the browser repeats the document's transition type, so override it. */
  readonly #moveWithin = (details: Committed): void => this.#onCommitted({ ...details, transitionType: "link" });

  #enqueue(
    touch: RecordedEvent,
    { id: tab = -1, url = "", title = "" }: Partial<chrome.tabs.Tab>,
    frame: number,
  ): void {
    const completed = addRivalsElsewhere(touch, tab, frame);
    this.#queue = Promise.all([this.#queue, completed]).then(() => this.pass(touch, { tab, frame, url, title }));
  }
}

/** Adds matching elements from other frames, since a target must be unique in the whole page. */
async function addRivalsElsewhere({ sighting }: RecordedEvent, tab: number, own: number): Promise<void> {
  if (!sighting) return;
  const queries = sighting.rivals.map(({ query }) => query);
  const others = (await framesOf(tab)).filter((frame) => frame !== own);
  const answers = await Promise.all(others.map((frame) => call(tab, frame, "queryAll", queries)));
  sighting.rivals.forEach((rivals, index) => {
    rivals.elsewhere = answers.flatMap((results) => results?.[index] ?? []);
  });
}

async function framesOf(tabId: number): Promise<number[]> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId }).catch(ignore)) ?? [];
  return frames
    .map(({ frameId }) => frameId)
    .sort((a, b) => a - b)
    .slice(0, MAX_FRAMES);
}

function call<Name extends keyof RecorderCalls>(
  tab: number,
  frameId: number,
  name: Name,
  ...[argument]: Parameters<RecorderCalls[Name]>
): Promise<ReturnType<RecorderCalls[Name]> | undefined> {
  const port = chrome.tabs.connect(tab, { name: RECORDER_PORT, frameId });
  const answer = new Promise<ReturnType<RecorderCalls[Name]> | undefined>((resolve) => {
    port.onMessage.addListener(resolve);
    // Reading the error tells the browser that a frame with no recorder was to be expected.
    port.onDisconnect.addListener(() => resolve(void chrome.runtime.lastError));
    port.postMessage({ name, argument } satisfies ToRecorder);
  });
  return within(TIMEOUT_MS, answer).finally(() => port.disconnect());
}
