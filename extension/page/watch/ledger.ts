// Records what has changed since the baseline, and decides for each change whether the action or the page caused it.

import type { Origin } from "../hooks/watching/protocol.ts";
import { parentOf } from "../tree.ts";
import type { Difference, Line } from "./census.ts";
import type { Touch } from "./mutations.ts";

export const MAX_LINES = 60;
const MAX_DOUBTS = 100;
/** Changes closer together than this are one change. */
const APART_MS = 8;

export class Account {
  mutations = 0;
  lastMutation: number | null = null;
  painted = false;
  /** Elements were added or removed. */
  restructured = false;
  lastText: number | null = null;
  /** The texts of the controls that appeared. */
  readonly offered = new Set<string>();
  readonly came = new Set<string>();
  readonly went = new Set<string>();

  offer({ came }: Difference, fresh: string[]): void {
    for (const { holder, text } of came)
      if (!holder && /\p{L}/u.test(text) && fresh.includes(text)) keep(this.offered, text);
  }

  addLines(came: string[], went: string[]): void {
    for (const line of came) keep(this.came, line);
    for (const line of went) if (!this.came.has(line)) keep(this.went, line);
  }
}

/** Adds a line. Over the limit, it drops one from the middle: the first and the latest matter most. */
function keep(lines: Set<string>, line: string): void {
  lines.add(line);
  if (lines.size > MAX_LINES) lines.delete([...lines][MAX_LINES / 2] as string);
}

export class Ledger {
  /** A button or a key has gone down, so changes caused by hovering do not count as the action's effect. */
  pressed = false;
  /** The pointer has moved with a button down. */
  dragged = false;
  marked = false;
  /** The page's older loops have no known cause, so a change of unknown cause may come from them. */
  hooksCameLate = false;
  #own = new Account();
  #approach = new Account();
  #itself = new Account();
  /** Elements whose change may or may not be the action's. They forbid a retry, but are no evidence of success. */
  #doubts = new Set<Element>();
  #maybeChanged = false;
  #changes = new WeakMap<Element, { count: number; at: number }>();
  /** Elements that are known to change by themselves. */
  readonly #restless = new WeakSet<Element>();

