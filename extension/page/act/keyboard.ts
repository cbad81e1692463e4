// Dispatches key events to whichever element has the focus at the time.

import type { Chord } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { focusedElement } from "../tree.ts";
import type { Editing } from "./editing.ts";
import { KeyDefaults } from "./key-defaults.ts";
import { type Key, keyOf, modifiersOf } from "./keys.ts";
import type { Popups } from "./popups.ts";

export class Keyboard {
  readonly #defaults: KeyDefaults;

  constructor(
    private readonly page: Page,
    editing: Editing,
    private readonly popups: Popups,
  ) {
    this.#defaults = new KeyDefaults(page, editing, popups);
  }

  /** Returns a caveat if the key's default action cannot be simulated. */
  async press(chord: Chord): Promise<string | undefined> {
    const key = keyOf(chord);
    const modifiers = modifiersOf(chord);
    this.popups.activate();
    for (const { down } of modifiers) this.#send("keydown", down);
    const pressed = this.#target;
    const allowed = this.#send("keydown", key) && (key.text === "" || this.#send("keypress", key));
    const caveat = allowed ? this.#defaults.down(this.#target, key) : undefined;
    // Wait one microtask, in which frameworks render. Waiting a task would lose the reply if the key navigates.
    await Promise.resolve();
    if (this.#send("keyup", key) && allowed && pressed === this.#target) this.#defaults.up(pressed, key);
    for (const { up } of modifiers.toReversed()) this.#send("keyup", up);
    return caveat;
  }

  get #target(): Element {
    return focusedElement(this.page) ?? this.page.document.documentElement;
  }

  #send(type: string, key: Key): boolean {
    const charCode = type === "keypress" ? (key.text.codePointAt(0) ?? 0) : 0;
    const keyCode = charCode || key.keyCode;
    const held = { ctrlKey: key.control, shiftKey: key.shift, altKey: key.alt, metaKey: key.meta };
    const init = { ...held, key: key.key, code: key.code, keyCode, which: keyCode, charCode, view: this.page.window };
    const event = new this.page.window.KeyboardEvent(type, {
      ...init,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    return this.#target.dispatchEvent(event);
  }
}
