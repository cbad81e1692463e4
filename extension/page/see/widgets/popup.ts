// Finds the layer that a control has opened, and a place where a click closes it and does nothing else.

import type { CssRect } from "../../../generated/types.ts";
import { attribute, elementAt, matches } from "../../tree.ts";
import { areaOf, centreOf, heightOf, widthOf } from "../box.ts";
import type { Describer } from "../describe.ts";
import { visibleElementOf } from "../hidden-inputs.ts";
import type { Layout } from "../layout.ts";
import { DECLARED } from "../role.ts";
import { textOf } from "../text.ts";

/** How far from the control's edge the layer is looked for, in pixels. */
const DISTANCES = [14, 36, 70];
const GRID = 9;

/** The floating layer that the control names, that lies against it, or that covers it. */
export function popupOf(layout: Layout, control: Element): Element | undefined {
  const { page, viewport } = layout;
  const box = layout.box(visibleElementOf(layout, control) ?? control);
  const root = control.getRootNode() as Document | ShadowRoot;
  const ids = `${attribute(control, "aria-controls")} ${attribute(control, "aria-owns")}`.trim().split(/\s+/);
  const named = ids.flatMap((id) => root.getElementById(id) ?? []).filter((at) => layout.shows(at));
  const columns = [box.left + Math.min(24, widthOf(box) / 2), centreOf(box).x, box.right - 8];
  const beside = DISTANCES.flatMap((distance) =>
    columns.flatMap((x) => [box.bottom + distance, box.top - distance].map((y) => ({ x, y }))),
  );
  const hits = [centreOf(box), ...beside].flatMap(({ x, y }) => elementAt(page, x, y) ?? []);
  const layers = [...named, ...hits].flatMap((hit) => layerAround(layout, hit, control) ?? []);
  // A backdrop has no text. Its dialog is in the middle of the window, or at its bottom.
  const middle = centreOf(viewport);
  const behind = layers.some((layer) => isBackdrop(layout, layer))
    ? [middle, { ...middle, y: viewport.bottom - 40 }]
    : [];
  const dialogs = behind.flatMap(({ x, y }) => layerAround(layout, elementAt(page, x, y), control) ?? []);
  return [...layers, ...dialogs].find((layer) => textOf(layout, layer, 1) && heightOf(layout.visibleBox(layer)) > 24);
}

/** The outermost floating element around `hit` that does not hold the control. */
function layerAround(layout: Layout, hit: Element | null, control: Element): Element | undefined {
  const apart = layout.ancestry(hit).filter((at) => !layout.isWithin(control, at));
  const isFloating = (at: Element): boolean => /absolute|fixed/.test(layout.style(at).position) && layout.shows(at);
  return apart.findLast((at) => isFloating(at) && !matches(at, "label, fieldset"));
}

function isBackdrop(layout: Layout, layer: Element): boolean {
  return areaOf(layout.box(layer)) > 0.8 * areaOf(layout.viewport);
}

/** A spot on the popup's backdrop, or else on nothing that is a control, in the same dialog or pane as the control. */
export function blankSpotOutside(describer: Describer, popup: Element, control: Element): CssRect | null {
  const { layout } = describer;
  const { page, viewport } = layout;
  const own = layout.ancestry(control);
  const surface = own.slice(1).find((at) => matches(at, 'dialog, [role$="dialog"]')) ?? own.slice(1).find(isLayer);
  function isLayer(at: Element): boolean {
    return /absolute|fixed/.test(layout.style(at).position) && heightOf(layout.box(at)) > 100;
  }
  const area = surface ? layout.visibleBox(surface) : viewport;
  const isBlank = (hit: Element): boolean => {
    const line = layout.ancestry(hit);
    const isControl = (at: Element): boolean =>
      matches(at, `${DECLARED}, label`) || layout.style(at).cursor === "pointer";
    if (!own.includes(hit) && isBackdrop(layout, hit) && !textOf(layout, hit, 1))
      return !matches(hit, "iframe, canvas");
    if (line.includes(popup)) return isBackdrop(layout, hit);
    // Only what holds the control is known to be mere background.
    const isBackground = own.includes(hit) && heightOf(layout.box(hit)) > 100 && !line.some(isControl);
    return isBackground && (!surface || (line.includes(surface) && !isBackdrop(layout, hit)));
  };
  for (let cell = 0; cell < GRID * GRID; cell++) {
    const x = area.right - 24 - (widthOf(area) - 36) * ((cell % GRID) / (GRID - 1));
    const y = area.top + 12 + (heightOf(area) - 36) * (Math.floor(cell / GRID) / (GRID - 1));
    const hit = elementAt(page, x, y);
    if (hit && isBlank(hit)) return { x: x - 1, y: y - 1, width: 2, height: 2 };
  }
  return null;
}
