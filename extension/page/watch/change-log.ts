// Records what has changed since the baseline, and decides for each change whether the action or the page caused it.

import type { Origin } from "../hooks/watching/protocol.ts";
import { parentOf } from "../tree.ts";
import type { ElementChange } from "./mutations.ts";
import type { Line, TextDiff } from "./text-tracker.ts";

export const MAX_LINES = 60;
const MAX_UNCERTAIN = 100;
/** Changes closer together than this are one change. */
const APART_MS = 8;

class Tally {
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

  offer({ came }: TextDiff, fresh: string[]): void {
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

export class ChangeLog {
  /** A button or a key has gone down, so changes caused by hovering do not count as the action's effect. */
  pressed = false;
  /** The pointer has moved with a button down. */
  dragged = false;
  hasBaseline = false;
  /** The page's older loops have no known cause, so a change of unknown cause may come from them. */
  hooksCameLate = false;
  #action = new Tally();
  #hover = new Tally();
  #background = new Tally();
  /** Elements whose change may or may not be the action's. They forbid a retry, but are no evidence of success. */
  #uncertain = new Set<Element>();
  #maybeChanged = false;
  #changeCounts = new WeakMap<Element, { count: number; at: number }>();
  /** Elements that are known to change by themselves. */
  readonly #selfChanging = new WeakSet<Element>();

  setBaseline(): void {
    this.hasBaseline = true;
    [this.pressed, this.dragged] = [false, false];
    [this.#action, this.#hover, this.#background] = [new Tally(), new Tally(), new Tally()];
    this.#uncertain.clear();
    this.#maybeChanged = false;
    this.#changeCounts = new WeakMap();
  }

  get hasActionChanges(): boolean {
    return this.#action.mutations > 0;
  }

  /** The page has changed by itself since the baseline. */
  get hasBackgroundChanges(): boolean {
    return this.#background.mutations > 0;
  }

  get hasUncertainChanges(): boolean {
    for (const element of this.#uncertain) if (this.changesByItself(element)) this.#uncertain.delete(element);
    return this.#maybeChanged || this.#uncertain.size > 0;
  }

  changesByItself(element: Element): boolean {
    let at: Element | null = element;
    for (let left = 3; at && left > 0; left--, at = parentOf(at)) if (this.#selfChanging.has(at)) return true;
    return false;
  }

  /** Records a DOM change, and returns whether the action caused it. `onTarget`: the element is within the target. */
  record(change: ElementChange, diff: TextDiff, onTarget: boolean): boolean {
    const [came, went] = netLines(diff);
    const shows = came.length + went.length > 0;
    if (!shows && (change.weight === "none" || change.weight === "feedback")) return this.#isFromAction(change.origin);
    if (!shows && change.weight === "redrawn") {
      // An identical re-render is no effect, but code has run, so a retry is unsafe.
      if (this.#isFromAction(change.origin)) this.#maybeChanged = true;
      return this.#isFromAction(change.origin);
    }
    const clocklike = shows && withoutDigits(came) === withoutDigits(went);
    const tally = this.#tallyFor(change, diff, { shows, clocklike, onTarget });
    if (tally !== this.#background || !clocklike) tally.addLines(came, went);
    tally.mutations++;
    tally.restructured ||= change.added.length + change.removed.length > 0;
    if (shows && !clocklike) tally.lastText = change.at;
    tally.offer(diff, came);
    if (change.origin !== "action_loop") tally.lastMutation = Math.max(tally.lastMutation ?? 0, change.at);
    return tally === this.#action || (tally === this.#hover && !this.pressed);
  }

  /** Records text that appeared or disappeared through styles alone, and returns whether the action caused that. */
  recordStyling(diff: TextDiff, origin: Origin): boolean {
    const [came, went] = netLines(diff);
    const own = this.#isFromAction(origin) || (origin === "hover" && diff.offersControl);
    const tally = own ? this.#action : origin === "hover" ? this.#hover : this.#background;
    tally.addLines(came, went);
    tally.offer(diff, came);
    tally.painted ||= came.length + went.length > 0;
    return own || (tally === this.#hover && !this.pressed);
  }

  total(): { own: Tally; cameByItself: string[]; maybeChanged: boolean } {
    const own = new Tally();
    for (const tally of this.pressed ? [this.#action] : [this.#action, this.#hover]) {
      own.addLines([...tally.came], [...tally.went]);
      own.mutations += tally.mutations;
      own.painted ||= tally.painted;
      own.restructured ||= tally.restructured;
      own.lastText ??= tally.lastText;
      for (const text of tally.offered) own.offered.add(text);
      if (tally.lastMutation !== null) own.lastMutation = Math.max(own.lastMutation ?? 0, tally.lastMutation);
    }
    // A style change after a click may be a hover tooltip or the click's effect, so it counts as uncertain.
    return {
      own,
      cameByItself: [...this.#background.came],
      maybeChanged: this.hasUncertainChanges || (this.pressed && this.#hover.painted),
    };
  }

  #isFromAction(origin: Origin): boolean {
    // A document with no baseline was loaded by the action, so its loading is the action's effect.
    return origin === "action" || origin === "action_loop" || (origin === "loading" && !this.hasBaseline);
  }

  #tallyFor(
    { element, origin, weight, at }: ElementChange,
    diff: TextDiff,
    { shows, clocklike, onTarget }: { shows: boolean; clocklike: boolean; onTarget: boolean },
  ): Tally {
    if (origin === "loading") {
      if (this.hasBaseline) return this.#background;
      // Hooks that were installed late report the page's older loops as loading.
      if (this.#count(element, at) >= 2 && clocklike) this.#selfChanging.add(element);
      return this.#selfChanging.has(element) ? this.#background : this.#action;
    }
    if (origin === "hover") return diff.offersControl ? this.#action : this.#hover;
    if (origin === "background" || origin === "unknown") {
      const sure = origin === "background" || (clocklike && !this.hasActionChanges);
      if (this.#count(element, at) >= (sure ? 2 : 6)) this.#selfChanging.add(element);
      if (this.#selfChanging.has(element)) return this.#background;
      // Uncertain rather than background: the page's own loop may be rendering what the action changed.
      if (sure || ((!shows || this.hooksCameLate) && !onTarget && !this.hasActionChanges))
        return this.#markUncertain(element);
    }
    return weight === "unseen" && !shows ? this.#markUncertain(element) : this.#action;
  }

  #markUncertain(element: Element): Tally {
    if (this.#uncertain.size < MAX_UNCERTAIN) this.#uncertain.add(element);
    else this.#maybeChanged = true;
    return this.#background;
  }

  #count(element: Element, at: number): number {
    const last = this.#changeCounts.get(element);
    if (last && at - last.at < APART_MS) return last.count;
    const count = (last?.count ?? 0) + 1;
    this.#changeCounts.set(element, { count, at });
    return count;
  }
}

/** The texts that appeared and disappeared, leaving out those that did both, which were only re-rendered. */
function netLines({ came, went }: TextDiff): [string[], string[]] {
  const texts = (lines: Line[]): string[] => lines.filter(({ part }) => !part).map(({ text }) => text);
  const [arrived, left] = [texts(came), texts(went)];
  const [isArrived, isLeft] = [new Set(arrived), new Set(left)];
  return [arrived.filter((text) => !isLeft.has(text)), left.filter((text) => !isArrived.has(text))];
}

function withoutDigits(lines: string[]): string {
  return lines.join("\n").replace(/\d+/g, "0");
}
