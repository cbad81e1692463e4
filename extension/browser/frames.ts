// Lists one tab's frames, starts page code in each, and calls it with a timeout.

import type { FrameCalls } from "../page/calls.ts";
import type { Frame, Frames } from "../tab/frames.ts";
import type { Lease, Reply, ToFrame } from "./envelope.ts";
import { injectPageCode } from "./injection.ts";
import { isWeb, originOf } from "./site.ts";
import { ignore, within } from "./waiting.ts";

const MOST_FRAMES = 100;
const TOP_SILENCE = 10_000;
const CHILD_SILENCE = 5000;
/** Injection may have failed only because the frame was between documents, so it is retried after this long. */
const RETRY_CHILD_AFTER = 500;
/** How long a frame list is reused. A new one would be about this old by the time it arrived. */
const FRESH = 20;

/** The state of page code in one document. */
interface Link {
  /** Settles when page code has started, injection has failed, or the timeout has passed. */
  tried: Promise<unknown>;
  refusedAt?: number;
  /** A call timed out. Further calls return at once until the frame responds again. */
  overdue: boolean;
  probedAt?: number;
}

type Listed = Pick<chrome.webNavigation.GetAllFrameResultDetails, "frameId" | "parentFrameId" | "url"> &
  Partial<chrome.webNavigation.GetAllFrameResultDetails>;

export class TabFrames {
  #links = new Map<string, Link>();
  #last: { at: number; frames: Frames } | undefined;
  /** Page code has run in the top frame at least once. */
  wasReached = false;
  /** At the last listing, page code could not be injected into the top frame. */
  refused = false;
  /** At the last listing, the browser reported that the top frame's navigation failed. */
  failed = false;
  /** The origins of the frames at the last listing. */
  origins: string[] = [];

  /** `frozen` gives a signal that aborts when a native dialog opens, and is aborted while one is open. */
  constructor(
    readonly tab: number,
    readonly hold: { id: string; signal: AbortSignal; holdsWrites: boolean },
    readonly frozen: () => AbortSignal | undefined,
  ) {}

  /** Reuses a very recent list, which saves a round trip for each call that follows a status poll. */
  async lately(): Promise<Frames> {
    return this.#last && performance.now() - this.#last.at < FRESH ? this.#last.frames : this.list();
  }

  async list(): Promise<Frames> {
    const at = performance.now();
    const listed = inTreeOrder((await chrome.webNavigation.getAllFrames({ tabId: this.tab }).catch(ignore)) ?? []);
    const links = new Map<string, Link>();
    const frames = listed.map((frame) => {
      const key = `${frame.frameId} ${frame.documentId ?? frame.url}`;
      const known = this.#links.get(key);
      const link = known && !isDue(known, frame.frameId) ? known : this.#link(frame.frameId);
      links.set(key, link);
      if (link.overdue) this.#probe(frame.frameId, link);
      return this.#frame(frame, link);
    });
    this.#links = links;
    const [top] = links.values();
    await top?.tried;
    this.refused = top?.refusedAt !== undefined;
    this.failed = listed[0]?.errorOccurred === true;
    this.origins = listed.filter(({ url }) => isWeb(url)).map(({ url }) => originOf(url));
    this.#last = { at, frames };
    return frames;
  }

  /** Stops page code without waiting, because a frozen page would never reply. */
  stop(): void {
    chrome.tabs.sendMessage(this.tab, { kind: "stop", hold: this.hold.id } satisfies ToFrame).catch(ignore);
  }

  /** Sends every frame its current assignment. */
  async renew(): Promise<void> {
    const tell = ({ id }: Frame) =>
      within(CHILD_SILENCE, this.#send(id, { kind: "start", lease: this.#lease(id) }), this.frozen()).catch(ignore);
    await Promise.all((await this.list()).map(tell));
  }

  /** Calls a frame even if it is frozen or unresponsive. Resolves to false if it has no page code. */
  async tell(frame: number, name: keyof FrameCalls, ...args: unknown[]): Promise<unknown> {
    const sent = this.#send(frame, { kind: "call", lease: this.#lease(frame), name, args });
    const result = sent.then((reply) => reply?.result).catch(() => false);
    return within(CHILD_SILENCE, result, this.frozen());
  }

  #lease(frame: number): Lease {
    return { hold: this.hold.id, frame, holdsWrites: this.hold.holdsWrites };
  }

