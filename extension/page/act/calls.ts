// The input calls that the host can make in one frame.

import type { Button, Chord, CssPoint, Delivery, Direction, HitPoint, UserFile } from "../../generated/types.ts";
import type { AnsweredDialog } from "../events.ts";
import type { Page } from "../page.ts";
import { elementAt, focusedElement } from "../tree.ts";
import { GONE, missed, needsTrustedInput, sent } from "./delivery.ts";
import { type DialogPolicy, Dialogs } from "./dialogs.ts";
import { Drag } from "./drag.ts";
import { Editing, isEditable } from "./editing.ts";
import { Fields, isSetByValue, type Typing } from "./fields.ts";
import { obstacle } from "./final-hit-test.ts";
import { HoverStyles } from "./hover.ts";
import { Keyboard } from "./keyboard.ts";
import type { Stroke } from "./keys.ts";
import { Pointer } from "./pointer.ts";
import { Popups } from "./popups.ts";
import { mainScroller, screenful, scrollBy, scrollerFor, turnWheel } from "./scroll.ts";
import { isDrawnSlider, slide } from "./slider.ts";
import { fileInputOf, giveFile, offerFile } from "./upload.ts";
import { nextFrame, nextTask } from "./yield.ts";

const LINGER_MS = 60;

/**
 * Points are in this frame's viewport. A call that may navigate must reply in the task of its last event, or the reply
 * is lost.
 */
export type InputCalls = {
  /** The final hit test. Returns why input at this point would miss its element, or null. */
  obstacle(spot: HitPoint, leniency?: "even disabled"): Delivery | null;
  click(spot: HitPoint, button: Button, count: number): Promise<Delivery>;
  hover(spot: HitPoint): Delivery;
  /** The pointer has gone to another frame. */
  unhover(): null;
  /** Whether the browser's own pointer is in this frame. */
  hasPointer(): boolean;
  press(chord: Chord): Promise<Delivery>;
  /** Sets a picker's value, or prepares a field for keys, or asks for a click first. */
  startTyping(spot: HitPoint, text: string): Promise<Delivery | Typing | { kind: "click_first" }>;
  startTypingAfterClick(element: string | null, text: string): Promise<Delivery | Typing>;
  type(strokes: Stroke[]): Promise<Delivery>;
  /** Waits for the page after a key. Returns false if the focus has left editable fields. */
  followStroke(stroke: Stroke): Promise<boolean>;
  choose(element: string, index: number, selected: boolean): Delivery;
  /** Null if no element was named and nothing here scrolls that way. */
  scroll(direction: Direction, within: string | null): Delivery | null;
  scrollTo(scroller: string, isAcross: boolean, position: number): Promise<Delivery>;
  /** Turns the wheel in the middle of the viewport, for a page that scrolls by script. */
  wheel(direction: Direction): Delivery;
  startDrag(spot: HitPoint): Promise<Delivery>;
  dragTo(point: CssPoint): Promise<Delivery>;
  /** Pauses before a drop, for libraries that read the pointer's position on a timer. */
  pauseBeforeDrop(): Promise<null>;
  drop(): Delivery;
  upload(spot: HitPoint, file: UserFile): Promise<Delivery>;
  /** Sets the dialog policy and returns the dialogs answered under it. Null hands dialogs back to the user. */
  dialogs(policy: DialogPolicy | null): AnsweredDialog[];
  mayLeave(): boolean;
  focus(element: string): Delivery;
  /** Blurs the field. */
  leave(field: string): Delivery;
};

