// Reports the rows that a table or a list has drawn, and what scrolls them.

import type { DrawnRows } from "../../../generated/types.ts";
import { attribute, matches, tagOf, unshadowed } from "../../tree.ts";
import type { Layout } from "../layout.ts";
import { describeScroller, scrollerAround, viewOf } from "../scrollers.ts";
import { findList, TABLE } from "./find.ts";
import { readList } from "./list.ts";
import { bodyOf, readTable } from "./table.ts";

/** The lists that were reported before. Each is read again as it is, however few items it has by now. */
const known = new WeakSet<Element>();

export function readRows(layout: Layout, element: Element): DrawnRows | null {
  const found = known.has(element) ? element : findList(layout, element);
  if (!found) return null;
  const list = matches(found, TABLE) ? bodyOf(layout, found) : found;
  known.add(list);
  const { columns, rows, hasUndrawnColumns } = matches(list, TABLE) ? readTable(layout, list) : readList(layout, list);
  const first = rows[0]?.element ?? list;
  const down = scrollerAround(layout, layout.parent(first) ?? list, false);
  const origin = down ? viewOf(layout, down).top - unshadowed(down).scrollTop : 0;
  // Pinned columns may be in a pane of their own, which does not scroll sideways.
  const parts = hasUndrawnColumns ? [...unshadowed(list).querySelectorAll(`[aria-rowindex="${rows[0]?.index}"]`)] : [];
  const across = parts.map((part) => scrollerAround(layout, part, true)).find((at) => at && layout.isWithin(at, list));
  const placed = rows.map(({ element, index, cells }) => ({ top: layout.box(element).top - origin, index, cells }));
  return {
    element: layout.page.registry.id(list),
    selector: selectorFor(list),
    columns,
    // A list that reuses its rows moves them without changing their order in the document.
    rows: isMoved(layout, first) ? placed.sort((a, b) => a.top - b.top) : placed,
    hasUndrawnColumns: hasUndrawnColumns && !!across,
    down: down ? describeScroller(layout, down, false) : null,
    across: across ? describeScroller(layout, across, true) : null,
  };
}

function isMoved(layout: Layout, row: Element): boolean {
  const { position, transform } = layout.style(row);
  return position === "absolute" || transform !== "none";
}

function selectorFor(list: Element): string | null {
  const isPlain = (name: string): boolean => /^[a-z][a-z_-]*$/i.test(name);
  const own = (element: Element): string[] => [
    ...[attribute(element, "id")].filter(isPlain).map((id) => `#${id}`),
    ...[...unshadowed(element).classList].filter(isPlain).map((name) => `${tagOf(element)}.${name}`),
  ];
  const { parentElement, ownerDocument } = unshadowed(list);
  const viaParent = parentElement ? own(parentElement).map((parent) => `${parent} > ${tagOf(list)}`) : [];
  const isUnique = (selector: string): boolean => {
    const found = ownerDocument.querySelectorAll(selector);
    return found.length === 1 && found[0] === list;
  };
  return [...own(list), ...viaParent].find(isUnique) ?? null;
}
