// Detects whether anything has scrolled since the baseline.

import type { Page } from "../page.ts";
import { ancestry, isElement, unshadowed } from "../tree.ts";

/** Scroll events come a frame late, so positions are compared wherever they are known. */
export class Scrolling {
  #atBaseline = new Map<Element, ScrollState>();
  #elsewhere = false;
  readonly #reported = new WeakMap<Element, string>();

  constructor(private readonly page: Page) {}

  listen(root: Document | ShadowRoot, signal: AbortSignal): void {
    const note = ({ target }: Event): void => {
      const element = isElement(target as Node) ? (target as Element) : this.#viewport();
      this.#reported.set(element, positionOf(element));
      this.#elsewhere ||= !this.#atBaseline.has(element);
    };
    root.addEventListener("scroll", note, { capture: true, passive: true, signal });
  }

  /** Whether the target was scrolled into view so recently that the scroll event has not fired yet. */
  hasPendingEvent(target: Element | undefined): boolean {
    return this.#around(target).some((element) => positionOf(element) !== (this.#reported.get(element) ?? "0 0"));
  }

  setBaseline(target: Element | undefined): void {
    this.#atBaseline = new Map(this.#around(target).map((element) => [element, scrollStateOf(element)]));
    for (const element of this.#atBaseline.keys()) this.#reported.set(element, positionOf(element));
    this.#elsewhere = false;
  }

  changed(scrolledItself: boolean): boolean {
    const moved = [...this.#atBaseline].some(
      ([element, then]) => element.isConnected && hasMoved(then, scrollStateOf(element)),
    );
    return moved || (this.#elsewhere && !scrolledItself);
  }

  #around(target: Element | undefined): Element[] {
    return [this.#viewport(), ...ancestry(target ?? null)];
  }

  #viewport(): Element {
    return this.page.document.scrollingElement ?? this.page.document.documentElement;
  }
}

interface ScrollState {
  left: number;
  top: number;
  height: number;
}

function scrollStateOf(element: Element): ScrollState {
  const { scrollLeft, scrollTop, scrollHeight } = unshadowed(element);
  return { left: Math.round(scrollLeft), top: Math.round(scrollTop), height: scrollHeight };
}

function positionOf(element: Element): string {
  const { left, top } = scrollStateOf(element);
  return `${left} ${top}`;
}

/** Ignores scroll anchoring: when content above grows, the browser scrolls by as much to keep the view still. */
function hasMoved(then: ScrollState, now: ScrollState): boolean {
  const [down, grown] = [now.top - then.top, now.height - then.height];
  return now.left !== then.left || (down !== 0 && (grown === 0 || Math.abs(down - grown) > 1));
}
