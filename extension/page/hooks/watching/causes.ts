// Knowing what the running code descends from, so that an action's effect is told from the page's own ticking.

import type { Origin } from "./protocol.ts";

/** How many steps of a promise chain keep the cause of the callback that began it. */
const MICROTASK_DEPTH = 100;
/** A lineage this long is a loop, whatever its steps look like. */
const MAX_HOPS = 12;
/** Hooks that no run has spoken to within this time go to sleep. */
const GREETING_MS = 10_000;
const REPORT_LAG_MS = 100;

export interface Cause {
  readonly root: "input" | "approach" | "load" | "page" | "unknown";
  /** The time of the last mark before the lineage began; 0 before the first. */
  readonly baselineAt: number;
  readonly loop: boolean;
  /** Where each timer or request in the lineage was started. */
  readonly sites: readonly string[];
  /** How often the lineage, in all its branches, has made each request. */
  readonly requests: Map<string, number>;
  /** The request whose answer the code is handling. */
  readonly answerTo?: { changedPage: boolean };
}

interface Span {
  readonly cause: Cause;
  /** It may outlast the code that it stands for. */
  readonly vague?: boolean;
  isOver(): boolean;
}

export class Causes {
  /** A button or a key has gone down since the mark. */
  pressed = false;
  #baselineAt = 0;
  /** When code of an action's, and code of the page's own, last ran. */
  readonly #ran = new Map<"action" | "page", { cause: Cause; at: number }>();
  #spans: Span[] = [];
  #awakeUntil = Date.now() + GREETING_MS;
  readonly #window: Window;
  readonly #later: (callback: () => void) => void;
  readonly #defer: (callback: () => void) => void;

  constructor(window: Window) {
    this.#window = window;
    this.#later = window.setTimeout.bind(window);
    this.#defer = window.queueMicrotask.bind(window);
  }

  get awake(): boolean {
    if (this.#awakeUntil > 0 && Date.now() > this.#awakeUntil) this.#awakeUntil = 0;
    return this.#awakeUntil > 0;
  }

  watch(on: boolean): void {
    this.#awakeUntil = on ? Number.POSITIVE_INFINITY : 0;
  }

  setBaseline(at: number): void {
    this.#baselineAt = at;
    this.pressed = false;
  }

  begin(root: Cause["root"]): Cause {
    return { root, baselineAt: this.#baselineAt, loop: root === "page", sites: [], requests: new Map() };
  }

  current(): Cause {
    const loading = this.#baselineAt === 0 || this.#window.document.currentScript !== null;
    return this.#innermost()?.cause ?? this.begin(loading ? "load" : "unknown");
  }

  origin(cause: Cause = this.current()): Origin {
    if (cause.root === "load" && !cause.loop) return "startup";
    if (cause.baselineAt < this.#baselineAt) return "ticking";
    if (cause.root === "input") return cause.loop ? "echo" : "action";
    if (cause.loop) return "ticking";
    return cause.root === "approach" ? "approach" : "unknown";
  }

  /** Whether the action may be behind it. */
  mayBeOwn(cause: Cause = this.current()): boolean {
    const origin = this.origin(cause);
    return origin === "approach" ? !this.pressed : origin !== "ticking" && origin !== "startup";
  }

  /** The mark of the action that it descends from, though later actions may have followed. */
  actionOf(cause: Cause): number | null {
    return cause.baselineAt > 0 && (cause.root === "input" || cause.root === "unknown") ? cause.baselineAt : null;
  }

  /** The likeliest cause of what the browser reports a task after the code that did it, as it does a rejection. */
  recent(): Cause {
    const [action, page] = [this.#ran.get("action"), this.#ran.get("page")];
    const latest = action && (!page || page.at < action.at + REPORT_LAG_MS) ? action : page;
    return latest?.cause ?? this.current();
  }

  /** The cause of something that the running code schedules. Coming by the same site twice is a loop. */
  next(site: () => string, repeats = false): Cause {
    const cause = this.current();
    if (cause.loop) return cause;
    if (repeats || cause.sites.length >= MAX_HOPS) return { ...cause, loop: true };
    const here = site();
    return { ...cause, loop: cause.sites.includes(here), sites: [...cause.sites, here] };
  }

  /** `cause` holds for the callback that is about to run, and for the promise chains that it sets off. */
  enter(cause: Cause, vague = false): void {
    if (!this.awake) return;
    // Nothing can hook `await`. But microtasks run in order, so a chain of ours outlasts every shorter one.
    let left = MICROTASK_DEPTH;
    const count = (): void => {
      if (--left > 0) this.#defer(count);
    };
    this.#defer(count);
    this.#push({ cause, vague, isOver: () => left === 0 });
  }

  /** `cause` holds while the event is dispatched, which includes its listeners' microtasks. */
  during(event: Event, cause: Cause): void {
    if (!this.awake) return;
    // Chromium never resets the phase of an event at the window, such as `load`, so that ends with the next task.
    const vague = event.eventPhase === event.AT_TARGET && event.currentTarget === this.#window;
    let lapsed = false;
    if (vague) {
      this.#later(() => {
        lapsed = true;
      });
    }
    this.#push({ cause, vague, isOver: () => lapsed || event.eventPhase === 0 });
  }

  /** Whether some known cause is running. */
  get known(): boolean {
    const span = this.#innermost();
    return span !== undefined && !span.vague;
  }

  #push(span: Span): void {
    const { cause } = span;
    this.#ran.set(this.actionOf(cause) === null || cause.loop ? "page" : "action", { cause, at: Date.now() });
    this.#innermost();
    if (this.#spans.push(span) > 64) this.#spans.splice(1, 32);
  }

  #innermost(): Span | undefined {
    while (this.#spans.at(-1)?.isOver()) this.#spans.pop();
    return this.#spans.at(-1);
  }
}
