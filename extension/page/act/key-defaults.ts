// Simulates the browser's default action for a key that the page did not cancel.

import type { Direction } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { ancestry, isTag, matches } from "../tree.ts";
import { needsTrustedInput } from "./delivery.ts";
import {
  dispatchChange,
  type Edit,
  type Editing,
  isEditable,
  isTextField,
  selectAll,
  type TextField,
} from "./editing.ts";
import { nextTabStop, radioGroup } from "./focus.ts";
import type { Key } from "./keys.ts";
import { dispatchClick } from "./links.ts";
import type { Popups } from "./popups.ts";
import { screenful, scrollBy, scrollerForKeys } from "./scroll.ts";

const BUTTONS = "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";
const SUBMITTERS = "button:not([type=button], [type=reset]), input:is([type=submit], [type=image])";
const LINE_PIXELS = 40;

const SHORTCUTS: Record<string, Edit> = {
  z: "historyUndo",
  Z: "historyRedo",
  y: "historyRedo",
  b: "formatBold",
  i: "formatItalic",
  u: "formatUnderline",
};

interface KeyMovement {
  direction: Direction;
  extent: "step" | "page" | "end";
}

const MOVEMENTS = new Map<string, KeyMovement>([
  ["ArrowUp", { direction: "up", extent: "step" }],
  ["ArrowDown", { direction: "down", extent: "step" }],
  ["ArrowLeft", { direction: "left", extent: "step" }],
  ["ArrowRight", { direction: "right", extent: "step" }],
  ["PageUp", { direction: "up", extent: "page" }],
  ["PageDown", { direction: "down", extent: "page" }],
  ["Home", { direction: "up", extent: "end" }],
  ["End", { direction: "down", extent: "end" }],
]);

function isForward({ direction }: KeyMovement): boolean {
  return direction === "down" || direction === "right";
}

export class KeyDefaults {
  constructor(
    private readonly page: Page,
    private readonly editing: Editing,
    private readonly popups: Popups,
  ) {}

  /** Returns a caveat if the default action cannot be imitated. */
  down(target: Element, key: Key): string | undefined {
    const movement = MOVEMENTS.get(key.key);
    if (movement) this.#move(target, key, movement);
    else if (key.key === "Backspace" || key.key === "Delete") this.#delete(target, key);
    else if (key.control || key.meta) return this.#shortcut(target, key);
    else if (key.key === "Enter") this.#enter(target, key);
    else if (key.key === "Tab") return this.#tab(target, key);
    else if (key.key === "Escape") this.#escape(target);
    else if (key.text !== "") this.#character(target, key);
    return undefined;
  }

  up(target: Element, key: Key): void {
    if (key.text === " " && target.matches(`${BUTTONS}, [type=checkbox], [type=radio]`)) this.#click(target);
  }

