// Walks the elements in view, at a cost that depends on the viewport and not on the size of the page.

import type { Page } from "../page.ts";
import { elementAt, focusedElement, isElement, isText, unshadowed } from "../tree.ts";
import { type Box, heightOf, overlaps, probesOf, widthOf } from "./box.ts";
import type { Layout } from "./layout.ts";
import { readableChildren } from "./text.ts";

/** With more children than this, only those positioned near the viewport are visited. */
const LONG_LIST = 120;
const SAMPLES = 12;
/** How many children at each end of a long list are always visited, since bars and dialogs are put there. */
const ENDS = 12;
/** How many elements are searched for positioned descendants that reach into the viewport. */
const SEARCH_BUDGET = 1500;
const CACHE_MS = 500;

const probes = new WeakMap<Page, { at: number; hits: (WeakRef<Element> | null)[] }>();

export interface Visitor {
  /** Also called for a field that is hidden, since a widget may stand for it. */
  open(element: Element): void;
  close(element: Element): void;
  text(node: Text): void;
}

/** With `allowCached`, recent hit tests are reused. On a long page they are most of a scan's cost. */
export function scanViewport(layout: Layout, visitor: Visitor, allowCached = false): void {
  const outOfFlow = findOutOfFlow(layout, allowCached);
  const visit = (element: Element): void => {
    visitor.open(element);
    if (!layout.isHidden(element)) {
      for (const child of childrenInView(layout, element, outOfFlow)) {
        if (isText(child)) visitor.text(child);
        else if (isElement(child) && (outOfFlow.has(child) || mayShow(layout, child))) visit(child);
      }
    }
    visitor.close(element);
  };
  visit(layout.page.document.documentElement);
}

/** Whether it, or content that overflows it, reaches into the viewport. */
function mayShow(layout: Layout, element: Element): boolean {
  const box = layout.box(element);
  if (widthOf(box) <= 2 || heightOf(box) <= 2 || overlaps(box, layout.viewport)) return true;
  const { scrollWidth, scrollHeight } = unshadowed(element);
  const [right, bottom] = [Math.max(box.right, box.left + scrollWidth), Math.max(box.bottom, box.top + scrollHeight)];
  return overlaps({ left: box.left, top: box.top, right, bottom }, layout.viewport);
}

/** Elements that are in view although their containers may not be, with all their ancestors. */
function findOutOfFlow(layout: Layout, allowCached: boolean): Set<Element> {
  const { page } = layout;
  const found = [focusedElement(page)];
  const queue: Element[] = [page.document.documentElement];
  let complete = true;
  for (const element of queue) {
    const { position, display } = layout.style(element);
    if (display === "none") continue;
    if (position !== "static" && overlaps(layout.box(element), layout.viewport)) found.push(element);
    const children = readableChildren(layout, element);
    const whole = children.length <= LONG_LIST && queue.length < SEARCH_BUDGET;
    complete &&= whole || children.length === 0;
    if (queue.length >= SEARCH_BUDGET) continue;
    for (const child of whole ? children : endsOf(children).flat()) {
      if (!isElement(child)) continue;
      layout.cacheParent(child, element);
      queue.push(child);
    }
  }
  if (!complete) found.push(...probe(layout, allowCached));
  return new Set(found.flatMap((element) => layout.ancestry(element)));
}

function probe({ page, viewport }: Layout, allowCached: boolean): (Element | null)[] {
  const [last, now] = [probes.get(page), page.window.performance.now()];
  if (allowCached && last && now - last.at < CACHE_MS) return last.hits.map((hit) => hit?.deref() ?? null);
  const hits = probesOf(viewport).map(({ x, y }) => elementAt(page, x, y));
  probes.set(page, { at: now, hits: hits.map((hit) => hit && new WeakRef(hit)) });
  return hits;
}

function endsOf(children: ArrayLike<Node>): [Node[], Node[]] {
  const { length } = children;
  return [slice(children, 0, Math.min(ENDS, length)), slice(children, Math.max(ENDS, length - ENDS), length)];
}

function slice(children: ArrayLike<Node>, from: number, to: number): Node[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, index) => children[from + index] as Node);
}

function childrenInView(layout: Layout, parent: Element, outOfFlow: Set<Element>): Node[] {
  const children = readableChildren(layout, parent);
  const { length } = children;
  let kept = slice(children, 0, length <= LONG_LIST ? length : 0);
  if (length > LONG_LIST) {
    const [from, to] = narrow(layout, children, layout.inside(parent).view);
    const [head, tail] = endsOf(children);
    const inOrder = new Set([...head, ...slice(children, from, to), ...tail]);
    kept = [
      ...inOrder,
      ...[...outOfFlow].filter((element) => layout.parent(element) === parent && !inOrder.has(element)),
    ];
  }
  for (const child of kept) layout.cacheParent(child, parent);
  return kept;
}

/** Narrows a long list to the range that can be in view, by sampling, as long as it runs top to bottom. */
function narrow(layout: Layout, children: ArrayLike<Node>, view: Box): [number, number] {
  let [from, to] = [ENDS, children.length - ENDS];
  while (to - from > SAMPLES * 2) {
    const step = (to - from) / SAMPLES;
    const samples = Array.from({ length: SAMPLES }, (_, n) =>
      sampleAt(layout, children, Math.floor(from + n * step), step),
    );
    const laid = samples.filter((sample) => sample !== undefined);
    if (laid.some(({ box }, n) => box.bottom < (laid[n - 1]?.box.top ?? -Infinity))) break;
    // Neighbours on one line may differ in height, so the cut is made well outside the view.
    const start = laid.findLast(({ box }) => box.bottom + heightOf(box) < view.top)?.index ?? from;
    const end = laid.find(({ box }) => box.top - heightOf(box) > view.bottom)?.index ?? to;
    if (start === from && end === to) break;
    [from, to] = [start, end];
  }
  return [from, to];
}

function sampleAt(layout: Layout, children: ArrayLike<Node>, first: number, span: number) {
  for (let index = first; index < first + Math.min(span - 1, 20); index++) {
    const child = children[index];
    const box =
      child && (isElement(child) || (isText(child) && child.data.trim())) ? layout.box(child as Element) : null;
    if (box && heightOf(box) > 0) return { index, box };
  }
  return undefined;
}

/** The part of a text node that is in view. One node can hold a whole log. */
export function textInView(layout: Layout, node: Text): { start: number; end: number } {
  if (node.length < 1000) return { start: 0, end: node.length };
  const firstBelow = (line: number): number => {
    let [low, high] = [0, node.length];
    while (high - low > 20) {
      const middle = (low + high) >> 1;
      if ((layout.lines(node, middle, middle + 10)[0]?.bottom ?? -Infinity) < line) low = middle;
      else high = middle;
    }
    return low;
  };
  return {
    start: firstBelow(layout.viewport.top),
    end: Math.min(node.length, firstBelow(layout.viewport.bottom) + 200),
  };
}
