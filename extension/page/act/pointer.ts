// Simulates a mouse: its pointer and mouse events, and the default actions that synthetic events lack.

import type { Button, CssPoint } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { ancestry, elementAt, focusedElement, isTag, isWithin, matches } from "../tree.ts";
import { dispatchChange, type Editing, isEditable, isTextField } from "./editing.ts";
import { focusableAround } from "./focus.ts";
import type { HoverStyles } from "./hover.ts";
import { dispatchClick } from "./links.ts";
import type { Popups } from "./popups.ts";
import { nextTask } from "./yield.ts";

const BUTTONS = { left: { button: 0, buttons: 1 }, right: { button: 2, buttons: 2 } };

interface Press {
  /** The element that was pressed, and all above it. */
  chain: Element[];
  button: Button;
  detail: number;
  /** The page cancelled `pointerdown`, which silences mouse events until the release. */
  mouseEventsSuppressed: boolean;
}

export class Pointer {
  point: CssPoint = { x: 0, y: 0 };
  #chain: Element[] = [];
  #press: Press | undefined;
  #captureTarget: Element | null = null;

  constructor(
    private readonly page: Page,
    private readonly editing: Editing,
    private readonly styles: HoverStyles,
    private readonly popups: Popups,
    signal: AbortSignal,
  ) {
    // The hooks dispatch this on the element itself, since the bridge cannot pass one out of a shadow tree.
    const capture = (event: Event): void => {
      this.#captureTarget = (event as CustomEvent).detail ? (event.composedPath()[0] as Element) : null;
    };
    page.window.addEventListener("surefoot:capture", capture, { capture: true, signal });
  }

