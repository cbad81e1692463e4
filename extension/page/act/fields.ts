// Prepares fields for typing, and sets selects and pickers directly. Both input back ends use this.

import type { Chord, Delivery } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { FORMATS } from "../see/role.ts";
import { focusedElement, isTag, isWithin } from "../tree.ts";
import { refused, sent } from "./delivery.ts";
import { dispatchChange, type Editing, isEditable, isTextField, selectAll, setValue } from "./editing.ts";
import { plainKey, type Stroke, strokesOf } from "./keys.ts";
import { nextFrame, nextTask } from "./yield.ts";

/** The keys that replace the focused field's content. If `paced`, call `Fields.follow` after each. */
export interface Typing {
  kind: "keys";
  strokes: Stroke[];
  paced: boolean;
}

/** A field smaller than this is taken for a code editor's hidden input. */
const SMALLEST_FIELD = 12;
const WIDEST_SPLIT_FIELD = 80;

export function isSetByValue(element: Element): element is HTMLInputElement {
  return isTag(element, "input") && FORMATS.has(element.type);
}

function isSegment(element: Element | null): boolean {
  return !!element?.matches('[role~="spinbutton"]:not(input)');
}

function takesKeys(element: Element | null): boolean {
  return isEditable(element) || isSegment(element) || hasEditContext(element);
}

/** Such an editor draws its text by itself, and has no editable element. */
function hasEditContext(element: Element | null): boolean {
  return !!(element as { editContext?: unknown } | null)?.editContext;
}

/** These replay inserted text as keys, and so indent it and close its brackets. */
function isCodeEditor(field: Element): boolean {
  return hasEditContext(field) || field.closest('[role="code"]') !== null;
}

export class Fields {
  #typingIn: Element | null = null;
  #expected = "";

  constructor(
    private readonly page: Page,
    private readonly editing: Editing,
  ) {}

  setByValue(input: HTMLInputElement, text: string): Delivery {
    const value = text.trim();
    const trial = input.cloneNode() as HTMLInputElement;
    trial.value = value;
    if (input.type === "range" && (value === "" || Number(trial.value) !== Number(value))) {
      return refused(`the slider goes from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`);
    }
    const understood =
      input.type === "color" ? trial.value === value.toLowerCase() : trial.value !== "" || value === "";
    if (!understood) return refused(`the field takes ${FORMATS.get(input.type)}`);
    this.editing.focus(input);
    setValue(input, value);
    dispatchChange(this.page, input);
    return sent();
  }

  choose(select: Element, index: number, selected: boolean): Delivery {
    const option = isTag(select, "select") ? select.options[index] : undefined;
    if (!option || !isTag(select, "select")) return { kind: "not_sent", reason: "the options changed", passing: true };
    if (select.matches(":disabled") || option.matches(":disabled")) return refused("the option is disabled");
    if (option.selected === selected) return sent();
    if (!selected && !select.multiple) return refused("the list holds one choice; select another option instead");
    this.editing.focus(select);
    option.selected = selected;
    dispatchChange(this.page, select);
    return sent();
  }

  /** False for what must be clicked first: an editor, or an element that turns into a field. */
  isPlain(element: Element): boolean {
    return isTextField(element) && !this.#isProxy(element);
  }

  /** Focuses the field. Returns whether the focus, which the page may redirect, ends in something editable. */
  async enter(field: Element): Promise<boolean> {
    this.editing.focus(field);
    await nextTask();
    if (!isEditable(focusedElement(this.page))) await nextFrame(this.page);
    return isEditable(focusedElement(this.page));
  }

  /** After a click on `element`, makes sure that an editable element has the focus, and not just the previous one. */
  async enterClicked(element: Element | undefined, before: Element | null): Promise<boolean> {
    const landed = (): boolean => {
      const focused = focusedElement(this.page);
      return takesKeys(focused) && (focused !== before || !element || isWithin(focused, element));
    };
    await nextTask();
    if (!landed()) await nextFrame(this.page);
    if (landed()) return true;
    const candidates = element ? [element, ...element.querySelectorAll("input, textarea, [contenteditable]")] : [];
    const field = candidates.find(isEditable);
    if (field) this.editing.focus(field);
    return field !== undefined && focusedElement(this.page) === field;
  }

