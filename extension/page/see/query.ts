// Answers each kind of `ElementQuery` within one frame.

import type { Cover, CssPoint, Element as Described, ElementQuery } from "../../generated/types.ts";
import { elementAt, focusedElement, isElement, isTag, matches, unshadowed } from "../tree.ts";

import { heightOf, widthOf } from "./box.ts";
import { findWanted, MAX_MATCHES } from "./candidates.ts";
import { ContentIndex } from "./content-index.ts";
import { Describer, WHOLE_TEXT_LIMIT } from "./describe.ts";
import { emptyResult, type FrameResult, frameBoxOf, isFrame } from "./frame-result.ts";
import { visibleElementOf } from "./hidden-inputs.ts";
import type { Layout } from "./layout.ts";
import { movedElements, rememberPositions } from "./moved.ts";
import { readPassages } from "./passages.ts";
import { DECLARED, FIELDS, hasOwnPointer, isDeclared } from "./role.ts";
import { describeScroller } from "./scrollers.ts";
import { readRows } from "./tables/read.ts";
import { textOf } from "./text.ts";
import { queryViewport } from "./viewport.ts";

const OPTION = '[role~="option"], [role^="menuitem"], [role~="treeitem"]';
const MAX_OPTIONS = 1000;
/** With no more matches than this, each is hit-tested, and its whole text is read. */
const FEW = 30;

export function queryFrame(layout: Layout, elementQuery: ElementQuery): FrameResult {
  const describer = new Describer(layout);
  const { page } = layout;
  const one = (element: Element | null | undefined): FrameResult => report(describer, element ? [element] : []);
  switch (elementQuery.kind) {
    case "viewport": {
      const result = queryViewport(describer);
      rememberPositions(page, result);
      return result;
    }
    case "moved":
      return report(describer, movedElements(layout));
    case "passages":
      return readPassages(layout, elementQuery.texts);
    case "element": {
      const element = page.registry.element(elementQuery.id);
      return report(describer, element ? [element] : [], false);
    }
    case "rows": {
      const element = page.registry.element(elementQuery.id);
      return { ...emptyResult(), rows: element ? readRows(layout, element) : null };
    }
    case "scroller": {
      const element = page.registry.element(elementQuery.id);
      return { ...emptyResult(), scrollers: element ? [describeScroller(layout, element, elementQuery.isAcross)] : [] };
    }
    case "focused": {
      const element = focusedElement(page);
      return one(element && (isDeclared(element) || !matches(element, "body, html")) ? element : null);
    }
    case "point":
      return one(controlAt(describer, elementQuery.at));
    default:
      return queryWhole(describer, elementQuery);
  }
}

function queryWhole(
  describer: Describer,
  elementQuery: Extract<ElementQuery, { kind: "wanted" | "controls" | "options" | "css" | "xpath" }>,
): FrameResult {
  const { layout } = describer;
  const contents = new ContentIndex(layout.page);
  const withFrames = (elements: Element[]): FrameResult =>
    report(describer, contents.inOrder([...elements, ...contents.select("iframe, frame, object").filter(isFrame)]));
  const upTo = (limit: number, elements: Element[]): FrameResult => {
    const shown = [];
    for (const element of elements) if (shown.length <= limit && visibleElementOf(layout, element)) shown.push(element);
    return { ...withFrames(shown.slice(0, limit)), truncated: shown.length > limit };
  };
  if (elementQuery.kind === "options")
    return upTo(MAX_OPTIONS, contents.inOrder([...contents.select(OPTION), ...unmarkedOptions(describer, contents)]));
  if (elementQuery.kind === "controls") return upTo(MAX_MATCHES, nearestControls(describer, contents));
  if (elementQuery.kind === "wanted") {
    const { elements, runs, anchors, truncated } = findWanted(describer, contents, elementQuery);
    const dialogs = elementQuery.role === "dialog" ? observedDialogs(layout) : new Map<string, Cover>();
    const result = withFrames([
      ...elements,
      ...[...dialogs.keys()].flatMap((id) => layout.page.registry.element(id) ?? []),
    ]);
    const byId = new Map([...runs].map(([element, run]) => [layout.page.registry.id(element), run]));
    for (const item of result.items) {
      const run = "element" in item && item.element.field === null ? byId.get(item.element.id) : undefined;
      if (run && "element" in item) item.element.weakNames.push(run);
      const cover = "element" in item && dialogs.get(item.element.id);
      if (cover && "element" in item) item.element = asDialog(item.element, cover);
    }
    return { ...result, anchors, truncated };
  }
  try {
    return upTo(
      MAX_MATCHES,
      elementQuery.kind === "css" ? contents.select(elementQuery.selector) : evaluate(layout, elementQuery.path),
    );
  } catch {
    const problem =
      elementQuery.kind === "css" ? "it is not a valid CSS selector" : "it is not an XPath that gives elements";
    return { ...emptyResult(), problem };
  }
}

