// Finds which of the last listed elements have moved, by reading one box each instead of scanning the page.

import type { CssRect } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { toRect } from "./box.ts";
import { faceOf } from "./face.ts";
import type { Findings } from "./findings.ts";
import type { Sight } from "./visibility.ts";

/** Last positions by element id. Frames have null, because they are always searched. */
const places = new WeakMap<Page, Map<string, CssRect | null>>();

export function notePlaces(page: Page, { items }: Findings): void {
  const entries = items.map((item): [string, CssRect | null] =>
    "element" in item ? [item.element.id, item.element.rect] : [item.portal.id, null],
  );
  places.set(page, new Map(entries));
}

export function movedElements(sight: Sight): Element[] {
  const known = places.get(sight.page);
  return [...(known ?? [])].flatMap(([id, was]) => {
    const element = sight.page.registry.element(id);
    const face = element && faceOf(sight, element);
    if (!element || !face) return [];
    if (!was) return [element];
    const now = toRect(sight.place(face));
    known?.set(id, now);
    return Math.abs(now.x - was.x) + Math.abs(now.y - was.y) > 1 ? [element] : [];
  });
}
