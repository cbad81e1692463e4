// Turns DOM and style changes into text that appeared and disappeared, using a bounded share of the page's time.

import type { Origin } from "../hooks/watching/protocol.ts";
import type { Page } from "../page.ts";
import { Layout } from "../see/layout.ts";
import { isWithin } from "../tree.ts";
import type { ChangeLog } from "./change-log.ts";
import type { Controls } from "./controls.ts";
import { DECLARED, type Indicators } from "./indicators.ts";
import { effectOf, isEndless } from "./loading-animations.ts";
import type { ElementChange, Mutations } from "./mutations.ts";
import type { Notices, ReadContext } from "./notices.ts";
import { MOVING, ScriptAnimation } from "./script-animation.ts";
import { type ReadPass, TextDiff, type TextTracker } from "./text-tracker.ts";

/** How many elements one reading may visit. */
const BUDGET = { page: 1500, own: 1000, background: 200 };
/** After a reading, the next of its kind waits this many times as long as it took. */
const REST = { page: 10, background: 4 };
const MAX_FADING = 12;
const LONGEST_TRANSITION_MS = 2000;
const PAGE_ORIGINS: Origin[] = ["background", "loading"];
const ACTION_ORIGINS: Origin[] = ["hover", "action", "action_loop", "unknown"];

export interface Parts {
  textTracker: TextTracker;
  mutations: Mutations;
  changeLog: ChangeLog;
  notices: Notices;
  indicators: Indicators;
  controls: Controls;
}

export class Reader {
  #pageDue = 0;
  #backgroundDue = 0;
  /** The budget ran out before all changes were read. */
  #outOfBudget = false;
  /** Running transitions and finite animations, with their origins. */
  #fading = new Map<Animation, Origin>();
  readonly #scriptAnimation: ScriptAnimation;

  constructor(
    private readonly page: Page,
    private readonly parts: Parts,
    private readonly animations: () => Animation[],
  ) {
    this.#scriptAnimation = new ScriptAnimation(page);
  }

  /** Text may yet come or go with no further change to the DOM. */
  get isFading(): boolean {
    return this.#fading.size > 0;
  }

  /** Whether a short animation that the action started is still running. */
  get isAnimating(): boolean {
    if (this.#scriptAnimation.isUnderWay) return true;
    return [...this.#fading].some(([animation, origin]) => {
      const effect = effectOf(animation);
      if (origin !== "action" || this.#isFeedback(effect.target)) return false;
      const brief = Number(effect.getComputedTiming().endTime) <= LONGEST_TRANSITION_MS;
      return brief && effect.getKeyframes().some((frame) => MOVING.test(Object.keys(frame).join()));
    });
  }

  /** A dropped element starts to animate only in the next frame, so assume that it will. */
  noteRelease(): void {
    if (this.parts.changeLog.dragged) this.#scriptAnimation.noteStep();
  }

  /** Whether the movement is just the target's press feedback. A dragged target may still spring back, so it is not. */
  #isFeedback(moving: Element | null): boolean {
    const { target } = this.parts.controls;
    return target !== undefined && !this.parts.changeLog.dragged && isWithin(moving, target);
  }

  /**
   * The first reading. Alerts, dialogs and indicators are also queried directly, since the budget may not reach them.
   */
  begin(): void {
    const { textTracker } = this.parts;
    const layout = new Layout(this.page);
    const diff = new TextDiff();
    const declared = [...this.page.document.querySelectorAll(`${DECLARED}, [role=alert], dialog[open]`)].slice(0, 50);
    this.#readPage(layout, diff);
    const pass = { layout, read: new Set<Element>(), budget: BUDGET.background };
    for (const element of declared) textTracker.read(pass, element, true, diff);
    diff.came.push(...diff.found.splice(0));
    this.#recordStyling(layout, diff, "loading", false);
  }

