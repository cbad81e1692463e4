// Getting a field ready for typing, and setting the controls that are set whole. Both input back ends use this.

import type { Chord, Delivery } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { FORMATS } from "../see/role.ts";
import { focusedElement, isTag, isWithin } from "../tree.ts";
import { refused, sent } from "./delivery.ts";
import { announceChange, type Editing, isEditable, isTextField, selectAll, setValue } from "./editing.ts";
import { plainKey, type Stroke, strokesOf } from "./keys.ts";
import { nextFrame, nextTask } from "./pace.ts";

/** The keys that replace the focused field's content. With `paced`, `Fields.follow` is to come after each. */
export interface Typing {
  kind: "keys";
  strokes: Stroke[];
  paced: boolean;
}

/** A code editor reads keys from a field that is narrower or lower than this, or unseen. */
const SMALLEST_FIELD = 12;
const WIDEST_SPLIT_FIELD = 80;

export function isSetWhole(element: Element): element is HTMLInputElement {
  return isTag(element, "input") && FORMATS.has(element.type);
}

export class Fields {
  #typingIn: Element | null = null;
  #expected = "";

  constructor(
    private readonly page: Page,
    private readonly editing: Editing,
  ) {}

  setWhole(input: HTMLInputElement, text: string): Delivery {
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
    announceChange(this.page, input);
    return sent();
  }

  choose(select: Element, index: number): Delivery {
    const option = isTag(select, "select") ? select.options[index] : undefined;
    if (!option || !isTag(select, "select")) return { kind: "not_sent", reason: "the options changed", passing: true };
    if (select.matches(":disabled") || option.matches(":disabled")) return refused("the option is disabled");
    if (option.selected) return sent();
    this.editing.focus(select);
    option.selected = true;
    announceChange(this.page, select);
    return sent();
  }

  /** False for what only a click wakes: an editor, or something that is yet to become a field. */
  isPlain(element: Element): boolean {
    return isTextField(element) && !this.#isProxy(element);
  }

  /** Whether the focus, which the page may pass on, ends in something that takes text. */
  async enter(field: Element): Promise<boolean> {
    this.editing.focus(field);
    await nextTask();
    if (!isEditable(focusedElement(this.page))) await nextFrame(this.page);
    return isEditable(focusedElement(this.page));
  }

  /** After a click on `element`: sees that the focus is somewhere that takes text, and not where it was left before. */
  async enterClicked(element: Element | undefined, before: Element | null): Promise<boolean> {
    const landed = (): boolean => {
      const focused = focusedElement(this.page);
      return isEditable(focused) && (focused !== before || !element || isWithin(focused, element));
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
    if (!isTextField(field) || (isTag(field, "textarea") && this.#isProxy(field))) {
      // An editor keeps a selection of its own, which follows only its own shortcut.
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
   * Gives a mask time to put the caret back, and a split field time to pass the focus on.
   * False if the focus is now on something that takes no text, where further keys could do harm.
   */
  async follow(stroke: Stroke): Promise<boolean> {
    const field = this.#typingIn;
    this.#expected += typeof stroke === "string" ? stroke : stroke.key;
    const plain = isTextField(field) && field.value === this.#expected && !this.#isSplit(field, `${field.value} `);
    await (plain ? nextTask() : nextFrame(this.page));
    const focused = focusedElement(this.page);
    if (!focused || !isEditable(focused)) return false;
    if (focused !== field) {
      this.#typingIn = focused;
      this.#expected = "";
      // A field that the page drew afresh holds what has been typed so far.
      if (field?.isConnected) selectAll(this.page, focused);
    }
    return true;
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
