// What input changes without touching the DOM: values, focus, selection and validity.

import type { Notice } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { oneLine, textOf } from "../see/text.ts";
import type { Sight } from "../see/visibility.ts";
import { attribute, focusedElement, isElement, isTag, isWithin, matches } from "../tree.ts";
import { CONTROL, isField } from "./census.ts";
import { asText } from "./hooks.ts";

const MAX_FIELDS = 300;
const TYPABLE =
  "textarea, select, [contenteditable], input:not([type=button], [type=submit], [type=reset], [type=image])";

export class Controls {
  /** The action's target, or with none what the pointer went down on. */
  target: Element | undefined;
  /** Each field's state at the mark, or when it was first met. */
  readonly #fields = new Map<Element, string>();
  #invalidAtMark = new Map<Element, string>();
  #focus: Element | null = null;
  #caret = "";
  #used = false;
  #keyed = false;
  #typedIn = new WeakSet<Element>();
  #refused: [Element, Event][] = [];

  constructor(
    private readonly page: Page,
    private readonly isOwn: () => boolean,
    signal: AbortSignal,
  ) {
    page.bridge.on("filled", (_, field) => field && this.#fields.delete(field), signal);
  }

  /** These events do not all leave a shadow root, so each root is listened to. */
  listen(root: Document | ShadowRoot, signal: AbortSignal): void {
    const on = (type: string, handle: (element: Element, event: Event) => void): void => {
      const listener = (event: Event): void => {
        const element = event.composedPath()[0] as Node;
        if (isElement(element)) handle(element, event);
      };
      root.addEventListener(type, listener, { capture: true, passive: true, signal });
    };
    on("pointerdown", (element) => {
      this.target ??= element.closest(CONTROL) ?? element;
    });
    on("keydown", (element, event) => {
      this.#keyed = true;
      if ((event as KeyboardEvent).key === "Enter") this.#typedIn.delete(element);
    });
    on("input", (element) => this.#typedIn.add(element));
    // Copying changes nothing that shows, but the browser's own event says that it was done.
    on("copy", (_, event) => {
      this.#used ||= event.isTrusted && this.#hasSelection();
    });
    on("invalid", (element, event) => this.#refused.length < 20 && this.#refused.push([element, event]));
    for (const type of ["input", "change", "toggle", "play", "pause", "volumechange", "fullscreenchange"]) {
      on(type, (element) => {
        // Leaving a field commits what an earlier step typed, which is no effect of this one.
        if (type === "change" && element === this.#focus && element !== this.target) return;
        const isMedia = isTag(element, "video") || isTag(element, "audio");
        if (this.isOwn() && !(isMedia && element.autoplay && element !== this.target)) this.#used = true;
      });
    }
  }

  meet(element: Element): void {
    if (!isField(element) || this.#fields.has(element) || this.#fields.size >= MAX_FIELDS) return;
    this.#fields.set(element, stateOf(element));
  }

  mark(sight: Sight, target: Element | undefined): void {
    this.target = target;
    for (const field of this.#fields.keys()) {
      if (field.isConnected) this.#fields.set(field, stateOf(field));
      else this.#fields.delete(field);
    }
    this.#invalidAtMark = this.#invalid(sight);
    this.#focus = focusedElement(this.page);
    this.#caret = this.#caretNow();
    this.#used = this.#keyed = false;
    this.#typedIn = new WeakSet();
    this.#refused = [];
  }

  changed(): boolean {
    for (const [field, state] of this.#fields) {
      if (field.isConnected) this.#used ||= stateOf(field) !== state;
      else this.#fields.delete(field);
    }
    return this.#used || this.#focusMoved() || (this.#keyed && this.#caretNow() !== this.#caret);
  }

  /** What invalid fields say of themselves, and what the browser says when it refuses a form. */
  notices(sight: Sight): Notice[] {
    const notice = (text: string, beforeMark: boolean): Notice => {
      const age = { beforeMark, again: false, byItself: false, gone: false };
      return { text: asText(oneLine(text), 300), source: "validation", marks: [], hue: "plain", ...age };
    };
    const notices = [...this.#invalid(sight)].flatMap(([field, message]) => {
      const old = this.#invalidAtMark.get(field) === message;
      // With no message, a field may be marked only because it is still empty or half typed.
      const justRefused = !old && this.target !== undefined && !matches(this.target, TYPABLE);
      return message || justRefused ? [notice(message || `${captionOf(field)} is invalid`, old)] : [];
    });
    // `checkValidity()` fires the same event, but only a refusal that is shown moves the focus to the field.
    const field = focusedElement(this.page) as HTMLInputElement | null;
    const shown =
      this.#refused.some(([at, event]) => at === field && !event.defaultPrevented) &&
      field &&
      !this.#typedIn.has(field);
    if (shown && field.validationMessage)
      notices.push(notice(`${captionOf(field)}: ${field.validationMessage}`, false));
    return notices;
  }

  #invalid(sight: Sight): Map<Element, string> {
    const fields = [...this.#fields.keys()].filter((field) => attribute(field, "aria-invalid") === "true");
    const messageOf = (field: Element): string => {
      const ids = attribute(field, "aria-errormessage") || attribute(field, "aria-describedby");
      const root = field.getRootNode() as Document;
      const parts = ids.split(/\s+/).flatMap((id) => (id ? (root.getElementById(id) ?? []) : []));
      return oneLine(parts.map((part) => textOf(sight, part, 200)).join(" "));
    };
    const shown = fields.slice(0, 20).filter((field) => field.isConnected && sight.shows(field));
    return new Map(shown.map((field) => [field, messageOf(field)]));
  }

  #focusMoved(): boolean {
    const focus = focusedElement(this.page);
    if (!focus || focus === this.#focus || focus === this.page.document.body) return false;
    if (isTag(focus, "iframe")) return this.#keyed;
    if (matches(focus, TYPABLE)) return true;
    return !this.target || !(isWithin(focus, this.target) || isWithin(this.target, focus));
  }

  #hasSelection(): boolean {
    const field = focusedElement(this.page) as HTMLInputElement | null;
    return field?.selectionStart !== field?.selectionEnd || this.page.document.getSelection()?.isCollapsed === false;
  }

  #caretNow(): string {
    const field = focusedElement(this.page) as HTMLInputElement | null;
    const selection = this.page.document.getSelection();
    return `${field?.selectionStart} ${field?.selectionEnd} ${selection?.anchorOffset} ${selection?.focusOffset}`;
  }
}

function stateOf(field: Element): string {
  const { type, value, checked } = field as HTMLInputElement;
  return type === "hidden" ? "" : `${checked} ${value}`;
}

function captionOf(field: Element): string {
  const { labels, placeholder, name } = field as HTMLInputElement;
  const label = attribute(field, "aria-label") || labels?.[0]?.textContent?.slice(0, 60).trim();
  return label || placeholder || name || "A field";
}
