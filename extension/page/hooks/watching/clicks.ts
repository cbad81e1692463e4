// Tracks whether a click reached any listener. If it did, it may have changed state that the DOM does not show.

import { listenersOf, listensForPress } from "../listeners.ts";
import type { Causes } from "./causes.ts";

export interface Clicks {
  /** False again if the target's listeners changed afterwards, which shows that it was not ready for the click. */
  reachedListener(): boolean;
  setBaseline(): void;
}

export function hookClicks(window: Window, causes: Causes): Clicks {
  let clicked: { node: object; listeners: unknown[] }[] = [];
  const note = (event: Event): void => {
    if (!causes.awake) return;
    const path = event.composedPath().filter((node) => node !== window);
    if (path.some(listensForPress)) clicked = path.slice(0, 3).map((node) => ({ node, listeners: listenersOf(node) }));
  };
  window.addEventListener("click", note, { capture: true, passive: true });
  return {
    reachedListener: () =>
      clicked.length > 0 &&
      clicked.every(({ node, listeners }) => listenersOf(node).every((part, at) => part === listeners[at])),
    setBaseline() {
      clicked = [];
    },
  };
}
