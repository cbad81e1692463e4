// Tracks what caused the running code, to tell an action's effects from the page's background activity.

import type { Origin } from "./protocol.ts";

/** How many steps of a promise chain keep the cause of the callback that began it. */
const MICROTASK_DEPTH = 100;
/** A chain of this many timers or requests counts as a loop, even if no call site repeats. */
const MAX_HOPS = 12;
/** The hooks go idle if no run contacts them within this time. */
const IDLE_AFTER_MS = 10_000;
const REPORT_LAG_MS = 100;

export interface Cause {
  readonly root: "input" | "hover" | "load" | "page" | "unknown";
  /** The baseline that was current when the chain began; 0 before the first. */
  readonly baselineAt: number;
  readonly loop: boolean;
  /** The call site of each timer or request in the chain. */
  readonly sites: readonly string[];
  /** How often the chain, over all its branches, has made each request. */
  readonly requests: Map<string, number>;
  /** The request whose response the code is handling. */
  readonly answerTo?: { changedPage: boolean };
}

interface Span {
  readonly cause: Cause;
  /** The span may last longer than the code that it covers. */
  readonly vague?: boolean;
  isOver(): boolean;
}

export class Causes {
  /** A button or a key has gone down since the baseline. */
  pressed = false;
  #baselineAt = 0;
  /** When code caused by an action, and the page's own code, last ran. */
  readonly #ran = new Map<"action" | "page", { cause: Cause; at: number }>();
  #spans: Span[] = [];
  #awakeUntil = Date.now() + IDLE_AFTER_MS;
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
    if (cause.root === "load" && !cause.loop) return "loading";
    if (cause.baselineAt < this.#baselineAt) return "background";
    if (cause.root === "input") return cause.loop ? "action_loop" : "action";
    if (cause.loop) return "background";
    return cause.root === "hover" ? "hover" : "unknown";
  }

  /** Whether the current action may have caused it. */
  mayBeAction(cause: Cause = this.current()): boolean {
    const origin = this.origin(cause);
    return origin === "hover" ? !this.pressed : origin !== "background" && origin !== "loading";
  }

  /** The baseline of the action that caused it, which may be an earlier action, or null. */
  actionOf(cause: Cause): number | null {
    return cause.baselineAt > 0 && (cause.root === "input" || cause.root === "unknown") ? cause.baselineAt : null;
  }

  /** The likeliest cause of an event that the browser reports a task late, such as an unhandled rejection. */
  recent(): Cause {
    const [action, page] = [this.#ran.get("action"), this.#ran.get("page")];
    const latest = action && (!page || page.at < action.at + REPORT_LAG_MS) ? action : page;
    return latest?.cause ?? this.current();
  }

  /** The cause for a callback that the running code schedules. Reaching the same call site twice marks a loop. */
  next(site: () => string, repeats = false): Cause {
    const cause = this.current();
    if (cause.loop) return cause;
    if (repeats || cause.sites.length >= MAX_HOPS) return { ...cause, loop: true };
    const here = site();
    return { ...cause, loop: cause.sites.includes(here), sites: [...cause.sites, here] };
  }

  /** Sets the cause for the callback that is about to run, and for the promise chains that it starts. */
  enter(cause: Cause, vague = false): void {
    if (!this.awake) return;
    // `await` cannot be hooked. But microtasks run in order, so our own chain of them outlasts any shorter one.
    let left = MICROTASK_DEPTH;
    const count = (): void => {
      if (--left > 0) this.#defer(count);
    };
    this.#defer(count);
    this.#push({ cause, vague, isOver: () => left === 0 });
  }

  /** Sets the cause while the event is dispatched, which includes its listeners' microtasks. */
  during(event: Event, cause: Cause): void {
    if (!this.awake) return;
    // Chromium never resets the phase of an event at the window, such as `load`, so end that span in the next task.
    const vague = event.eventPhase === event.AT_TARGET && event.currentTarget === this.#window;
    let lapsed = false;
    if (vague) {
      this.#later(() => {
        lapsed = true;
      });
    }
    this.#push({ cause, vague, isOver: () => lapsed || event.eventPhase === 0 });
  }

  /** Whether the running code's cause is known for certain. */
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
