// Finds the table or the list that an element is, holds, heads or lies in.

import { attribute, childrenOf, isElement, matches, tagOf, unshadowed } from "../../tree.ts";
import { heightOf, widthOf } from "../box.ts";
import type { Layout } from "../layout.ts";
import { textOf } from "../text.ts";

export const TABLE = 'table:not([role="presentation"], [role="none"]), [role="table"], [role$="grid"]';
const LIST = 'ul, ol, [role="list"], [role="listbox"], [role="feed"], [role="tree"]';
export const HEADING = 'h1, h2, h3, h4, h5, h6, [role="heading"]';
const MAX_SEARCHED = 2000;

export function elementsIn(layout: Layout, parent: Element): Element[] {
  return [...childrenOf(layout.page, parent)].filter(
    (child): child is Element => isElement(child) && !layout.isHidden(child),
  );
}

export function findList(layout: Layout, element: Element): Element | undefined {
  if (matches(element, TABLE)) return outerGrid(layout, element);
  if (matches(element, LIST)) return element;
  const inner = listWithin(layout, element);
  // A row may hold a short list of its own, such as its labels.
  if (inner && (matches(inner, TABLE) || inner === element || !listAround(layout, element))) return inner;
  return listAround(layout, element) ?? (unshadowed(element).closest(HEADING) ? listAfter(layout, element) : undefined);
}

/** A grid may lay its rows out with a table of its own. */
export function outerGrid(layout: Layout, table: Element): Element {
  const outer = layout
    .ancestry(table)
    .slice(1, 6)
    .find((at) => matches(at, `${TABLE}, td, [role$="cell"]`));
  return outer && matches(outer, TABLE) ? outer : table;
}

function listAround(layout: Layout, element: Element): Element | undefined {
  const line = layout.ancestry(element).filter((at) => !matches(at, "html, body"));
  const table = line.find((at) => matches(at, TABLE));
  if (table) return outerGrid(layout, table);
  const holders = line.flatMap((at) => {
    const parent = layout.parent(at);
    const items = parent ? itemsOf(layout, parent) : [];
    return parent && items.includes(at) && (items.length > 1 || matches(parent, LIST)) ? [{ parent, items }] : [];
  });
  // Items on one line are more likely the cells or the labels of one row.
  const isStacked = ({ items }: { items: Element[] }): boolean =>
    items.some((item) => layout.box(item).top >= layout.box(items[0] as Element).bottom - 2);
  const stacked = holders.filter(isStacked);
  const [nearest, next] = stacked;
  // Two or three like lines are as likely the parts of a card, if the card is repeated too.
  const isPartOfCard = nearest && next && nearest.items.length <= 3 && !matches(nearest.parent, LIST);
  return ((isPartOfCard ? next : nearest) ?? holders.at(-1))?.parent;
}

/** Its first table, or else whichever element in it has the most items. */
function listWithin(layout: Layout, root: Element): Element | undefined {
  const queue = [root];
  let best: { holder: Element; area: number } | undefined;
  for (const holder of queue) {
    if (matches(holder, TABLE)) return holder;
    const items = itemsOf(layout, holder);
    const area = items.reduce((sum, item) => sum + widthOf(layout.box(item)) * heightOf(layout.box(item)), 0);
    if (items.length > 1 && items.length * area > (best?.area ?? 0)) best = { holder, area: items.length * area };
    if (queue.length < MAX_SEARCHED) queue.push(...elementsIn(layout, holder).slice(0, 50));
  }
  return best?.holder;
}

function listAfter(layout: Layout, heading: Element): Element | undefined {
  for (const at of layout.ancestry(heading).slice(0, 4)) {
    for (let next = unshadowed(at).nextElementSibling; next; next = unshadowed(next).nextElementSibling) {
      if (matches(next, HEADING)) return undefined;
      const list = layout.isHidden(next) ? undefined : matches(next, LIST) ? next : listWithin(layout, next);
      if (list) return list;
    }
  }
  return undefined;
}

/** The children that have text and are made from the commonest template. */
export function itemsOf(layout: Layout, holder: Element): Element[] {
  const worded = elementsIn(layout, holder).filter((child) => textOf(layout, child, 1));
  if (matches(holder, LIST)) {
    const declared = worded.filter((child) => matches(child, 'li, article, [role="listitem"], [role="option"]'));
    const [only] = worded;
    if (declared.length > 0 || !only) return declared;
    return worded.length === 1 && itemsOf(layout, only).length > 1 ? itemsOf(layout, only) : worded;
  }
  const blocks = worded.filter(
    (child) => layout.style(child).display !== "inline" && !matches(child, "td, th, section"),
  );
  const groups = new Map<string, Element[]>();
  for (const child of blocks) {
    const classes = attribute(child, "class").split(/\s+/).filter(Boolean);
    for (const name of classes.length > 0 ? classes : [""]) {
      const key = `${tagOf(child)}.${name}`;
      groups.get(key)?.push(child) ?? groups.set(key, [child]);
    }
  }
  return [...groups.values()].reduce((most, group) => (group.length > most.length ? group : most), []);
}
