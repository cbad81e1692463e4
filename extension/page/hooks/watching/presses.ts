// Tracks whether a click reached any listener. If it did, it may have changed state that the DOM does not show.

import { listensForPress, wiringOf } from "../seeing.ts";
import type { Causes } from "./causes.ts";

export interface Presses {
  /** False again if the target's listeners changed afterwards, which shows that it was not ready for the click. */
  wasHeard(): boolean;
  setBaseline(): void;
}

export function hookPresses(window: Window, causes: Causes): Presses {
  let heard: { node: object; wiring: unknown[] }[] = [];
  const note = (event: Event): void => {
    if (!causes.awake) return;
    const path = event.composedPath().filter((node) => node !== window);
    if (path.some(listensForPress)) heard = path.slice(0, 3).map((node) => ({ node, wiring: wiringOf(node) }));
  };
  window.addEventListener("click", note, { capture: true, passive: true });
  return {
    wasHeard: () =>
      heard.length > 0 && heard.every(({ node, wiring }) => wiringOf(node).every((part, at) => part === wiring[at])),
    setBaseline() {
      heard = [];
    },
  };
}
