// Tracks what input changes without a DOM mutation: values, focus, selection and validity.

import type { Notice } from "../../generated/types.ts";
import type { Page } from "../page.ts";

import type { Layout } from "../see/layout.ts";
import { focusedElement, isElement, isTag, isWithin, matches } from "../tree.ts";
import { CONTROL, isField } from "./text-tracker.ts";
import { captionOf, invalidFields, isFilled, validationNotice } from "./validity.ts";

const MAX_FIELDS = 300;
const TYPABLE =
  "textarea, select, [contenteditable], input:not([type=button], [type=submit], [type=reset], [type=image])";

export class Controls {
  /** The action's target or, if it has none, the element that the pointer went down on. */
  target: Element | undefined;
  /** Each field's state at the baseline, or when it was first seen. */
  readonly #fields = new Map<Element, string>();
  #invalidAtBaseline = new Map<Element, string>();
  #invalidSince = new Map<Element, number>();
  #shownAtBaseline = new WeakSet<Element>();
  readonly #refilled = new Set<Element>();
  #focus: Element | null = null;
  #caret = "";
  #hasBaseline = false;
  #used = false;
  #keyed = false;
  #entered = false;
  #typedIn = new WeakSet<Element>();
  #refused: [Element, Event][] = [];

  constructor(
    private readonly page: Page,
    private readonly isFromAction: () => boolean,
    signal: AbortSignal,
  ) {
    page.bridge.on("filled", (_, field) => field && this.#fields.delete(field), signal);
    page.bridge.on(
      "refilled",
      // Only the latest change counts, so that a field which a button has cleared since is not filled again.
      (byPage, field) => {
        if (field && byPage !== true) this.#refilled.delete(field);
        else if (field && this.#refilled.size < MAX_FIELDS) this.#refilled.add(field);
      },
      signal,
    );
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
      if ((event as KeyboardEvent).key !== "Enter") return;
      this.#entered = true;
      this.#typedIn.delete(element);
    });
    on("input", (element) => {
      this.#typedIn.add(element);
      this.#refilled.delete(element);
    });
    // Copying has no visible effect, so the trusted event is the only evidence of it.
    on("copy", (_, event) => {
      this.#used ||= event.isTrusted && this.#hasSelection();
    });
    on("invalid", (element, event) => this.#refused.length < 20 && this.#refused.push([element, event]));
    for (const type of ["input", "change", "toggle", "play", "pause", "volumechange", "fullscreenchange"]) {
      on(type, (element) => {
        // Leaving a field fires `change` for what an earlier step typed, which is not this step's effect.
        if (type === "change" && element === this.#focus && element !== this.target) return;
        const isMedia = isTag(element, "video") || isTag(element, "audio");
        if (this.isFromAction() && !(isMedia && element.autoplay && element !== this.target)) this.#used = true;
      });
    }
  }

  inspect(element: Element): void {
    if (!isField(element) || this.#fields.has(element) || this.#fields.size >= MAX_FIELDS) return;
    this.#fields.set(element, stateOf(element));
  }

  setBaseline(layout: Layout, target: Element | undefined): void {
    this.target = target;
    this.#hasBaseline = true;
    for (const field of this.#fields.keys()) {
      if (field.isConnected) this.#fields.set(field, stateOf(field));
      else this.#fields.delete(field);
    }
    this.#invalidAtBaseline = invalidFields(layout, [...this.#fields.keys()], null);
    this.#invalidSince = new Map();
    this.#shownAtBaseline = new WeakSet([...this.#fields.keys()].filter((field) => field.checkVisibility()));
    this.#focus = focusedElement(this.page);
    this.#caret = this.#caretNow();
    this.#used = this.#keyed = this.#entered = false;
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

  /** Validation messages: those of invalid fields, and the browser's own when it refuses a form. */
  notices(layout: Layout): Notice[] {
    const focus = focusedElement(this.page) as HTMLInputElement | null;
    // The target may be red only because it is focused. A red field that the page has just focused is an error.
    const invalid = invalidFields(
      layout,
      [...this.#fields.keys()],
      focus === this.target || !this.#hasBaseline ? focus : null,
    );
    const notices = [...invalid].flatMap(([field, message]) => {
      const old = this.#invalidAtBaseline.get(field) === message;
      const since = this.#invalidSince.get(field) ?? Date.now();
      this.#invalidSince.set(field, since);
      const text = message || (!old && this.#wasRefused(field) ? `${captionOf(field)} is marked as invalid` : "");
      return text ? [validationNotice(field, text, old, since)] : [];
    });
    // `checkValidity()` fires the same event, but only a refusal that is shown moves the focus to the field.
    const refused = this.#refused.some(([at, event]) => at === focus && !event.defaultPrevented);
    if (refused && focus?.validationMessage && !this.#typedIn.has(focus)) {
      notices.push(validationNotice(focus, `${captionOf(focus)}: ${focus.validationMessage}`, false, Date.now()));
    }
    return notices;
  }

  get refilled(): string[] {
    for (const field of this.#refilled) if (!field.isConnected) this.#refilled.delete(field);
    return [...this.#refilled].map((field) => this.page.registry.id(field));
  }

  get passwordFields(): number {
    const fields = [...this.#fields.keys()] as HTMLInputElement[];
    return fields.filter((field) => field.type === "password" && field.isConnected && field.checkVisibility()).length;
  }

  /** Whether an invalid field with no message counts as an error. It does not if it is new, reset or half typed. */
  #wasRefused(field: Element): boolean {
    const isTyping = this.target !== undefined && matches(this.target, TYPABLE) && !this.#entered;
    // A form that the server turned down comes back in a new document, with what was entered.
    if (!this.#hasBaseline) return isFilled(field);
    return !isTyping && this.#shownAtBaseline.has(field) && this.#fields.get(field) === stateOf(field);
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
