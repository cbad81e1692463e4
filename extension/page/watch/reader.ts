// Turns DOM and style changes into text that appeared and disappeared, using a bounded share of the page's time.

import type { Origin } from "../hooks/watching/protocol.ts";
import type { Page } from "../page.ts";
import { Sight } from "../see/visibility.ts";
import { isWithin } from "../tree.ts";
import { type Census, Difference, type Round } from "./census.ts";
import type { Controls } from "./controls.ts";
import { Glide, MOVING } from "./glide.ts";
import { DECLARED, type Indicators } from "./indicators.ts";
import type { Ledger } from "./ledger.ts";
import { effectOf, isEndless } from "./motion.ts";
import type { Mutations, Touch } from "./mutations.ts";
import type { Notices, Occasion } from "./notices.ts";

/** How many elements one reading may visit. */
const BUDGET = { page: 1500, own: 1000, ticking: 200 };
/** After a reading, the next of its kind waits this many times as long as it took. */
const REST = { page: 10, ticking: 4 };
const MAX_FADING = 12;
const LONGEST_TRANSITION_MS = 2000;
const PAGES: Origin[] = ["ticking", "startup"];
const ACTIONS: Origin[] = ["approach", "action", "echo", "unknown"];

export interface Parts {
  census: Census;
  mutations: Mutations;
  ledger: Ledger;
  notices: Notices;
  indicators: Indicators;
  controls: Controls;
}

export class Reader {
  #pageDue = 0;
  #tickingDue = 0;
  /** The budget ran out before all changes were read. */
  #starved = false;
  /** Running transitions and finite animations, with their origins. */
  #fading = new Map<Animation, Origin>();
  readonly #glide: Glide;

  constructor(
    private readonly page: Page,
    private readonly parts: Parts,
    private readonly animations: () => Animation[],
  ) {
    this.#glide = new Glide(page);
  }

  /** Text may yet come or go with no further change to the DOM. */
  get isFading(): boolean {
    return this.#fading.size > 0;
  }

  /** Whether a short animation that the action started is still running. */
  get isAnimating(): boolean {
    if (this.#glide.isUnderWay) return true;
    return [...this.#fading].some(([animation, origin]) => {
      const effect = effectOf(animation);
      if (origin !== "action" || this.#isFeedback(effect.target)) return false;
      const brief = Number(effect.getComputedTiming().endTime) <= LONGEST_TRANSITION_MS;
      return brief && effect.getKeyframes().some((frame) => MOVING.test(Object.keys(frame).join()));
    });
  }

  /** A dropped element starts to animate only in the next frame, so assume that it will. */
  noteRelease(): void {
    if (this.parts.ledger.dragged) this.#glide.noteStep();
  }

  /** Whether the movement is just the target's press feedback. A dragged target may still spring back, so it is not. */
  #isFeedback(moving: Element | null): boolean {
    const { target } = this.parts.controls;
    return target !== undefined && !this.parts.ledger.dragged && isWithin(moving, target);
  }

  /**
   * The first reading. Alerts, dialogs and indicators are also queried directly, since the budget may not reach them.
   */
  begin(): void {
    const { census } = this.parts;
    const sight = new Sight(this.page);
    const difference = new Difference();
    const declared = [...this.page.document.querySelectorAll(`${DECLARED}, [role=alert], dialog[open]`)].slice(0, 50);
    this.#readPage(sight, difference);
    const round = { sight, read: new Set<Element>(), budget: BUDGET.ticking };
    for (const element of declared) census.read(round, element, true, difference);
    difference.came.push(...difference.found.splice(0));
    this.#bookStyling(sight, difference, "startup", false);
  }