  /** The element that receives pointer events now. */
  get target(): Element {
    if (this.#captureTarget?.isConnected) return this.#captureTarget;
    return elementAt(this.page, this.point.x, this.point.y) ?? this.page.document.documentElement;
  }

  /** The properties common to all mouse events at this position. */
  get init(): MouseEventInit {
    const { window } = this.page;
    const { x, y } = this.point;
    const position = { clientX: x, clientY: y, screenX: window.screenX + x, screenY: window.screenY + y };
    const buttons = this.#press ? BUTTONS[this.#press.button].buttons : 0;
    return { ...position, buttons, bubbles: true, cancelable: true, composed: true, view: window };
  }

  move(point: CssPoint): void {
    const movement = { movementX: point.x - this.point.x, movementY: point.y - this.point.y };
    this.point = point;
    const { target } = this;
    this.#cross([...ancestry(target)]);
    this.#pointer(target, "pointermove", { ...movement, button: -1 });
    if (!this.#press?.mouseEventsSuppressed) this.#mouse(target, "mousemove", movement);
  }

  /** The pointer has gone to another frame. */
  leave(): void {
    this.#cross([]);
  }

  async click(button: Button, count: number): Promise<void> {
    for (let detail = 1; detail <= count; detail++) {
      if (detail > 1) await nextTask();
      this.down(button, detail);
      await nextTask();
      this.up();
    }
  }

  /** False if the page cancelled the press, so that no native drag may follow. */
  down(button: Button, detail: number): boolean {
    const { target } = this;
    const press = { chain: [...ancestry(target)], button, detail, mouseEventsSuppressed: false };
    this.#press = press;
    this.page.bridge.send("pressed", true);
    press.mouseEventsSuppressed = !this.#pointer(target, "pointerdown", BUTTONS[button]);
    const allowed = !press.mouseEventsSuppressed && this.#mouse(target, "mousedown", { ...BUTTONS[button], detail });
    if (allowed) this.#focus(target, detail);
    if (button === "right") this.#pointer(target, "contextmenu", BUTTONS.right);
    return allowed;
  }

  up(): void {
    const press = this.#press;
    if (!press) return;
    const { target } = this;
    const captured = target === this.#captureTarget;
    const init = { button: BUTTONS[press.button].button, detail: press.detail };
    this.#press = undefined;
    this.popups.activate();
    this.#pointer(target, "pointerup", { button: init.button });
    if (!press.mouseEventsSuppressed) this.#mouse(target, "mouseup", init);
    this.#release();
    this.#dismissPopovers(press.chain);

    const clicked = captured ? target : press.chain.find((above) => above.isConnected && isWithin(target, above));
    if (!clicked || [...ancestry(clicked)].some((above) => matches(above, ":disabled:not(fieldset)"))) return;
    if (press.button === "right") {
      this.#pointer(clicked, "auxclick", init);
      return;
    }
    dispatchClick(this.page, this.popups, clicked, this.#event("click", init));
    if (press.detail === 2) this.#mouse(clicked, "dblclick", init);
  }

  /** A native drag has taken the pointer over. */
  cancel(): void {
    this.#press = undefined;
    this.#pointer(this.target, "pointercancel", { cancelable: false });
    this.#release();
  }

  #release(): void {
    if (this.#captureTarget) this.#pointer(this.#captureTarget, "lostpointercapture", { cancelable: false });
    this.#captureTarget = null;
    this.page.bridge.send("pressed", false);
  }

  #cross(chain: Element[]): void {
    const before = this.#chain.filter((element) => element.isConnected);
    const [from = null] = before;
    const [to = null] = chain;
    this.#chain = chain;
    if (from === to) return;
    this.styles.move(chain);
    const alone = { bubbles: false, cancelable: false, composed: false };
    const both = (target: Element, type: string, init: PointerEventInit): void => {
      this.#pointer(target, `pointer${type}`, { ...init, button: -1 });
      this.#mouse(target, `mouse${type}`, init);
    };
    if (from) both(from, "out", { relatedTarget: to });
    for (const left of before) if (!chain.includes(left)) both(left, "leave", { ...alone, relatedTarget: to });
    if (to) both(to, "over", { relatedTarget: from });
    for (const entered of chain.toReversed()) {
      if (!before.includes(entered)) both(entered, "enter", { ...alone, relatedTarget: from });
    }
  }

  #focus(target: Element, detail: number): void {
    const { page } = this;
    const focusable = focusableAround(target);
    this.editing.focus(focusable);
    if (isTag(target, "option") && isTag(focusable, "select") && !target.disabled) {
      focusable.selectedIndex = target.index;
      dispatchChange(page, focusable);
    }
    if (focusable !== focusedElement(page)) return;
    if (isTextField(focusable)) {
      if (detail > 1) focusable.select();
      else if (focusable.selectionStart !== null) focusable.setSelectionRange(2 ** 30, 2 ** 30);
    } else if (isEditable(focusable)) {
      const caret = page.document.caretPositionFromPoint(this.point.x, this.point.y);
      if (caret && focusable?.contains(caret.offsetNode)) {
        page.document.getSelection()?.collapse(caret.offsetNode, caret.offset);
      }
    }
  }

  #dismissPopovers(chain: Element[]): void {
    if (chain.some((element) => matches(element, "[popovertarget], [commandfor]"))) return;
    for (const popover of this.page.document.querySelectorAll<HTMLElement>(":popover-open")) {
      if (popover.popover !== "manual" && !chain.includes(popover)) popover.hidePopover();
    }
  }

  #event(type: string, init: PointerEventInit): PointerEvent {
    const mouse = { pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: this.#press ? 0.5 : 0 };
    return new this.page.window.PointerEvent(type, { ...this.init, ...mouse, ...init });
  }

  #pointer(target: Element, type: string, init: PointerEventInit): boolean {
    return target.dispatchEvent(this.#event(type, init));
  }

  #mouse(target: Element, type: string, init: MouseEventInit): boolean {
    return target.dispatchEvent(new this.page.window.MouseEvent(type, { ...this.init, ...init }));
  }
}
