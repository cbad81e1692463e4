// Lists one tab's frames, starts page code in each, and calls it with a timeout.

import type { Stub } from "../generated/types.ts";
import type { FrameCalls } from "../page/calls.ts";
import type { Frame, Frames } from "../tab/frames.ts";
import { isWeb, originOf } from "../tab/urls.ts";
import { FramePort } from "./frame-port.ts";
import { injectPageCode, untilScriptable } from "./injection.ts";
import type { Assignment, Reply, ToFrame } from "./messages.ts";
import { ignore, within } from "./waiting.ts";

const MAX_FRAMES = 100;
const TOP_TIMEOUT_MS = 10_000;
const CHILD_TIMEOUT_MS = 5000;
/** Injection may have failed only because the frame was between documents, so it is retried after this long. */
const RETRY_CHILD_AFTER = 500;
/** How long a frame list is reused if no frame has navigated. A browser does not announce every frame. */
const CACHE_MS = 250;

/** The state of page code in one document. */
interface Connection {
  /** Settles when page code has started, injection has failed, or the timeout has passed. */
  tried: Promise<unknown>;
  refusedAt?: number;
  /** A call timed out. Further calls return at once until the frame responds again. */
  unresponsive: boolean;
  probedAt?: number;
}

type Listed = Pick<chrome.webNavigation.GetAllFrameResultDetails, "frameId" | "parentFrameId" | "url"> &
  Partial<chrome.webNavigation.GetAllFrameResultDetails>;

