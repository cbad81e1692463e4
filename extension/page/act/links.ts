// Clicks whose default action a browser denies to a content script: `javascript:` links and new tabs.

import type { Page } from "../page.ts";
import { ancestry, matches } from "../tree.ts";
import type { Windows } from "./windows.ts";

/** Dispatches a click, then performs such an action unless the page cancelled the event. */
export function dispatchClick(page: Page, windows: Windows, target: Element, click: MouseEvent): void {
  const path = [...ancestry(target)];
  const link = path.find((element) => matches(element, "a[href], area[href]")) as HTMLAnchorElement | undefined;
  if (!link || !page.tell) {
    target.dispatchEvent(click);
    return;
  }
  let follow: (() => void) | undefined;
  // These listeners run after the page's, so the last one to see the event knows whether it was cancelled.
  const takeOver = (event: Event): void => {
    if (event.defaultPrevented) return;
    if (!event.cancelBubble && event.currentTarget !== page.window) return;
    follow = deniedAction(page, windows, link, click);
    if (follow) event.preventDefault();
  };
  const stations = [...path, page.document, page.window];
  for (const station of stations) station.addEventListener("click", takeOver);
  target.dispatchEvent(click);
  for (const station of stations) station.removeEventListener("click", takeOver);
  follow?.();
}

function deniedAction(page: Page, windows: Windows, link: HTMLAnchorElement, click: MouseEvent) {
  if (link.protocol === "javascript:") return () => page.bridge.send("follow-link", link.href);
  const target = link.target || page.document.querySelector("base")?.target || "_self";
  const staysHere = /^_(self|top|parent)$/i.test(target) || hasFrameNamed(page, target);
  if ((staysHere && !click.ctrlKey) || link.hasAttribute("download") || !/^https?:$/.test(link.protocol)) return;
  // Chromium opens it by itself, and with the referrer.
  if ("mozInnerScreenX" in page.window && windows.mayOpen) return () => windows.open(link.href);
  return undefined;
}

function hasFrameNamed(page: Page, name: string): boolean {
  if (name === "_blank") return false;
  // From inside a frame, the name is most likely a sibling's.
  if (page.window.parent !== page.window || page.window.name === name) return true;
  return page.document.querySelector(`:is(iframe, frame)[name="${page.window.CSS.escape(name)}"]`) !== null;
}
