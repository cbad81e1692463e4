// The stubs that are in force in this document.

import type { Stub, StubAnswer } from "../../../generated/types.ts";
import type { Bridge } from "../bridge.ts";

/** Set on the window before the page's scripts, while some run has stubs. */
export const STUBS_FROM_START = Symbol.for("surefoot.stubbing");
/** If page code has not started by then, it never will. The browser's blocking rules still apply. */
const LONGEST_WAIT_MS = 5000;

export class Stubs {
  /** The responses and the `XMLHttpRequest`s that a stub has answered. */
  readonly answered = new WeakSet<object>();
  #list: Stub[] | undefined;
  #next: { method: string; url: string; answer: StubAnswer } | undefined;
  readonly #waiting: (() => void)[] = [];
  /** Taken before the timers are hooked, so that it counts as none of the page's. */
  readonly later: (run: () => void, delay?: number) => void;

  constructor(
    private readonly window: Window,
    bridge: Bridge,
  ) {
    this.later = window.setTimeout.bind(window);
    bridge.on<Stub[]>("stubs", (list) => this.#set(list));
  }

  /** A new document learns its stubs only after its first scripts have run. */
  get isKnown(): boolean {
    return this.#list !== undefined || !(STUBS_FROM_START in this.window);
  }

  get hasAny(): boolean {
    return !!this.#list?.length;
  }

  whenKnown(proceed: () => void): void {
    if (this.#waiting.push(proceed) === 1) this.later(() => this.#set(this.#list ?? []), LONGEST_WAIT_MS);
  }

  /** For one request, which is about to be sent. */
  answerNext(method: string, url: string, answer: StubAnswer): void {
    this.#next = { method, url, answer };
  }

  takeNext(method: string, url: string): StubAnswer | undefined {
    const next = this.#next;
    if (next?.method !== method || !url.startsWith(next.url)) return undefined;
    this.#next = undefined;
    return next.answer;
  }

  /** It matches as `RequestFilter::matches` does in the core. */
  answerTo(method: string, url: string): StubAnswer | undefined {
    const has = (part: string): boolean => url.toLowerCase().includes(part.toLowerCase());
    const fits = ({ requests: { method: own, part } }: Stub): boolean =>
      (own ?? method) === method && (has(part) || has(asInAddress(part)));
    return this.takeNext(method, url) ?? this.#list?.findLast(fits)?.answer;
  }

  #set(list: Stub[]): void {
    this.#list = list;
    for (const proceed of this.#waiting.splice(0)) proceed();
  }
}

/** Escapes spaces and letters outside ASCII, as the browser does. */
export function asInAddress(part: string): string {
  return new URL(`http://a/?${part}`).search.slice(1) || part;
}
