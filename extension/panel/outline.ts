// Highlights a step's target on the page.

import { ignore } from "../browser/waiting.ts";
import type { CssRect } from "../generated/types.ts";

/** Briefly outlines an area of the page. */
export function outline(tabId: number, rect: CssRect): void {
  chrome.scripting.executeScript({ target: { tabId }, func: draw, args: [rect] }).catch(ignore);
}

/** Injected alone into the page. The outline fades but is never removed, since a run might take that for an effect. */
function draw({ x, y, width, height }: CssRect): void {
  const box = document.querySelector<HTMLElement>("surefoot-outline") ?? document.createElement("surefoot-outline");
  box.ariaHidden = "true";
  box.popover = "manual";
  box.style.cssText = `all: initial; position: fixed; left: ${x - 4}px; top: ${y - 4}px; width: ${width + 8}px;
    height: ${height + 8}px; border-radius: 6px; box-shadow: 0 0 0 3px #0f766e, 0 0 0 6px #fde047;
    pointer-events: none; visibility: hidden`;
  document.documentElement.append(box);
  // The top layer, so that it shows over a modal dialog.
  box.showPopover();
  const shown = { visibility: "visible", opacity: 1 };
  box.animate([shown, { ...shown, offset: 0.8 }, { ...shown, opacity: 0 }], 2500);
}