export function inputCalls(page: Page, signal: AbortSignal): InputCalls {
  const popups = new Popups(page, signal);
  const dialogs = new Dialogs(page, popups, signal);
  const editing = new Editing(page, signal);
  const styles = new HoverStyles(page, signal);
  const pointer = new Pointer(page, editing, styles, popups, signal);
  const keyboard = new Keyboard(page, editing, popups);
  const fields = new Fields(page, editing);
  let drag: Drag | undefined;
  let focusedBeforeClick: Element | null = null;

  const elementOf = ({ element, point }: HitPoint): Element | undefined =>
    element === null ? (elementAt(page, point.x, point.y) ?? undefined) : page.registry.element(element);

  /** Hit-tests before and after moving, because hovering can itself bring something over the target. */
  async function moveAndHitTest(spot: HitPoint): Promise<Delivery | null> {
    const before = obstacle(page, spot);
    if (before) return before;
    pointer.move(spot.point);
    await nextTask();
    return obstacle(page, spot);
  }

  return {
    obstacle: (spot, leniency) => obstacle(page, spot, leniency),

    async click(spot, button, count) {
      const blocked = await moveAndHitTest(spot);
      if (blocked) return blocked;
      await pointer.click(button, count);
      return sent(popups.takeCaveat());
    },

    hover(spot) {
      const blocked = obstacle(page, spot, "even disabled");
      if (blocked) return blocked;
      // Hover-intent menus need more than one move.
      pointer.move({ x: spot.point.x - 0.5, y: spot.point.y });
      pointer.move(spot.point);
      return sent(styles.incomplete ? needsTrustedInput("apply :hover rules from another site's style sheet") : null);
    },

    focus(id) {
      const element = page.registry.element(id);
      if (!element) return GONE;
      editing.focus(element as HTMLElement);
      return sent(null);
    },

    leave(id) {
      if (page.registry.element(id) !== focusedElement(page)) return GONE;
      editing.focus(null);
      return sent(null);
    },

    hasPointer: () => page.document.querySelector("html:hover") !== null,

    unhover() {
      pointer.leave();
      return null;
    },

    press: async (chord) => sent((await keyboard.press(chord)) ?? popups.takeCaveat()),

    async startTyping(spot, text) {
      const element = elementOf(spot);
      const blocked = obstacle(page, spot);
      if (blocked || !element) return blocked ?? GONE;
      if (isDrawnSlider(page, element)) return slide({ page, editing, keyboard, pointer }, element, text);
      if (isSetByValue(element)) return fields.setByValue(element, text);
      focusedBeforeClick = focusedElement(page);
      if (!fields.isPlain(element)) return { kind: "click_first" };
      if (await fields.enter(element)) return fields.plan(text);
      return missed(isEditable(element) ? "the field did not keep the focus" : "the field is read-only or disabled");
    },

    async startTypingAfterClick(id, text) {
      const element = id === null ? undefined : page.registry.element(id);
      if (await fields.enterClicked(element, focusedBeforeClick)) return fields.plan(text);
      return sent("it was clicked, but no field took the focus, so nothing was typed");
    },

    async type(strokes) {
      for (const [at, stroke] of strokes.entries()) {
        if (typeof stroke === "string") editing.edit("insertText", stroke);
        else if ("paste" in stroke) fields.paste(stroke.paste);
        else await keyboard.press(stroke);
        if (at < strokes.length - 1 && !(await fields.follow(stroke))) break;
      }
      return sent();
    },

    followStroke: (stroke) => fields.follow(stroke),

    choose(id, index, selected) {
      const select = page.registry.element(id);
      return select ? fields.choose(select, index, selected) : GONE;
    },

    scroll(direction, within) {
      const element = within === null ? undefined : page.registry.element(within);
      if (within !== null && !element) return GONE;
      const scroller = element ? scrollerFor(page, element, direction) : mainScroller(page, direction);
      const target = scroller ?? element;
      if (!target) return null;
      const distance = screenful(page, target, direction);
      if (turnWheel(page, target, direction, distance) && scroller) scrollBy(scroller, direction, distance);
      return sent();
    },

    async scrollTo(id, isAcross, position) {
      const scroller = page.registry.element(id);
      if (!scroller) return GONE;
      const sign = page.window.getComputedStyle(scroller).direction === "rtl" ? -1 : 1;
      scroller.scrollTo({ ...(isAcross ? { left: sign * position } : { top: position }), behavior: "instant" });
      // The scroll event comes with the next frame, and a list draws its rows in the one after.
      await nextFrame(page);
      await nextFrame(page);
      return sent();
    },

    wheel(direction) {
      const { innerWidth, innerHeight } = page.window;
      const root = page.document.documentElement;
      turnWheel(page, elementAt(page, innerWidth / 2, innerHeight / 2) ?? root, direction, innerHeight / 2);
      return sent();
    },

    async startDrag(spot) {
      const blocked = await moveAndHitTest(spot);
      if (blocked) return blocked;
      drag = new Drag(page, pointer);
      return sent();
    },

    async dragTo(point) {
      drag?.dragTo(point);
      await nextFrame(page);
      return sent();
    },

    pauseBeforeDrop: () => new Promise((resolve) => setTimeout(resolve, LINGER_MS, null)),

    drop() {
      drag?.drop();
      drag = undefined;
      return sent();
    },

    async upload(spot, file) {
      const element = elementOf(spot);
      const blocked = obstacle(page, spot);
      if (blocked || !element) return blocked ?? GONE;
      const input = fileInputOf(element);
      if (input) return giveFile(page, input, file);
      return (await moveAndHitTest(spot)) ?? offerFile(page, pointer, file);
    },

    dialogs: (policy) => dialogs.follow(policy),
    mayLeave: () => dialogs.mayLeave(),
  };
}
