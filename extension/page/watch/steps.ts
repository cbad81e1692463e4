// Finds the current step of a multi-step form.

import type { Layout } from "../see/layout.ts";
import { oneLine, textOf } from "../see/text.ts";
import { attribute } from "../tree.ts";
import { classWordsOf } from "./class-words.ts";
import { asText } from "./hooks-client.ts";

const MAX_STEPS = 40;
const STEP = /^(?:steps?|stepper|wizard)$/;
const CURRENT = /^(?:active|current|selected)$/;

export class Steps {
  readonly #steps = new Set<Element>();

  inspect(element: Element): void {
    const said = `${attribute(element, "aria-current")} ${attribute(element, "class")}`;
    if (this.#steps.size < MAX_STEPS && /step|wizard/i.test(said)) this.#steps.add(element);
  }

  current(layout: Layout): string | undefined {
    for (const step of this.#steps) if (!step.isConnected) this.#steps.delete(step);
    const declared = [...this.#steps].filter((step) => attribute(step, "aria-current") === "step");
    const styled = [...this.#steps]
      .filter((step) => classWordsOf(step).some((word) => STEP.test(word)))
      .flatMap((step) => [step, ...step.querySelectorAll(":scope > li")])
      .filter((step) => classWordsOf(step).some((word) => CURRENT.test(word)));
    const names = [...declared, ...styled.reverse()].map((step) => oneLine(textOf(layout, step, 80)));
    const name =
      names.find((text) => /\p{L}/u.test(text) && text.length <= 80) ?? names.find((text) => /^\d+$/.test(text));
    return name === undefined ? undefined : asText(name, 80);
  }
}
