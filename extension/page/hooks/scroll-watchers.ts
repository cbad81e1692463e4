// Tracks whether the page's code would notice a scroll, as a list must that loads more rows at its end.

import { before } from "./wrap.ts";

/** Page code dispatches this on a scroller, and it is cancelled if the page watches that scroller. */
export const WATCHES_SCROLL = "surefoot:watches-scroll";

export function hookScrollWatchers(window: Window & typeof globalThis): void {
  const listening = new WeakSet<object>();
  let observes = false;
  const answer = (event: Event): void => {
    const [scroller] = event.composedPath();
    const watchers = scroller === window.document.scrollingElement ? [window, window.document] : [scroller];
    const listens = (at: EventTarget | undefined): boolean => !!at && (listening.has(at) || !!(at as Window).onscroll);
    if (observes || watchers.some(listens)) event.preventDefault();
  };
  window.addEventListener(WATCHES_SCROLL, answer, true);
  before(window.EventTarget.prototype, ["addEventListener"], (target, [type]) => {
    if (type === "scroll" || type === "scrollend") listening.add(target ?? window);
  });
  before(window.IntersectionObserver.prototype, ["observe"], () => {
    observes = true;
  });
}
