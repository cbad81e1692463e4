// Edits the focused field's text, with the events that real editing sends.

import type { Page } from "../page.ts";
import { focusedElement, isTag } from "../tree.ts";
import { moveFocus } from "./focus.ts";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

const TEXT_TYPES = ["text", "search", "url", "tel", "email", "password", "number"];

const COMMANDS = {
  insertText: "insertText",
  insertLineBreak: "insertLineBreak",
  insertParagraph: "insertParagraph",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  historyUndo: "undo",
  historyRedo: "redo",
  formatBold: "bold",
  formatItalic: "italic",
  formatUnderline: "underline",
} as const;

export type Edit = keyof typeof COMMANDS;

export function isTextField(element: Element | null): element is TextField {
  return isTag(element, "textarea") || (isTag(element, "input") && TEXT_TYPES.includes(element.type));
}

export function isEditable(element: Element | null): boolean {
  if (isTextField(element)) return !element.readOnly && !element.disabled;
  return (element as HTMLElement | null)?.isContentEditable === true;
}

/** Bypasses React's setter on the element, which would hide the change from React. */
export function setValue(element: TextField, value: string): void {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(element), "value")?.set?.call(element, value);
}

/** Dispatches `input` and `change` for a value that was set directly. */
export function dispatchChange(page: Page, control: Element): void {
  control.dispatchEvent(new page.window.Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new page.window.Event("change", { bubbles: true }));
}

export function selectAll(page: Page, element: Element): void {
  if (isTextField(element)) element.select();
  else page.document.getSelection()?.selectAllChildren(isEditable(element) ? element : page.document.body);
}

export class Editing {
  /** The edited field and its earlier value, until `change` has been sent for it. */
  #unsaved: { field: TextField; before: string } | undefined;
  readonly #announced = new WeakMap<EventTarget, string>();

  constructor(
    private readonly page: Page,
    private readonly signal: AbortSignal,
  ) {}

  focus(element: Element | null): void {
    moveFocus(this.page, element, () => this.commit());
  }

  /** Sends `change`, as leaving a field or pressing Enter in it does. */
  commit(): void {
    const unsaved = this.#unsaved;
    this.#unsaved = undefined;
    if (!unsaved || unsaved.field.value === unsaved.before) return;
    unsaved.field.dispatchEvent(new this.page.window.Event("change", { bubbles: true }));
    this.#announced.set(unsaved.field, unsaved.field.value);
  }

  edit(inputType: Edit, data: string | null = null): void {
    const { window, document } = this.page;
    const target = focusedElement(this.page);
    if (!target || !isEditable(target)) return;
    if (isTextField(target)) this.#watch(target);
    const init = { inputType, data, bubbles: true, composed: true };
    if (!target.dispatchEvent(new window.InputEvent("beforeinput", { ...init, cancelable: true }))) return;

    // Firefox sends a `beforeinput` of its own for an extension's command, and Chromium does not.
    const swallow = (event: Event): void => event.stopImmediatePropagation();
    window.addEventListener("beforeinput", swallow, true);
    const done = document.execCommand(COMMANDS[inputType], false, data ?? undefined);
    window.removeEventListener("beforeinput", swallow, true);
    if (!done && isTextField(target) && splice(target, inputType, data)) {
      target.dispatchEvent(new window.InputEvent("input", init));
    }
  }

  #watch(field: TextField): void {
    if (this.#unsaved?.field === field) return;
    this.#unsaved = { field, before: field.value };
    field.getRootNode().addEventListener("change", this.#onChange, { capture: true, signal: this.signal });
  }

  /** Makes sure that the page gets exactly one `change`, whether or not the browser sends its own. */
  readonly #onChange = (event: Event): void => {
    const field = event.target as TextField;
    if (!event.isTrusted) return;
    if (this.#announced.get(field) === field.value) event.stopImmediatePropagation();
    else if (this.#unsaved?.field === field) this.#unsaved = undefined;
    this.#announced.delete(field);
  };
}

/** Edits the value directly, as a fallback when `execCommand` is refused. */
function splice(field: TextField, edit: Edit, data: string | null): boolean {
  if (!/^(insert|delete)/.test(edit)) return false;
  const { value } = field;
  let start = field.selectionStart ?? value.length;
  let end = field.selectionEnd ?? value.length;
  if (start === end && edit === "deleteContentBackward") start = Math.max(start - 1, 0);
  if (start === end && edit === "deleteContentForward") end += 1;
  const room = field.maxLength < 0 ? undefined : Math.max(field.maxLength - value.length + end - start, 0);
  const added = (data ?? (edit.startsWith("insert") ? "\n" : "")).slice(0, room);
  setValue(field, value.slice(0, start) + added + value.slice(end));
  if (field.selectionStart !== null) field.setSelectionRange(start + added.length, start + added.length);
  return field.value !== value;
}
