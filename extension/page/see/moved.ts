// Finds which of the last listed elements have moved, by reading one box each instead of scanning the page.

import type { CssRect } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { toRect } from "./box.ts";
import type { FrameResult } from "./frame-result.ts";
import { visibleElementOf } from "./hidden-inputs.ts";
import type { Layout } from "./layout.ts";

/** Last positions by element id. Frames have null, because they are always searched. */
const positions = new WeakMap<Page, Map<string, CssRect | null>>();

export function rememberPositions(page: Page, { items }: FrameResult): void {
  const entries = items.map((item): [string, CssRect | null] =>
    "element" in item ? [item.element.id, item.element.rect] : [item.frameBox.id, null],
  );
  positions.set(page, new Map(entries));
}

export function movedElements(layout: Layout): Element[] {
  const known = positions.get(layout.page);
  return [...(known ?? [])].flatMap(([id, was]) => {
    const element = layout.page.registry.element(id);
    const visibleElement = element && visibleElementOf(layout, element);
    if (!element || !visibleElement) return [];
    if (!was) return [element];
    const now = toRect(layout.visibleBox(visibleElement));
    known?.set(id, now);
    return Math.abs(now.x - was.x) + Math.abs(now.y - was.y) > 1 ? [element] : [];
  });
}