export class TabFrames {
  #connections = new Map<string, Connection>();
  readonly #ports = new Map<number, FramePort>();
  #last: { at: number; events: number; frames: Frames; keys: string } | undefined;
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
    readonly attachment: {
      id: string;
      signal: AbortSignal;
      holdsWrites: boolean;
      stubs: Stub[];
      keepsAnswers: boolean;
    },
    readonly frozen: () => AbortSignal | undefined,
    private readonly frameEvents: () => number,
  ) {}

  /** The last list, unless it is old or a frame has navigated since. */
  get cached(): Frames | undefined {
    const last = this.#last;
    return last?.events === this.frameEvents() && performance.now() - last.at < CACHE_MS ? last.frames : undefined;
  }

  /** Saves a round trip for each call that follows a status poll. */
  async listCached(): Promise<Frames> {
    return this.cached ?? this.list();
  }

  /** Returns the same array as before if the frames and their documents are the same. */
  async list(): Promise<Frames> {
    const [at, events] = [performance.now(), this.frameEvents()];
    const listed = inTreeOrder((await chrome.webNavigation.getAllFrames({ tabId: this.tab }).catch(ignore)) ?? []);
    const connections = new Map<string, Connection>();
    const frames = listed.map((frame) => {
      const key = `${frame.frameId} ${frame.documentId ?? frame.url}`;
      const known = this.#connections.get(key);
      const connection = known && !isRetryDue(known, frame.frameId) ? known : this.#connect(frame.frameId);
      connections.set(key, connection);
      if (connection.unresponsive) this.#probe(frame.frameId, connection);
      return this.#frame(frame, connection);
    });
    const before = this.#last;
    const keys = listed.map(({ frameId, url }) => `${frameId} ${url}`).join();
    const isSame = keys === before?.keys && [...connections].every(([key, one]) => this.#connections.get(key) === one);
    const result = isSame ? before.frames : frames;
    this.#connections = connections;
    const [top] = connections.values();
    await top?.tried;
    this.refused = top?.refusedAt !== undefined;
    this.failed = listed[0]?.errorOccurred === true;
    this.origins = listed.filter(({ url }) => isWeb(url)).map(({ url }) => originOf(url));
    this.#last = { at, events, frames: result, keys };
    return result;
  }

  /** Stops page code without waiting, because a frozen page would never reply. */
  stop(): void {
    const stop: ToFrame = { kind: "stop", attachment: this.attachment.id };
    // It must come after the calls on a port, and must also reach the frames that have none.
    for (const port of this.#ports.values()) {
      port.send(stop).catch(ignore);
      port.close();
    }
    chrome.tabs.sendMessage(this.tab, stop).catch(ignore);
  }

  /** Sends every frame its current assignment. */
  async renew(): Promise<void> {
    const callAlways = ({ id }: Frame) =>
      within(CHILD_TIMEOUT_MS, this.#send(id, this.#startMessage(id)), this.frozen()).catch(ignore);
    await Promise.all((await this.list()).map(callAlways));
  }

  /** Calls a frame even if it is frozen or unresponsive. Resolves to false if it has no page code. */
  async callAlways(frame: number, name: keyof FrameCalls, ...args: unknown[]): Promise<unknown> {
    const sent = this.#send(frame, { kind: "call", assignment: this.#assignment(frame), name, args });
    const result = sent.then((reply) => reply.result).catch(() => false);
    return within(CHILD_TIMEOUT_MS, result, this.frozen());
  }

  #assignment(frame: number): Assignment {
    return { attachment: this.attachment.id, frame, holdsWrites: this.attachment.holdsWrites };
  }

  #startMessage(frame: number): ToFrame {
    return {
      kind: "start",
      assignment: {
        ...this.#assignment(frame),
        stubs: this.attachment.stubs,
        keepsAnswers: this.attachment.keepsAnswers,
      },
    };
  }

  #connect(frame: number): Connection {
    const connection: Connection = { tried: Promise.resolve(), unresponsive: false };
    const start = async (): Promise<void> => {
      await this.#send(frame, this.#startMessage(frame));
      if (frame === 0) this.wasReached = true;
    };
    const inject = (): Promise<void> => injectPageCode(this.tab, frame).then(start);
    const started = start()
      // A document that has just arrived is about to get the registered page code. A second copy would only cost time.
      .catch(() => untilScriptable(this.tab, frame).then(() => start().catch(inject)))
      .catch(() => {
        connection.refusedAt = Date.now();
      });
    connection.tried = this.#withTimeout(frame, connection, started);
    return connection;
  }

  /** Pings an unresponsive frame without waiting, so that one lost reply does not exclude it for ever. */
  #probe(frame: number, connection: Connection): void {
    if (Date.now() - (connection.probedAt ?? 0) < RETRY_CHILD_AFTER) return;
    connection.probedAt = Date.now();
    this.#send(frame, this.#startMessage(frame)).then(() => {
      connection.unresponsive = false;
    }, ignore);
  }

  #frame({ frameId: id, parentFrameId, url }: Listed, connection: Connection): Frame {
    const call = async (name: keyof FrameCalls, ...args: unknown[]): Promise<unknown> => {
      await connection.tried;
      if (connection.unresponsive || connection.refusedAt !== undefined || this.frozen()?.aborted) return undefined;
      const sent = this.#send(id, { kind: "call", assignment: this.#assignment(id), name, args });
      // The call may or may not have arrived, so it is not resent. The next listing reconnects instead.
      const answered = sent.catch(() => {
        for (const [key, known] of this.#connections) if (known === connection) this.#connections.delete(key);
        this.#last = undefined;
        return undefined;
      });
      const reply = await this.#withTimeout(id, connection, answered);
      if (reply?.thrown && id === 0) throw new Error(`the page could not be read (${name}: ${reply.thrown})`);
      return reply?.result;
    };
    return { id, url, parent: parentFrameId < 0 ? undefined : parentFrameId, call: call as Frame["call"] };
  }

  async #withTimeout<T>(frame: number, connection: Connection, answer: Promise<T>): Promise<T | undefined> {
    const frozen = this.frozen();
    const outcome = await within(frame === 0 ? TOP_TIMEOUT_MS : CHILD_TIMEOUT_MS, Promise.all([answer]), frozen);
    if (!outcome && !frozen?.aborted) {
      connection.unresponsive = true;
      answer.finally(() => {
        connection.unresponsive = false;
      });
    }
    return outcome?.[0];
  }

  async #send(frameId: number, message: ToFrame): Promise<Reply> {
    // Once the run has stopped, send no more input and do not restart page code.
    if (this.attachment.signal.aborted) throw new Error("the run has ended");
    for (const [id, port] of this.#ports) if (!port.isOpen) this.#ports.delete(id);
    const port = this.#ports.get(frameId) ?? new FramePort(this.tab, frameId);
    this.#ports.set(frameId, port);
    return port.send(message);
  }
}

function isRetryDue({ refusedAt }: Connection, frame: number): boolean {
  return refusedAt !== undefined && (frame === 0 || Date.now() - refusedAt > RETRY_CHILD_AFTER);
}

/** Sorts parents before children. Prerendered and cached pages have a different root, so they are left out. */
function inTreeOrder(frames: Listed[]): Listed[] {
  const active = frames.filter((frame) => (frame.documentLifecycle ?? "active") === "active");
  const ordered = [active.find((frame) => frame.frameId === 0) ?? { frameId: 0, parentFrameId: -1, url: "" }];
  for (const parent of ordered) {
    const children = active.filter((frame) => frame.parentFrameId === parent.frameId);
    ordered.push(...children.sort((a, b) => a.frameId - b.frameId).slice(0, MAX_FRAMES - ordered.length));
  }
  return ordered;
}