  /** Selects what the focused field holds, so that the first key replaces it. */
  plan(text: string): Typing {
    const field = focusedElement(this.page) ?? this.page.document.documentElement;
    this.#typingIn = field;
    this.#expected = "";
    // A part of a date starts afresh when it gets the focus, and its select-all takes in the other parts.
    if (isSegment(field)) return { kind: "keys", strokes: strokesOf(text, false), paced: true };
    if (text !== "" && isCodeEditor(field)) {
      return { kind: "keys", strokes: [this.#selectAllKey(), { paste: text }, plainKey("Shift")], paced: true };
    }
    if (!isTextField(field) || (isTag(field, "textarea") && this.#isProxy(field))) {
      // An editor keeps its own selection, which only its select-all shortcut changes.
      const strokes = text === "" ? [plainKey("Backspace")] : strokesOf(text, true);
      return { kind: "keys", strokes: [this.#selectAllKey(), ...strokes], paced: true };
    }
    field.select();
    // In an empty field, Backspace may remove the tag before it.
    if (text === "") return { kind: "keys", strokes: field.value === "" ? [] : [plainKey("Backspace")], paced: false };
    const split = this.#isSplit(field, text);
    const masked = /^[\d\s()+\-./:,]+$/.test(text) || field.value.includes("_");
    return { kind: "keys", strokes: strokesOf(text, false), paced: split || masked };
  }

  /**
   * Waits for an input mask to restore the caret, or a split field to move the focus on. Returns false if the focus is
   * no longer editable, where further keys could trigger shortcuts.
   */
  async follow(stroke: Stroke): Promise<boolean> {
    const field = this.#typingIn;
    this.#expected += typeof stroke === "string" ? stroke : "key" in stroke ? stroke.key : stroke.paste;
    const plain = isTextField(field) && field.value === this.#expected && !this.#isSplit(field, `${field.value} `);
    await (plain ? nextTask() : nextFrame(this.page));
    const focused = focusedElement(this.page);
    if (!focused || !takesKeys(focused)) return false;
    if (focused !== field) {
      this.#typingIn = focused;
      this.#expected = "";
      // Select only if the focus moved to another field. A re-rendered field holds what was typed so far.
      if (field?.isConnected && !isSegment(focused)) selectAll(this.page, focused);
    }
    return true;
  }

  /** Offers the text as a paste. Inserts it if the page leaves that to the browser. */
  paste(text: string): void {
    const { ClipboardEvent, DataTransfer } = this.page.window;
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    // Firefox ignores `clipboardData`, and takes `dataType` and `data` instead.
    const init = { clipboardData, dataType: "text/plain", data: text, bubbles: true, cancelable: true, composed: true };
    if (focusedElement(this.page)?.dispatchEvent(new ClipboardEvent("paste", init)))
      this.editing.edit("insertText", text);
  }

  #isSplit(field: HTMLInputElement | HTMLTextAreaElement, text: string): boolean {
    return field.maxLength > 0 ? field.maxLength < text.length : field.offsetWidth < WIDEST_SPLIT_FIELD;
  }

  #isProxy(field: HTMLElement): boolean {
    const boxes = [field, field.parentElement ?? field].filter(
      (box) => box === field || this.page.window.getComputedStyle(box).overflow !== "visible",
    );
    const tiny = boxes.some((box) => Math.min(box.offsetWidth, box.offsetHeight) < SMALLEST_FIELD);
    return tiny || !field.checkVisibility({ opacityProperty: true });
  }

  #selectAllKey(): Chord {
    return { ...plainKey("a"), [/Mac/.test(this.page.window.navigator.platform) ? "meta" : "control"]: true };
  }
}
