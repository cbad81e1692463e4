// Lets the user pick an element to expect. The one under the pointer is outlined, and the page does not get the click.

import type { RecordedEvent } from "../../generated/types.ts";
import { elementAt } from "../tree.ts";
import type { Snapshots } from "./snapshots.ts";

export const PICKER = "surefoot-picker";

const OF_A_CLICK = ["mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"] as const;

/**
 * Call this before the recorder listens, so that it misses these clicks. Returns a function to turn picking on or off.
 */
export function picker(
  snapshots: Snapshots,
  report: (touch: RecordedEvent) => void,
  signal: AbortSignal,
): (on: boolean) => void {
  const { page } = snapshots;
  const box = page.document.createElement(PICKER);
  const options = { capture: true, signal };
  let picking = false;
  /** Picking ends as the button goes down, but the rest of that click is still to come. */
  let swallowing = false;

  const setPicking = (on: boolean): void => {
    picking = on;
    box.remove();
  };
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const outline = (event: PointerEvent): void => {
    const rect = picking && elementAt(page, event.clientX, event.clientY)?.getBoundingClientRect();
    if (!rect) return;
    box.style.cssText = `all: initial; position: fixed; z-index: 2147483647; left: ${rect.x}px; top: ${rect.y}px;
      width: ${rect.width}px; height: ${rect.height}px; outline: 2px solid #0f766e; background: #0f766e22;
      pointer-events: none`;
    if (!box.isConnected) page.document.documentElement.append(box);
  };
  const pick = (event: PointerEvent): void => {
    if (!event.isTrusted) return;
    swallowing = picking;
    if (!picking) return;
    swallow(event);
    setPicking(false);
    const sighting = snapshots.locate({ kind: "point", at: { x: event.clientX, y: event.clientY } });
    if (sighting) sighting.cell = snapshots.cellOf(sighting.element);
    report({ motion: { kind: "pick" }, cause: "", sighting, before: snapshots.glimpse() });
  };
  const onKey = (event: KeyboardEvent): void => {
    swallowing = false;
    if (!picking || !event.isTrusted || event.key !== "Escape") return;
    swallow(event);
    report({ motion: { kind: "pick" }, cause: "", sighting: null, before: null });
  };

  page.window.addEventListener("pointermove", outline, options);
  page.window.addEventListener("pointerout", (event) => event.relatedTarget ?? box.remove(), options);
  page.window.addEventListener("pointerdown", pick, options);
  page.window.addEventListener("keydown", onKey, options);
  for (const name of OF_A_CLICK) page.window.addEventListener(name, (event) => swallowing && swallow(event), options);
  signal.addEventListener("abort", () => setPicking(false));
  return setPicking;
}
