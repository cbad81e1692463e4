// Detects whether an element is moving. It waits to compare positions only if something animated or scrolled lately.

import type { Page } from "../page.ts";
import { isElement } from "../tree.ts";
import type { Box } from "./box.ts";
import { Layout } from "./layout.ts";

const GEOMETRY =
  /^(?:transform|translate|scale|rotate|top|left|right|bottom|inset|margin|padding|gridTemplate|flex)|width$|height$/i;
/** How long after a script restyles an element it may still be animating it. */
const RECENT = 120;
/** Longer than the tick of a script that animates on a timer. */
const SAMPLE = 55;
/** An animation with more than this left to run is decoration, and is not waited for. */
const LONGEST = 10_000;
const MAX_RESTYLED = 200;

export class MovementDetector {
  /** When each element was last restyled or scrolled by the page. */
  readonly #restyled = new Map<Element, number>();

  constructor(
    readonly page: Page,
    signal: AbortSignal,
  ) {
    const observer = new page.window.MutationObserver((records) => {
      for (const { target } of records.slice(-MAX_RESTYLED)) this.#noteRestyle(target);
    });
    observer.observe(page.document, { subtree: true, attributeFilter: ["style", "transform"] });
    signal.addEventListener("abort", () => observer.disconnect());
    page.document.addEventListener("scroll", ({ target }) => this.#noteRestyle(target as Node), {
      capture: true,
      signal,
    });
  }

  async isMoving(element: Element): Promise<boolean> {
    const layout = new Layout(this.page);
    const line = new Set(layout.ancestry(element));
    const animated = this.#animated(element);
    if (animated.some((target) => line.has(target))) return true;
    const now = performance.now();
    const restyled = [...this.#restyled].flatMap(([target, at]) => (now - at < RECENT ? [target] : []));
    const pushes = (other: Element): boolean =>
      other.isConnected &&
      !/absolute|fixed/.test(layout.style(other).position) &&
      layout.box(other).top < layout.box(element).top;
    const causes = [...animated, ...restyled].filter((other) => line.has(other) || pushes(other));
    if (causes.length === 0) return false;
    const before = layout.box(element);
    // The time since the last restyling is part of the sample, as a script would have restyled again within it.
    const movedAt = Math.max(
      ...causes.map((other) => (animated.includes(other) ? now : (this.#restyled.get(other) ?? now))),
    );
    await this.pause(Math.max(1, movedAt + SAMPLE - now));
    return hasMoved(before, new Layout(this.page).box(element));
  }

  /** Waits for the next paint. Skipped in a hidden tab, which never paints and whose timers are throttled. */
  async pause(atLeast = 0): Promise<void> {
    if (this.page.document.hidden) return;
    if (atLeast > 0) await new Promise((resolve) => setTimeout(resolve, atLeast));
    await new Promise((resolve) => {
      requestAnimationFrame(() => (atLeast > 0 ? resolve(0) : requestAnimationFrame(resolve)));
      // A frame that is out of view gets no animation frames either.
      setTimeout(resolve, 100);
    });
  }

  #noteRestyle(node: Node): void {
    if (this.#restyled.size > MAX_RESTYLED) this.#restyled.clear();
    this.#restyled.set(isElement(node) ? node : this.page.document.documentElement, performance.now());
  }

  /** The elements whose place or size a finite animation is changing. */
  #animated(element: Element): Element[] {
    const root = element.getRootNode() as Document | ShadowRoot;
    const animations = new Set([this.page.document, root].flatMap((scope) => [...scope.getAnimations()]));
    return [...animations].flatMap((animation) => {
      const effect = animation.effect as KeyframeEffect | null;
      if (animation.playState !== "running" || !effect?.target || effect.pseudoElement) return [];
      const { endTime, localTime } = effect.getComputedTiming();
      if (!(Number(endTime) - Number(localTime) < LONGEST)) return [];
      const moves = [...effect.getKeyframes()].some((frame) => Object.keys(frame).some((key) => GEOMETRY.test(key)));
      return moves ? [effect.target] : [];
    });
  }
}

function hasMoved(a: Box, b: Box): boolean {
  return Math.hypot(a.left + a.right - b.left - b.right, a.top + a.bottom - b.top - b.bottom) > 0.5;
}
