// The queue of writes that wait in the page for the core's decision. Without a decision, none is sent.

import type { HeldWrite, StubAnswer } from "../../../generated/types.ts";
import type { Bridge } from "../bridge.ts";
import type { Stubs } from "../stubs/list.ts";
import type { Cause, Causes } from "../watching/causes.ts";
import { MAX_URL } from "../watching/protocol.ts";

/** Set on the window before the page's scripts, while some run holds writes. */
export const HOLD_FROM_START = Symbol.for("surefoot.holding");
/** How long the queue stays busy after releasing a form, whose navigation starts a moment later. */
const LINGER_MS = 100;

export type Content = Pick<HeldWrite, "kind" | "method" | "url" | "sent" | "digest">;

/**
 * `unsure`: page code does not know yet whether its tab belongs to a run. `abandoned`: the run has ended or died, so
 * held writes are dropped.
 */
export type Holding = "unsure" | "on" | "off" | "abandoned";

interface Waiting {
  write: HeldWrite;
  decide(mayGo: boolean): void;
}

export class HoldQueue {
  #state: Holding | undefined;
  #lastId = 0;
  #decidedAt = 0;
  #whenEmpty: (() => void) | undefined;
  readonly #waiting = new Map<number, Waiting>();

  constructor(
    private readonly window: Window,
    private readonly causes: Causes,
    private readonly bridge: Bridge,
    stubs: Stubs,
  ) {
    bridge.on<Holding>("holding", (state) => this.#change(state));
    bridge.on<[id: number, decision: boolean | StubAnswer]>("decided", ([id, decision]) => {
      // A write that is released goes on through the stubs, where this answer is waiting for it.
      const write = this.#waiting.get(id)?.write;
      if (write && typeof decision === "object") stubs.answerNext(write.method, write.url, decision);
      this.#decide(id, decision !== false);
    });
  }

  get isOn(): boolean {
    return this.#holding === "on" || this.#holding === "unsure";
  }

  get isBusy(): boolean {
    return this.#waiting.size > 0 || Date.now() < this.#decidedAt + LINGER_MS;
  }

  get isWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  /** Queues a write. `go` or `refuse` is called later, under the write's original cause. */
  hold(content: Content | Promise<Content>, go: () => void, refuse: () => void): void {
    const id = ++this.#lastId;
    const cause = this.causes.current();
    const decide = (mayGo: boolean): void => {
      if (mayGo && waiting.write.kind === "form") this.#decidedAt = Date.now();
      this.causes.enter(cause);
      (mayGo ? go : refuse)();
    };
    const waiting = { write: this.#describe(id, cause), decide };
    this.#waiting.set(id, waiting);
    const report = (known: Content): void => {
      waiting.write = { ...waiting.write, ...known, url: known.url.slice(0, MAX_URL) };
      if (this.#holding === "on" && this.#waiting.has(id)) this.bridge.send("held", waiting.write);
    };
    if ("then" in content) content.then(report, () => this.#decide(id, false));
    else report(content);
  }

  /** Calls `proceed` once nothing is held. Only the latest is kept. */
  afterwards(proceed: () => void): void {
    this.#whenEmpty = proceed;
  }

  get #holding(): Holding {
    return this.#state ?? (HOLD_FROM_START in this.window ? "unsure" : "off");
  }

  #describe(id: number, cause: Cause): HeldWrite {
    const baselineAt = this.causes.actionOf(cause);
    const onLoad = cause.root === "load" && !cause.loop;
    const facts = { baselineAt, onLoad, follows: cause.answerTo !== undefined, blocked: false };
    return { id, kind: "request", method: "", url: "", sent: "", digest: 0, ...facts };
  }

  #change(state: Holding): void {
    const wasUnsure = this.#holding === "unsure";
    this.#state = state;
    for (const [id, { write }] of [...this.#waiting]) {
      if (state !== "on") this.#decide(id, state === "off");
      else if (wasUnsure && write.method) this.bridge.send("held", write);
    }
  }

  #decide(id: number, mayGo: boolean): void {
    const waiting = this.#waiting.get(id);
    if (!waiting) return;
    this.#waiting.delete(id);
    this.bridge.send("decided:done");
    waiting.decide(mayGo);
    if (this.#waiting.size > 0) return;
    const proceed = this.#whenEmpty;
    this.#whenEmpty = undefined;
    proceed?.();
  }
}