  setBaseline(): void {
    this.marked = true;
    [this.pressed, this.dragged] = [false, false];
    [this.#own, this.#approach, this.#itself] = [new Account(), new Account(), new Account()];
    this.#doubts.clear();
    this.#maybeChanged = false;
    this.#changes = new WeakMap();
  }

  get hasOwn(): boolean {
    return this.#own.mutations > 0;
  }

  /** The page has changed by itself since the baseline. */
  get isTicking(): boolean {
    return this.#itself.mutations > 0;
  }

  get isStirred(): boolean {
    for (const element of this.#doubts) if (this.isRestless(element)) this.#doubts.delete(element);
    return this.#maybeChanged || this.#doubts.size > 0;
  }

  isRestless(element: Element): boolean {
    let at: Element | null = element;
    for (let left = 3; at && left > 0; left--, at = parentOf(at)) if (this.#restless.has(at)) return true;
    return false;
  }

  /** Records a DOM change, and returns whether the action caused it. `onTarget`: the element is within the target. */
  book(touch: Touch, difference: Difference, onTarget: boolean): boolean {
    const [came, went] = net(difference);
    const shows = came.length + went.length > 0;
    if (!shows && (touch.weight === "none" || touch.weight === "feedback")) return this.#isOwn(touch.origin);
    if (!shows && touch.weight === "redrawn") {
      // An identical re-render is no effect, but code has run, so a retry is unsafe.
      if (this.#isOwn(touch.origin)) this.#maybeChanged = true;
      return this.#isOwn(touch.origin);
    }
    const clocklike = shows && withoutDigits(came) === withoutDigits(went);
    const account = this.#accountFor(touch, difference, { shows, clocklike, onTarget });
    if (account !== this.#itself || !clocklike) account.addLines(came, went);
    account.mutations++;
    account.restructured ||= touch.added.length + touch.removed.length > 0;
    if (shows && !clocklike) account.lastText = touch.at;
    account.offer(difference, came);
    if (touch.origin !== "echo") account.lastMutation = Math.max(account.lastMutation ?? 0, touch.at);
    return account === this.#own || (account === this.#approach && !this.pressed);
  }

  /** Records text that appeared or disappeared through styles alone, and returns whether the action caused that. */
  bookStyling(difference: Difference, origin: Origin): boolean {
    const [came, went] = net(difference);
    const own = this.#isOwn(origin) || (origin === "approach" && difference.offersControl);
    const account = own ? this.#own : origin === "approach" ? this.#approach : this.#itself;
    account.addLines(came, went);
    account.offer(difference, came);
    account.painted ||= came.length + went.length > 0;
    return own || (account === this.#approach && !this.pressed);
  }

  total(): { own: Account; cameByItself: string[]; maybeChanged: boolean } {
    const own = new Account();
    for (const account of this.pressed ? [this.#own] : [this.#own, this.#approach]) {
      own.addLines([...account.came], [...account.went]);
      own.mutations += account.mutations;
      own.painted ||= account.painted;
      own.restructured ||= account.restructured;
      own.lastText ??= account.lastText;
      for (const text of account.offered) own.offered.add(text);
      if (account.lastMutation !== null) own.lastMutation = Math.max(own.lastMutation ?? 0, account.lastMutation);
    }
    // A style change after a click may be a hover tooltip or the click's effect, so it counts as uncertain.
    return {
      own,
      cameByItself: [...this.#itself.came],
      maybeChanged: this.isStirred || (this.pressed && this.#approach.painted),
    };
  }

  #isOwn(origin: Origin): boolean {
    // A document with no baseline was loaded by the action, so its loading is the action's effect.
    return origin === "action" || origin === "echo" || (origin === "startup" && !this.marked);
  }

  #accountFor(
    { element, origin, weight, at }: Touch,
    difference: Difference,
    { shows, clocklike, onTarget }: { shows: boolean; clocklike: boolean; onTarget: boolean },
  ): Account {
    if (origin === "startup") {
      if (this.marked) return this.#itself;
      // Hooks that were installed late report the page's older loops as loading.
      if (this.#count(element, at) >= 2 && clocklike) this.#restless.add(element);
      return this.#restless.has(element) ? this.#itself : this.#own;
    }
    if (origin === "approach") return difference.offersControl ? this.#own : this.#approach;
    if (origin === "ticking" || origin === "unknown") {
      const sure = origin === "ticking" || (clocklike && !this.hasOwn);
      if (this.#count(element, at) >= (sure ? 2 : 6)) this.#restless.add(element);
      if (this.#restless.has(element)) return this.#itself;
      // Uncertain rather than background: the page's own loop may be rendering what the action changed.
      if (sure || ((!shows || this.hooksCameLate) && !onTarget && !this.hasOwn)) return this.#doubt(element);
    }
    return weight === "unseen" && !shows ? this.#doubt(element) : this.#own;
  }

  #doubt(element: Element): Account {
    if (this.#doubts.size < MAX_DOUBTS) this.#doubts.add(element);
    else this.#maybeChanged = true;
    return this.#itself;
  }

  #count(element: Element, at: number): number {
    const last = this.#changes.get(element);
    if (last && at - last.at < APART_MS) return last.count;
    const count = (last?.count ?? 0) + 1;
    this.#changes.set(element, { count, at });
    return count;
  }
}

/** The texts that appeared and disappeared, leaving out those that did both, which were only re-rendered. */
function net({ came, went }: Difference): [string[], string[]] {
  const texts = (lines: Line[]): string[] => lines.filter(({ part }) => !part).map(({ text }) => text);
  const [arrived, left] = [texts(came), texts(went)];
  const [isArrived, isLeft] = [new Set(arrived), new Set(left)];
  return [arrived.filter((text) => !isLeft.has(text)), left.filter((text) => !isArrived.has(text))];
}

function withoutDigits(lines: string[]): string {
  return lines.join("\n").replace(/\d+/g, "0");
}