/** The covers that an observation lists as dialogs, whether or not they have the role. */
function observedDialogs(layout: Layout): Map<string, Cover> {
  const { covers } = queryViewport(new Describer(layout));
  return new Map(covers.filter(({ shape }) => shape === "dialog").map((cover) => [cover.id, cover]));
}

function asDialog(element: Described, { name }: Cover): Described {
  if (element.role.endsWith("dialog"))
    return { ...element, name: element.name || name, aliases: [...element.aliases, name] };
  return { ...element, role: "dialog", interactivity: "plain_text", name, aliases: [] };
}

function evaluate({ page }: Layout, path: string): Element[] {
  const result = page.document.evaluate(path, page.document, null, page.window.XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)).flatMap((node) =>
    node && isElement(node) ? [node] : (node?.parentElement ?? []),
  );
}

/** The rows of open listboxes and menus that give their rows no role. */
function unmarkedOptions(describer: Describer, contents: ContentIndex): Element[] {
  const { layout } = describer;
  const rowsIn = (parent: Element): Element[] =>
    [...unshadowed(parent).children].slice(0, MAX_OPTIONS).flatMap((child) => {
      if (layout.isHidden(child) || matches(child, FIELDS)) return [];
      const isRow = matches(child, "li") || describer.interactivity(child) !== "plain_text";
      const isGroup = matches(child, "ul, ol") || unshadowed(child).querySelector(`li, a, ${FIELDS}`) !== null;
      if (!isRow || isGroup) return rowsIn(child);
      // A pane around the rows may listen too.
      const inner = hasOwnPointer(layout, child) || matches(child, "li, a, button") ? [] : rowsIn(child);
      if (inner.length > 0) return inner;
      return textOf(layout, child, 1) ? [child] : [];
    });
  return contents.select('[role~="listbox"]:not(select), [role~="menu"]').flatMap((list) => {
    if (layout.isHidden(list)) return [];
    if (!unshadowed(list).querySelector(OPTION)) return layout.shows(list) ? rowsIn(list) : [];
    // A zero-size list for screen readers may sit beside the visible rows.
    const [box, parent] = [layout.box(list), layout.parent(list)];
    const isStandIn = widthOf(box) + heightOf(box) === 0 && layout.style(list).overflow === "hidden";
    return isStandIn && parent ? rowsIn(parent) : [];
  });
}

/** The controls in view, then the other declared ones, nearest first in document order. */
function nearestControls(describer: Describer, contents: ContentIndex): Element[] {
  const { registry } = describer.layout.page;
  const inView = queryViewport(describer).items.flatMap((item) =>
    "element" in item ? (registry.element(item.element.id) ?? []) : [],
  );
  const declared = contents.select(DECLARED);
  const middle = Math.max(0, declared.indexOf(inView[inView.length >> 1] as Element));
  const ranked = declared.map((element, index) => ({ element, gap: Math.abs(index - middle) }));
  return [...new Set([...inView, ...ranked.sort((a, b) => a.gap - b.gap).map(({ element }) => element)])];
}

function controlAt(describer: Describer, { x, y }: CssPoint): Element | null {
  const hit = elementAt(describer.layout.page, x, y);
  if (!hit || isFrame(hit)) return hit;
  const line = describer.layout.ancestry(hit);
  const declared = line.find((at) => isDeclared(at) || (isTag(at, "label") && at.control));
  if (declared) return isTag(declared, "label") ? (declared.control ?? declared) : declared;
  return line.slice(0, 4).find((at) => describer.interactivity(at) !== "plain_text") ?? hit;
}

function report(describer: Describer, elements: Element[], entersFrames = true): FrameResult {
  const { layout, hitTester } = describer;
  const result = emptyResult();
  for (const element of elements) {
    const visibleElement = visibleElementOf(layout, element);
    if (!visibleElement) continue;
    // With many elements, check only for a full-page overlay: hit tests are slow on long pages.
    const quick = elements.length > FEW && !isFrame(element);
    const reach = quick
      ? hitTester.roughReach(element, visibleElement)
      : hitTester.reach(element, visibleElement, true);
    if (reach.kind === "covered" && !result.covers.some(({ id }) => id === reach.by.id)) result.covers.push(reach.by);
    if (entersFrames && isFrame(element)) result.items.push({ frameBox: frameBoxOf(layout, element), reach });
    else
      result.items.push({
        element: describer.describe(element, visibleElement, reach, quick ? undefined : WHOLE_TEXT_LIMIT),
      });
  }
  return result;
}
