// Makes the page's controls do nothing, for `prove`: input stops at the window, and links and forms are not followed.

import type { Page } from "../page.ts";

const EVENTS =
  "pointerdown pointerup mousedown mouseup click dblclick contextmenu keydown keypress keyup input change submit focusout blur dragend drop".split(
    " ",
  );

export type DeadenCalls = { deaden(isOn: boolean): true };

export function deadenCalls({ window }: Page, signal: AbortSignal): DeadenCalls {
  let life: AbortController | undefined;
  const swallow = (event: Event): void => {
    event.stopPropagation();
    const isLink = event.type === "click" && event.composedPath().some((node) => (node as Element).localName === "a");
    if (isLink || event.type === "submit") event.preventDefault();
  };
  signal.addEventListener("abort", () => life?.abort());
  return {
    deaden(isOn) {
      life?.abort();
      life = new AbortController();
      for (const type of isOn ? EVENTS : [])
        window.addEventListener(type, swallow, { capture: true, signal: life.signal });
      return true;
    },
  };
}