  #link(frame: number): Link {
    const link: Link = { tried: Promise.resolve(), overdue: false };
    const greet = async (): Promise<void> => {
      const reply = await this.#send(frame, { kind: "start", lease: this.#lease(frame) });
      if (!reply) throw new Error("no page code");
      if (frame === 0) this.wasReached = true;
    };
    const started = greet()
      .catch(() => injectPageCode(this.tab, frame).then(greet))
      .catch(() => {
        link.refusedAt = Date.now();
      });
    link.tried = this.#patiently(frame, link, started);
    return link;
  }

  /** Pings an unresponsive frame without waiting, so that one lost reply does not exclude it for ever. */
  #probe(frame: number, link: Link): void {
    if (Date.now() - (link.probedAt ?? 0) < RETRY_CHILD_AFTER) return;
    link.probedAt = Date.now();
    this.#send(frame, { kind: "start", lease: this.#lease(frame) }).then((reply) => {
      if (reply) link.overdue = false;
    }, ignore);
  }

  #frame({ frameId: id, parentFrameId, url }: Listed, link: Link): Frame {
    const call = async (name: keyof FrameCalls, ...args: unknown[]): Promise<unknown> => {
      await link.tried;
      if (link.overdue || link.refusedAt !== undefined || this.frozen()?.aborted) return undefined;
      const sent = this.#send(id, { kind: "call", lease: this.#lease(id), name, args });
      // The call may or may not have arrived, so it is not resent. The next listing reconnects instead.
      const answered = sent.catch(() => {
        for (const [key, known] of this.#links) if (known === link) this.#links.delete(key);
        this.#last = undefined;
        return undefined;
      });
      const reply = await this.#patiently(id, link, answered);
      if (reply?.thrown && id === 0) throw new Error(`the page could not be read (${name}: ${reply.thrown})`);
      return reply?.result;
    };
    return { id, url, parent: parentFrameId < 0 ? undefined : parentFrameId, call: call as Frame["call"] };
  }

  async #patiently<T>(frame: number, link: Link, answer: Promise<T>): Promise<T | undefined> {
    const frozen = this.frozen();
    const outcome = await within(frame === 0 ? TOP_SILENCE : CHILD_SILENCE, Promise.all([answer]), frozen);
    if (!outcome && !frozen?.aborted) {
      link.overdue = true;
      answer.finally(() => {
        link.overdue = false;
      });
    }
    return outcome?.[0];
  }

  async #send(frameId: number, message: ToFrame): Promise<Reply | undefined> {
    // Once the run has stopped, send no more input and do not restart page code.
    if (this.hold.signal.aborted) throw new Error("the run has ended");
    const text: string | undefined = await chrome.tabs.sendMessage(this.tab, message, { frameId });
    return text ? JSON.parse(text) : undefined;
  }
}

function isDue({ refusedAt }: Link, frame: number): boolean {
  return refusedAt !== undefined && (frame === 0 || Date.now() - refusedAt > RETRY_CHILD_AFTER);
}

/** Sorts parents before children. Prerendered and cached pages have a different root, so they are left out. */
function inTreeOrder(frames: Listed[]): Listed[] {
  const active = frames.filter((frame) => (frame.documentLifecycle ?? "active") === "active");
  const ordered = [active.find((frame) => frame.frameId === 0) ?? { frameId: 0, parentFrameId: -1, url: "" }];
  for (const parent of ordered) {
    const children = active.filter((frame) => frame.parentFrameId === parent.frameId);
    ordered.push(...children.sort((a, b) => a.frameId - b.frameId).slice(0, MOST_FRAMES - ordered.length));
  }
  return ordered;
}
