// Detects animation by script, such as jQuery's fades and slides, which rewrite an inline style on every frame.

import type { Page } from "../page.ts";

/** The properties whose change moves an element, or decides whether it shows. */
export const MOVING =
  /transform|translate|scale|opacity|height|width|top|left|right|bottom|margin|clip|visibility|grid/i;
/** Longer than the interval of any animation that runs on a timer. */
const TICK_MS = 20;

/** Whether two values of a `style` attribute differ in such a property. */
export function moves(before: string | null, after: string | null): boolean {
  const old = new Set(before?.split(/; */));
  return (after ?? "").split(/; */).some((rule) => !old.has(rule) && MOVING.test(rule.split(":")[0] ?? ""));
}

export class ScriptAnimation {
  #lastStep: symbol | undefined;

  constructor(private readonly page: Page) {}

  get isUnderWay(): boolean {
    return this.#lastStep !== undefined;
  }

  /**
   * Records a step. The animation ends after a frame and a tick pass with no further step, however slow the machine.
   */
  noteStep(): void {
    const step = Symbol();
    const rest = (): void => {
      setTimeout(() => {
        if (this.#lastStep === step) this.#lastStep = undefined;
      }, TICK_MS);
    };
    this.#lastStep = step;
    // A hidden tab gets no frames.
    if (this.page.document.hidden) rest();
    else requestAnimationFrame(rest);
  }

  setBaseline(): void {
    this.#lastStep = undefined;
  }
}