  #click(target: Element): void {
    const init = { bubbles: true, cancelable: true, composed: true, view: this.page.window, pointerId: -1 };
    dispatchClick(this.page, this.popups, target, new this.page.window.PointerEvent("click", init));
  }

  #character(target: Element, key: Key): void {
    if (isEditable(target)) {
      this.editing.edit("insertText", key.text);
    } else if (isTag(target, "select")) {
      const options = [...target.options];
      const onward = [...options.slice(target.selectedIndex + 1), ...options];
      this.#pick(
        target,
        onward.find((option) => !option.disabled && option.label.toLowerCase().startsWith(key.text.toLowerCase())),
      );
    } else if (key.text === " " && !target.matches(`${BUTTONS}, input, textarea`)) {
      this.#scroll(target, { direction: key.shift ? "up" : "down", extent: "page" });
    }
  }

  #shortcut(target: Element, key: Key): string | undefined {
    const edit = key.key.length === 1 ? SHORTCUTS[key.key] : undefined;
    if (key.key === "a") selectAll(this.page, target);
    else if (edit) this.editing.edit(edit);
    else if (/^[cxv]$/.test(key.key)) return needsTrustedInput("copy, cut or paste");
    return undefined;
  }

  #delete(target: Element, key: Key): void {
    const backward = key.key === "Backspace";
    const collapsed = isTextField(target)
      ? target.selectionStart === target.selectionEnd
      : this.page.document.getSelection()?.isCollapsed;
    if ((key.control || key.alt) && collapsed && isEditable(target)) {
      this.#caret(target, { ...key, shift: true }, { direction: backward ? "left" : "right", extent: "step" });
    }
    this.editing.edit(backward ? "deleteContentBackward" : "deleteContentForward");
  }

  #enter(target: Element, key: Key): void {
    if (target.matches(`${BUTTONS}, a[href], area[href]`)) {
      this.#click(target);
    } else if (isTag(target, "input")) {
      this.editing.commit();
      if (target.type === "search") target.dispatchEvent(new this.page.window.Event("search", { bubbles: true }));
      if (target.form) this.#submit(target.form);
    } else {
      this.editing.edit(key.shift || isTag(target, "textarea") ? "insertLineBreak" : "insertParagraph");
    }
  }

  /** HTML's implicit submission. A form's own properties are avoided, because its fields' names shadow them. */
  #submit(form: HTMLFormElement): void {
    const { HTMLFormElement, Node } = this.page.window;
    const root = Node.prototype.getRootNode.call(form) as ParentNode;
    const controls = [...root.querySelectorAll<HTMLInputElement>("input, button")].filter((one) => one.form === form);
    const submitter = controls.find((control) => control.matches(SUBMITTERS));
    if (submitter) submitter.click();
    else if (controls.filter(isTextField).length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
  }

  #tab(target: Element, key: Key): string | undefined {
    const next = nextTabStop(this.page, target, key.shift);
    if (!next) return undefined;
    this.editing.focus(next);
    next.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    if (isTag(next, "input") && isTextField(next)) next.select();
    return isTag(next, "iframe") ? needsTrustedInput("tab to a control in another frame") : undefined;
  }

  #escape(target: Element): void {
    const last = <Found extends Element>(selector: string): Found | undefined =>
      ([...ancestry(target)].find((above) => matches(above, selector)) as Found | undefined) ??
      [...this.page.document.querySelectorAll<Found>(selector)].at(-1);
    const popover = last<HTMLElement>(":popover-open:not([popover=manual])");
    const dialog = last<HTMLDialogElement>("dialog:modal:not([closedby=none])");
    if (popover) popover.hidePopover();
    else if (dialog?.dispatchEvent(new this.page.window.Event("cancel", { cancelable: true }))) dialog.close();
  }

  #move(target: Element, key: Key, movement: KeyMovement): void {
    const type = isTag(target, "input") ? target.type : "";
    const steps = type === "range" || (type === "number" && /^Arrow(Up|Down)$/.test(key.key));
    if (isTag(target, "input") && steps) this.#step(target, movement);
    else if (isTag(target, "input") && type === "radio" && movement.extent === "step")
      this.#nextRadio(target, movement);
    else if (isTag(target, "select")) this.#nextOption(target, movement);
    else if ((isTextField(target) || isEditable(target)) && movement.extent !== "page")
      this.#caret(target, key, movement);
    else this.#scroll(target, movement);
  }

  #step(input: HTMLInputElement, movement: KeyMovement): void {
    if (input.readOnly || input.step === "any") return;
    const before = input.value;
    const rises = movement.extent === "end" ? isForward(movement) : ["up", "right"].includes(movement.direction);
    const all = Math.ceil((Number(input.max || 100) - Number(input.min)) / Number(input.step || 1));
    const count = { step: 1, page: Math.ceil(all / 10), end: all }[movement.extent];
    if (rises) input.stepUp(count);
    else input.stepDown(count);
    if (input.value !== before) dispatchChange(this.page, input);
  }

  #nextRadio(radio: HTMLInputElement, movement: KeyMovement): void {
    const group = radioGroup(radio);
    const next = group.at((group.indexOf(radio) + (isForward(movement) ? 1 : -1)) % group.length);
    if (!next || next === radio) return;
    this.editing.focus(next);
    this.#click(next);
  }

  #nextOption(select: HTMLSelectElement, movement: KeyMovement): void {
    const options = [...select.options];
    const at = select.selectedIndex;
    const onward = isForward(movement) ? options.slice(at + 1) : options.slice(0, Math.max(at, 0)).reverse();
    this.#pick(select, onward.filter((option) => !option.disabled).at(movement.extent === "step" ? 0 : -1));
  }

  #pick(select: HTMLSelectElement, option: HTMLOptionElement | undefined): void {
    if (!option || option.index === select.selectedIndex) return;
    select.selectedIndex = option.index;
    dispatchChange(this.page, select);
  }

  #caret(target: Element, key: Key, movement: KeyMovement): void {
    const sideways = movement.direction === "left" || movement.direction === "right";
    const wide = key.control || key.alt;
    let unit = sideways ? (wide ? "word" : "character") : "line";
    if (movement.extent === "end") unit = wide ? "documentboundary" : "lineboundary";
    if (isTextField(target) && target.selectionStart !== null) {
      moveCaret(target, unit, isForward(movement), key.shift);
      return;
    }
    const selection = this.page.document.getSelection();
    selection?.modify(key.shift ? "extend" : "move", isForward(movement) ? "forward" : "backward", unit);
  }

  #scroll(target: Element, { direction, extent }: KeyMovement): void {
    const scroller = scrollerForKeys(this.page, target, direction);
    if (!scroller) return;
    const distances = {
      step: LINE_PIXELS,
      page: screenful(this.page, scroller, direction),
      end: scroller.scrollHeight,
    };
    scrollBy(scroller, direction, distances[extent]);
  }
}

/** Firefox's `Selection.modify` does not reach into a field. */
function moveCaret(field: TextField, unit: string, forward: boolean, extend: boolean): void {
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  const [anchor, caret] = field.selectionDirection === "backward" ? [end, start] : [start, end];
  const [behind, ahead] = [field.value.slice(0, caret), field.value.slice(caret)];
  const patterns: Record<string, [RegExp, RegExp]> = {
    character: [/.?$/su, /^.?/su],
    word: [/\S*\s*$/, /^\s*\S*/],
    line: [/\n?.*$/, /^.*\n?/],
    lineboundary: [/.*$/, /^.*/],
    documentboundary: [/^.*/s, /^.*/s],
  };
  const length = patterns[unit]?.[forward ? 1 : 0].exec(forward ? ahead : behind)?.[0].length ?? 0;
  let to = forward ? caret + length : caret - length;
  if (!extend && unit === "character" && start !== end) to = forward ? end : start;
  const from = extend ? anchor : to;
  field.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? "backward" : "forward");
}
