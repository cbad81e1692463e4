// Tracks elements that the action has marked as busy with a class or a data attribute, visibly or not.

import { attribute } from "../tree.ts";

const BUSY = /(?<!not[-_]?)(?:loading|running|pending|busy|saving|submitting|recalculating|stale)/i;
const MAX_ELEMENTS = 20;

export class BusyAttributes {
  /** Some element has been marked as busy since the baseline. */
  began = false;
  readonly #marked = new Map<Element, string>();

  note(element: Element, name: string, before: string | null, after: string | null): void {
    if (this.#marked.size >= MAX_ELEMENTS || !meansBusy(name, after) || meansBusy(name, before)) return;
    this.#marked.set(element, name);
    this.began = true;
  }

  get isActive(): boolean {
    for (const [element, name] of this.#marked) {
      const value = element.hasAttribute(name) ? attribute(element, name) : null;
      if (!element.isConnected || !meansBusy(name, value)) this.#marked.delete(element);
    }
    return this.#marked.size > 0;
  }

  setBaseline(): void {
    this.began = false;
    this.#marked.clear();
  }
}

function meansBusy(name: string, value: string | null): boolean {
  if (value === null || (name !== "class" && !name.startsWith("data-"))) return false;
  return BUSY.test(value === "" || value === "true" ? name : value);
}
