// Finds what scrolls an element, and whether that keeps room for rows which it has not drawn.

import type { Scroller } from "../../generated/types.ts";
import { childrenOf, isElement, isText, matches, unshadowed } from "../tree.ts";
import { type Box, heightOf } from "./box.ts";
import type { Layout } from "./layout.ts";

/** A list that draws only some rows has fewer texts than this. */
const MAX_TEXTS = 3000;
/** A shorter gap is padding. */
const LEAST_GAP = 16;
const MIN_LINES = 3;

export function rootScroller({ page }: Layout): Element {
  return page.document.scrollingElement ?? page.document.documentElement;
}

/** Hidden overflow counts, since lists that draw their own scrollbar use it. */
function canScroll(layout: Layout, element: Element, isAcross: boolean): boolean {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = unshadowed(element);
  if ((isAcross ? scrollWidth - clientWidth : scrollHeight - clientHeight) <= 1) return false;
  if (element === rootScroller(layout)) return true;
  const overflow = layout.style(element)[isAcross ? "overflowX" : "overflowY"];
  const lendsToViewport =
    matches(element, "body") && layout.style(layout.page.document.documentElement).overflow === "visible";
  if (lendsToViewport || clientHeight === 0) return false;
  return /auto|scroll/.test(overflow) || (overflow === "hidden" && scrollHeight > 1.5 * clientHeight);
}

/** The nearest scroller at or above the element. */
export function scrollerAround(layout: Layout, element: Element, isAcross: boolean): Element | undefined {
  for (const at of layout.ancestry(element)) {
    if (canScroll(layout, at, isAcross)) return at;
    if (layout.style(at).position === "fixed") break;
  }
  return undefined;
}

/** The part of the frame in which the scroller shows its content. */
export function viewOf(layout: Layout, scroller: Element): Box {
  const { innerWidth, innerHeight } = layout.page.window;
  const whole = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  return scroller === rootScroller(layout) ? whole : layout.clientBox(scroller);
}

export function describeScroller(layout: Layout, scroller: Element, isAcross: boolean): Scroller {
  const own = unshadowed(scroller);
  const gaps = isAcross ? [] : undrawnGaps(layout, scroller);
  const view = viewOf(layout, scroller);
  const shown = ({ top, bottom }: Span): number => Math.min(bottom, view.bottom) - Math.max(top, view.top);
  return {
    id: layout.page.registry.id(scroller),
    isAcross,
    position: Math.abs(isAcross ? own.scrollLeft : own.scrollTop),
    end: isAcross ? own.scrollWidth - own.clientWidth : own.scrollHeight - own.clientHeight,
    length: isAcross ? own.clientWidth : own.clientHeight,
    isVirtual: gaps.length > 0,
    isDrawing: gaps.some((gap) => shown(gap) > heightOf(view) / 2),
  };
}

export interface Span {
  top: number;
  bottom: number;
}

/** The stretches of a scroller's content that a script has given a size to, and that have room for a row but no text. */
function undrawnGaps(layout: Layout, scroller: Element): Span[] {
  const isRoot = scroller === rootScroller(layout);
  const sized = sizedWithin(layout, scroller);
  if (sized.length === 0) return [];
  const { scrollTop, scrollHeight } = unshadowed(scroller);
  const top = viewOf(layout, scroller).top - scrollTop;
  // On the page itself, only the list's own part is measured.
  const holders = sized.map((at) => (/\S/.test(at.textContent ?? "") ? at : (layout.parent(at) ?? at)));
  const regions = isRoot ? [...new Set(holders)].filter((at) => !matches(at, "html, body")) : [scroller];
  return regions.flatMap((region) => {
    const span = isRoot ? layout.box(region) : { top, bottom: top + scrollHeight };
    const lines = linesIn(layout, region);
    return lines && (!isRoot || hasRows(region)) ? gapsBetween(lines, span) : [];
  });
}

/** The elements whose height, padding or offset a script has set, and that this scroller scrolls. */
function sizedWithin(layout: Layout, scroller: Element): Element[] {
  const found: Element[] = [];
  let visits = 0;
  const visit = (element: Element, depth: number): void => {
    for (const child of childrenOf(layout.page, element)) {
      if (!isElement(child) || ++visits > MAX_TEXTS) continue;
      if (isSized(child) && !canScroll(layout, child, false)) found.push(child);
      else if (depth > 0 && !canScroll(layout, child, false)) visit(child, depth - 1);
    }
  };
  visit(scroller, scroller === rootScroller(layout) ? 20 : 6);
  return found;
}

export function isSized(element: Element): boolean {
  const style = unshadowed(element).getAttribute("style") ?? "";
  return /(?:height|padding(?:-top|-bottom)?|margin-(?:top|bottom)|flex-basis|translateY?)[:(][^;]*\d{3}(?:\.\d+)?(?:e\+\d+)?px|\de\+\d+px/.test(
    style,
  );
}

/** Whether it has several like children with text, at its top or a little below. */
function hasRows(region: Element, depth = 3): boolean {
  const children = [...unshadowed(region).children].filter((child) => /\S/.test(child.textContent ?? ""));
  const alike = children.filter((child) => child.localName === children[1]?.localName);
  return alike.length >= MIN_LINES + 2 || (depth > 0 && children.some((child) => hasRows(child, depth - 1)));
}

/** Where text and pictures are drawn. Null if there are too many for a list that draws only some rows. */
function linesIn(layout: Layout, region: Element): Span[] | null {
  const lines: Span[] = [];
  const visit = (element: Element): void => {
    if (layout.isHidden(element)) return;
    if (matches(element, "img, canvas, video, iframe, textarea, svg")) return void lines.push(layout.box(element));
    for (const child of childrenOf(layout.page, element)) {
      if (lines.length > MAX_TEXTS) return;
      if (isElement(child)) visit(child);
      else if (isText(child) && /\S/.test(child.data)) lines.push(layout.box(child));
    }
  };
  visit(region);
  return lines.length > MAX_TEXTS ? null : lines.filter(({ top, bottom }) => bottom > top);
}

/** The gaps that are taller than the usual one by a line or more. */
export function gapsBetween(lines: Span[], whole: Span): Span[] {
  const gaps: Span[] = [];
  const heights = lines.map(({ top, bottom }) => bottom - top).sort((a, b) => a - b);
  let reached = whole.top;
  for (const { top, bottom } of lines.toSorted((a, b) => a.top - b.top)) {
    if (top >= reached - 1 || gaps.length === 0) gaps.push({ top: reached, bottom: top });
    reached = Math.max(reached, bottom);
  }
  const inner = gaps.slice(1).map(({ top, bottom }) => bottom - top);
  if (inner.length < MIN_LINES - 1) return lines.length === 0 ? [whole] : [];
  // The largest of all may be the very gap that is looked for, under a heading that stays in view.
  const usual = inner.sort((a, b) => a - b)[Math.floor(0.8 * (inner.length - 1))] ?? 0;
  const least = usual + Math.max(LEAST_GAP, heights[heights.length >> 1] ?? 0);
  return [...gaps, { top: reached, bottom: whole.bottom }].filter(({ top, bottom }) => bottom - top > least);
}
