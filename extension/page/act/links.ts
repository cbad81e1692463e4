// Clicks whose default action a browser denies to a content script: `javascript:` links and new tabs.

import type { Page } from "../page.ts";
import { ancestry, matches } from "../tree.ts";
import type { Popups } from "./popups.ts";

/** Dispatches a click, then performs such an action unless the page cancelled the event. */
export function dispatchClick(page: Page, popups: Popups, target: Element, click: MouseEvent): void {
  const path = [...ancestry(target)];
  const link = path.find((element) => matches(element, "a[href], area[href]")) as HTMLAnchorElement | undefined;
  if (!link || !page.emit) {
    target.dispatchEvent(click);
    return;
  }
  let follow: (() => void) | undefined;
  // These listeners run after the page's, so the last one to see the event knows whether it was cancelled.
  const takeOver = (event: Event): void => {
    if (event.defaultPrevented) return;
    if (!event.cancelBubble && event.currentTarget !== page.window) return;
    follow = deniedAction(page, popups, link, click);
    if (follow) event.preventDefault();
  };
  const targets = [...path, page.document, page.window];
  for (const node of targets) node.addEventListener("click", takeOver);
  target.dispatchEvent(click);
  for (const node of targets) node.removeEventListener("click", takeOver);
  follow?.();
}

function deniedAction(page: Page, popups: Popups, link: HTMLAnchorElement, click: MouseEvent) {
  if (link.protocol === "javascript:") return () => page.bridge.send("follow-link", link.href);
  const target = link.target || page.document.querySelector("base")?.target || "_self";
  const staysHere = /^_(self|top|parent)$/i.test(target) || hasFrameNamed(page, target);
  if ((staysHere && !click.ctrlKey) || link.hasAttribute("download") || !/^https?:$/.test(link.protocol)) return;
  // Chromium opens it by itself, and with the referrer.
  if ("mozInnerScreenX" in page.window && popups.mayOpen) return () => popups.open(link.href);
  return undefined;
}

function hasFrameNamed(page: Page, name: string): boolean {
  if (name === "_blank") return false;
  // From inside a frame, the name is most likely a sibling's.
  if (page.window.parent !== page.window || page.window.name === name) return true;
  return page.document.querySelector(`:is(iframe, frame)[name="${page.window.CSS.escape(name)}"]`) !== null;
}