  setBaseline(): void {
    this.#scriptAnimation.setBaseline();
    for (const animation of this.#fading.keys()) this.#fading.set(animation, "background");
  }

  /** Reads what has changed. `page` also re-reads the whole page if that is due; `everything` also defers no change. */
  read(extent: "changes" | "page" | "everything"): Layout {
    const { textTracker, mutations, changeLog } = this.parts;
    const layout = new Layout(this.page);
    const started = this.#now();
    const actions = mutations.take(ACTION_ORIGINS);
    const pageDue = extent !== "changes" && started >= this.#pageDue;
    // Read background changes first, or a wider reading would find them and credit them to the action.
    if (extent === "everything" || pageDue || actions.length > 0 || started >= this.#backgroundDue) {
      this.#readChanges(layout, mutations.take(PAGE_ORIGINS), changeLog.hasBaseline ? BUDGET.background : BUDGET.own);
      this.#backgroundDue = this.#now() + REST.background * (this.#now() - started);
    }
    this.#readChanges(layout, actions, BUDGET.own);
    this.#readFading(layout);
    if (pageDue || (mutations.overflowed && actions.length > 0 && started >= this.#pageDue)) {
      const diff = new TextDiff();
      const overflowed = mutations.overflowed;
      mutations.overflowed = false;
      this.#readPage(layout, diff);
      const unexplained = overflowed || this.#outOfBudget ? "background" : this.#stylingOrigin();
      this.#outOfBudget = false;
      this.#recordStyling(layout, diff, changeLog.hasActionChanges ? "action" : unexplained, false);
      textTracker.sweep();
    }
    return layout;
  }

  #readChanges(layout: Layout, changes: ElementChange[], budget: number): void {
    const { textTracker, changeLog, indicators, controls } = this.parts;
    const pass: ReadPass = { layout, read: new Set(), budget };
    for (const { added } of changes) for (const element of added) textTracker.expect(element);
    for (const change of changes) {
      const { element } = change;
      const diff = new TextDiff();
      for (const node of change.removed) if (!node.isConnected) textTracker.drop(node, diff);
      if (pass.budget > 0) {
        for (const added of change.added) if (pass.budget > 0) textTracker.read(pass, added, true, diff);
        const rewrites = change.rewritten || change.removed.length > 0 || change.added.length > 0;
        if (change.restyled || rewrites) textTracker.read(pass, element, change.restyled, diff);
        // A style sheet often shows a message by the state of the field before it.
        const next = change.restyled && change.origin !== "background" ? element.nextElementSibling : null;
        if (next) textTracker.read(pass, next, true, diff);
      }
      this.#outOfBudget ||= pass.budget <= 0;
      const { target } = controls;
      const onTarget = target !== undefined && isWithin(element, target);
      const own = changeLog.record(change, diff, onTarget);
      const setMoving = change.moved && (change.origin === "action" || change.origin === "action_loop");
      if (setMoving && !this.#isFeedback(element)) this.#scriptAnimation.noteStep();
      if (change.restyled) indicators.noteChange(element, own);
      const rewritten = change.rewritten && element !== this.page.document.body;
      const touched = change.restyled || rewritten;
      this.#announce(layout, diff, { own, touched, rewritten: rewritten && !change.restyled, at: change.at });
    }
  }

  #readFading(layout: Layout): void {
    const { textTracker, changeLog } = this.parts;
    const running = this.animations().filter((animation) => !isEndless(animation));
    const pass = { layout, read: new Set<Element>(), budget: BUDGET.background };
    for (const animation of running) {
      const { target } = effectOf(animation);
      if (!target || this.#fading.has(animation) || this.#fading.size >= MAX_FADING) continue;
      this.#fading.set(animation, changeLog.changesByItself(target) ? "background" : this.#stylingOrigin());
    }
    for (const [animation, origin] of this.#fading) {
      if (!running.includes(animation)) this.#fading.delete(animation);
      const diff = new TextDiff();
      const { target } = effectOf(animation);
      if (target && pass.budget > 0) textTracker.read(pass, target, true, diff);
      this.#recordStyling(layout, diff, origin, true);
    }
  }

  #readPage(layout: Layout, diff: TextDiff): void {
    const { documentElement } = this.page.document;
    const started = this.#now();
    const pass = { layout, read: new Set<Element>(), budget: BUDGET.page };
    if (documentElement) this.parts.textTracker.read(pass, documentElement, true, diff);
    this.#pageDue = this.#now() + REST.page * (this.#now() - started);
  }

  /** The likeliest origin of a change in visibility that has no mutation of its own. */
  #stylingOrigin(): Origin {
    const { changeLog, controls } = this.parts;
    if (!changeLog.hasBaseline) return "loading";
    if (changeLog.hasActionChanges || controls.changed()) return "action";
    return changeLog.hasUncertainChanges ? "background" : "hover";
  }

  #recordStyling(layout: Layout, diff: TextDiff, origin: Origin, touched: boolean): void {
    const { changeLog } = this.parts;
    // Text that a style sheet blinks or rotates for ever is background activity too.
    const looping = new Set(this.animations().flatMap((one) => (isEndless(one) ? (effectOf(one).target ?? []) : [])));
    const recorded = Object.assign(new TextDiff(), { offersControl: diff.offersControl });
    for (const side of ["came", "went"] as const) {
      const still = diff[side].filter(({ block }) => !layout.ancestry(block).some((at) => looping.has(at)));
      recorded[side].push(...still);
    }
    const own = changeLog.recordStyling(recorded, origin);
    this.#announce(layout, diff, { own, touched, rewritten: false, at: Date.now() });
  }

  #announce(layout: Layout, diff: TextDiff, context: ReadContext): void {
    this.parts.notices.take(layout, diff, context);
    for (const line of [...diff.came, ...diff.found]) this.parts.indicators.read(line);
  }

  #now(): number {
    return this.page.window.performance.now();
  }
}