  setBaseline(): void {
    this.#glide.setBaseline();
    for (const animation of this.#fading.keys()) this.#fading.set(animation, "ticking");
  }

  /** Reads what has changed. `page` also re-reads the whole page if that is due; `everything` also defers no change. */
  read(scope: "changes" | "page" | "everything"): Sight {
    const { census, mutations, ledger } = this.parts;
    const sight = new Sight(this.page);
    const started = this.#now();
    const actions = mutations.take(ACTIONS);
    const pageDue = scope !== "changes" && started >= this.#pageDue;
    // Read background changes first, or a wider reading would find them and credit them to the action.
    if (scope === "everything" || pageDue || actions.length > 0 || started >= this.#tickingDue) {
      this.#readTouches(sight, mutations.take(PAGES), ledger.marked ? BUDGET.ticking : BUDGET.own);
      this.#tickingDue = this.#now() + REST.ticking * (this.#now() - started);
    }
    this.#readTouches(sight, actions, BUDGET.own);
    this.#readFading(sight);
    if (pageDue || (mutations.overflowed && actions.length > 0 && started >= this.#pageDue)) {
      const difference = new Difference();
      const stormy = mutations.overflowed;
      mutations.overflowed = false;
      this.#readPage(sight, difference);
      const unexplained = stormy || this.#starved ? "ticking" : this.#stylingOrigin();
      this.#starved = false;
      this.#bookStyling(sight, difference, ledger.hasOwn ? "action" : unexplained, false);
      census.sweep();
    }
    return sight;
  }

  #readTouches(sight: Sight, touches: Touch[], budget: number): void {
    const { census, ledger, indicators, controls } = this.parts;
    const round: Round = { sight, read: new Set(), budget };
    for (const { added } of touches) for (const element of added) census.expect(element);
    for (const touch of touches) {
      const { element } = touch;
      const difference = new Difference();
      for (const node of touch.removed) if (!node.isConnected) census.drop(node, difference);
      if (round.budget > 0) {
        for (const added of touch.added) if (round.budget > 0) census.read(round, added, true, difference);
        const rewrites = touch.rewritten || touch.removed.length > 0 || touch.added.length > 0;
        if (touch.restyled || rewrites) census.read(round, element, touch.restyled, difference);
        // A style sheet often shows a message by the state of the field before it.
        const next = touch.restyled && touch.origin !== "ticking" ? element.nextElementSibling : null;
        if (next) census.read(round, next, true, difference);
      }
      this.#starved ||= round.budget <= 0;
      const { target } = controls;
      const onTarget = target !== undefined && isWithin(element, target);
      const own = ledger.book(touch, difference, onTarget);
      const setMoving = touch.moved && (touch.origin === "action" || touch.origin === "echo");
      if (setMoving && !this.#isFeedback(element)) this.#glide.noteStep();
      if (touch.restyled) indicators.noteChange(element, own);
      const rewritten = touch.rewritten && element !== this.page.document.body;
      const touched = touch.restyled || rewritten;
      this.#announce(sight, difference, { own, touched, rewritten: rewritten && !touch.restyled, at: touch.at });
    }
  }

  #readFading(sight: Sight): void {
    const { census, ledger } = this.parts;
    const running = this.animations().filter((animation) => !isEndless(animation));
    const round = { sight, read: new Set<Element>(), budget: BUDGET.ticking };
    for (const animation of running) {
      const { target } = effectOf(animation);
      if (!target || this.#fading.has(animation) || this.#fading.size >= MAX_FADING) continue;
      this.#fading.set(animation, ledger.isRestless(target) ? "ticking" : this.#stylingOrigin());
    }
    for (const [animation, origin] of this.#fading) {
      if (!running.includes(animation)) this.#fading.delete(animation);
      const difference = new Difference();
      const { target } = effectOf(animation);
      if (target && round.budget > 0) census.read(round, target, true, difference);
      this.#bookStyling(sight, difference, origin, true);
    }
  }

  #readPage(sight: Sight, difference: Difference): void {
    const { documentElement } = this.page.document;
    const started = this.#now();
    const round = { sight, read: new Set<Element>(), budget: BUDGET.page };
    if (documentElement) this.parts.census.read(round, documentElement, true, difference);
    this.#pageDue = this.#now() + REST.page * (this.#now() - started);
  }

  /** The likeliest origin of a change in visibility that has no mutation of its own. */
  #stylingOrigin(): Origin {
    const { ledger, controls } = this.parts;
    if (!ledger.marked) return "startup";
    if (ledger.hasOwn || controls.changed()) return "action";
    return ledger.isStirred ? "ticking" : "approach";
  }

  #bookStyling(sight: Sight, difference: Difference, origin: Origin, touched: boolean): void {
    const { ledger } = this.parts;
    // Text that a style sheet blinks or rotates for ever is background activity too.
    const looping = new Set(this.animations().flatMap((one) => (isEndless(one) ? (effectOf(one).target ?? []) : [])));
    const booked = Object.assign(new Difference(), { offersControl: difference.offersControl });
    for (const side of ["came", "went"] as const) {
      const still = difference[side].filter(({ block }) => !sight.ancestry(block).some((at) => looping.has(at)));
      booked[side].push(...still);
    }
    const own = ledger.bookStyling(booked, origin);
    this.#announce(sight, difference, { own, touched, rewritten: false, at: Date.now() });
  }

  #announce(sight: Sight, difference: Difference, occasion: Occasion): void {
    this.parts.notices.take(sight, difference, occasion);
    for (const line of [...difference.came, ...difference.found]) this.parts.indicators.read(line);
  }

  #now(): number {
    return this.page.window.performance.now();
  }
}
