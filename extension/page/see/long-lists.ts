// Finds the lists that hold more rows than they have drawn.

import type { Scroller } from "../../generated/types.ts";
import { WATCHES_SCROLL } from "../hooks/scroll-watchers.ts";
import { matches, unshadowed } from "../tree.ts";
import type { ContentIndex } from "./content-index.ts";
import type { Layout } from "./layout.ts";
import { describeScroller, isSized, rootScroller, scrollerAround, viewOf } from "./scrollers.ts";
import { textOf } from "./text.ts";

const MAX_SIZED = 400;
const LEAST_FEED_ROWS = 8;
/** These draw only some lines too, and are no lists of the page. */
const EDITORS = '[role="code"], [contenteditable="true"], [role="textbox"], [role="listbox"]';

export function longLists(layout: Layout, contents: ContentIndex): Scroller[] {
  const sized = contents.select('[style*="px"]').filter(isSized).slice(0, MAX_SIZED);
  const around = (elements: Element[]): Element[] => [
    ...new Set(elements.filter((at) => !layout.isHidden(at)).flatMap((at) => scrollerAround(layout, at, false) ?? [])),
  ];
  const isEditor = (at: Element): boolean =>
    layout.ancestry(at).some((above) => matches(above, EDITORS)) ||
    !!layout.parent(at)?.querySelector(':scope > textarea, :scope > * > [contenteditable="true"][role="textbox"]');
  const parents = sized.flatMap((at) => layout.parent(at) ?? []);
  const virtual = around(parents)
    // A grid may keep an empty scroller as its scrollbar.
    .filter((at) => at === rootScroller(layout) || (!isEditor(at) && textOf(layout, at, 1)))
    .map((at) => describeScroller(layout, at, false))
    .filter(({ isVirtual }) => isVirtual);
  const lists = contents.elements.filter(
    (at) => unshadowed(at).childElementCount >= LEAST_FEED_ROWS && isFeedEnd(layout, at),
  );
  const feeds = around(lists).filter((at) => watchesScroll(layout, at));
  const described = feeds.map((at) => describeScroller(layout, at, false));
  return [...virtual, ...described.filter(({ id }) => !virtual.some((other) => other.id === id))];
}

/** Whether it is a list of like rows that ends out of view, at about the end of its scroller. */
function isFeedEnd(layout: Layout, list: Element): boolean {
  const rows = [...unshadowed(list).children].slice(-LEAST_FEED_ROWS, -1);
  const isAlike = (row: Element): boolean => row.localName === rows[0]?.localName && /\S/.test(row.textContent ?? "");
  if (matches(list, "select, datalist, head, nav *, footer *") || !rows.every(isAlike)) return false;
  const [scroller, last] = [scrollerAround(layout, list, false), rows.at(-1)];
  if (!scroller || !last) return false;
  const { scrollHeight, scrollTop, clientHeight } = unshadowed(scroller);
  const end = viewOf(layout, scroller).top - scrollTop + scrollHeight;
  return end - layout.box(last).bottom < clientHeight && scrollHeight - scrollTop - clientHeight > 1;
}

function watchesScroll({ page }: Layout, scroller: Element): boolean {
  return !scroller.dispatchEvent(new page.window.Event(WATCHES_SCROLL, { cancelable: true, composed: true }));
}
