// Answers each kind of `ElementQuery` within one frame.

import type { Cover, CssPoint, Element as Described, ElementQuery } from "../../generated/types.ts";
import { elementAt, focusedElement, isElement, isTag, matches } from "../tree.ts";

import { findWanted, MAX_MATCHES } from "./candidates.ts";
import { partsOf, sectionOf } from "./containers.ts";
import { ContentIndex } from "./content-index.ts";
import { Describer } from "./describe.ts";
import { queryDetails } from "./details.ts";
import { emptyResult, type FrameResult, isFrame } from "./frame-result.ts";
import { visibleElementOf } from "./hidden-inputs.ts";
import type { Layout } from "./layout.ts";
import { longLists } from "./long-lists.ts";
import { movedElements, rememberPositions } from "./moved.ts";
import { readPassages } from "./passages.ts";
import { report } from "./report.ts";
import { DECLARED, isDeclared } from "./role.ts";
import { inScreenOrder } from "./screen-order.ts";
import { describeScroller, scrollerAround } from "./scrollers.ts";
import { readRows } from "./tables/read.ts";
import { queryViewport } from "./viewport.ts";
import { findLabelled } from "./widgets/labelled.ts";
import { addStates, findOptions, MAX_OPTIONS } from "./widgets/options.ts";
import { queryWidget } from "./widgets/query.ts";

const MAX_COUNTED = 10_000;

/** What `inside` and `every` change about the query in them. */
interface Scope {
  /** With none, the whole frame. */
  parts?: Element[];
  /** The container, which is not inside itself. */
  container?: Element;
  limit: number;
}

export function queryFrame(
  layout: Layout,
  elementQuery: ElementQuery,
  scope: Scope = { limit: MAX_MATCHES },
): FrameResult {
  const describer = new Describer(layout);
  const { page } = layout;
  const one = (element: Element | null | undefined): FrameResult => report(describer, element ? [element] : []);
  switch (elementQuery.kind) {
    case "viewport": {
      const result = queryViewport(describer);
      rememberPositions(page, result);
      return result;
    }
    case "inside": {
      const container = page.registry.element(elementQuery.id);
      if (!container) return { ...emptyResult(), problem: "its container has just gone" };
      const parts = (elementQuery.isTitle ? sectionOf : partsOf)(layout, container);
      return queryFrame(layout, elementQuery.query, { ...scope, parts, container });
    }
    case "every":
      return queryFrame(layout, elementQuery.query, { ...scope, limit: MAX_COUNTED });
    case "cells":
    case "markup":
    case "whole_box":
      return queryDetails(describer, elementQuery);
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
      const scroller = element && scrollerAround(layout, element, elementQuery.isAcross);
      return {
        ...emptyResult(),
        scrollers: scroller ? [describeScroller(layout, scroller, elementQuery.isAcross)] : [],
      };
    }
    case "parts":
    case "icons":
    case "popup":
    case "clock":
      return queryWidget(describer, elementQuery);
    case "focused": {
      const element = focusedElement(page);
      return one(element && (isDeclared(element) || !matches(element, "body, html")) ? element : null);
    }
    case "point":
      return one(controlAt(describer, elementQuery.at));
    default:
      return queryWhole(describer, elementQuery, scope);
  }
}

function queryWhole(
  describer: Describer,
  elementQuery: Extract<
    ElementQuery,
    { kind: "wanted" | "labelled" | "long_lists" | "controls" | "options" | "css" | "xpath" }
  >,
  { parts, container, limit }: Scope,
): FrameResult {
  const { layout } = describer;
  const contents = parts ? new ContentIndex(layout.page, parts) : ContentIndex.of(layout.page);
  // A container's own text is inside it.
  const isText = elementQuery.kind === "wanted" && (elementQuery.role ?? "text") === "text";
  const isInside = (element: Element): boolean =>
    !parts || ((isText || element !== container) && parts.some((part) => layout.isWithin(element, part)));
  const withFrames = (elements: Element[]): FrameResult => {
    const all = contents.inOrder([
      ...elements.filter(isInside),
      ...contents.select("iframe, frame, object").filter(isFrame),
    ]);
    return report(describer, elementQuery.kind === "wanted" ? inScreenOrder(layout, all) : all);
  };
  const upTo = (limit: number, elements: Element[]): FrameResult => {
    const shown = [];
    for (const element of elements)
      if (shown.length <= limit && isInside(element) && visibleElementOf(layout, element)) shown.push(element);
    return { ...withFrames(shown.slice(0, limit)), truncated: shown.length > limit };
  };
  if (elementQuery.kind === "options") {
    const list = elementQuery.of === null ? undefined : layout.page.registry.element(elementQuery.of);
    const result = upTo(MAX_OPTIONS, findOptions(describer, contents, list));
    addStates(
      layout,
      result.items.flatMap((item) => ("element" in item ? item.element : [])),
      list,
    );
    return result;
  }
  if (elementQuery.kind === "long_lists") return { ...withFrames([]), scrollers: longLists(layout, contents) };
  if (elementQuery.kind === "labelled") {
    const { name, near } = elementQuery;
    const found = findLabelled(describer, contents, name);
    const groups = found.filter(({ isGroup }) => isGroup).map(({ element }) => layout.page.registry.id(element));
    const result = withFrames(found.map(({ element }) => element));
    for (const { element } of result.items.filter((item) => "element" in item)) {
      Object.assign(element, { name, weakNames: [] }, groups.includes(element.id) && { role: "radiogroup" });
    }
    const ids = found.map(({ element }) => layout.page.registry.id(element));
    for (const item of result.items) if ("frameBox" in item) item.isLabelled = ids.includes(item.frameBox.id);
    const anchors =
      near === null ? [] : findWanted(describer, contents, { kind: "wanted", role: null, name, near }).anchors;
    return { ...result, anchors };
  }
  if (elementQuery.kind === "controls") return upTo(MAX_MATCHES, nearestControls(describer, contents));
  if (elementQuery.kind === "wanted") {
    const { elements, runs, rows, anchors, truncated } = findWanted(describer, contents, elementQuery, limit);
    const dialogs = elementQuery.role === "dialog" ? observedDialogs(layout) : new Map<string, Cover>();
    const result = withFrames([
      ...elements,
      ...[...dialogs.keys()].flatMap((id) => layout.page.registry.element(id) ?? []),
    ]);
    const byId = new Map([...runs].map(([element, run]) => [layout.page.registry.id(element), run]));
    for (const item of result.items) {
      const run = "element" in item && item.element.field === null ? byId.get(item.element.id) : undefined;
      if (run && "element" in item) item.element.weakNames.push(run);
      const row = "element" in item && layout.page.registry.element(item.element.id);
      const weakNames = row && rows.get(row);
      if (weakNames && "element" in item)
        Object.assign(item.element, { role: elementQuery.role, weakNames, isNamedByText: true });
      const cover = "element" in item && dialogs.get(item.element.id);
      if (cover && "element" in item) item.element = asDialog(item.element, cover);
    }
    return { ...result, anchors, truncated };
  }
  try {
    const matched =
      elementQuery.kind === "css"
        ? contents.select(elementQuery.selector)
        : evaluate(layout, elementQuery.path, container);
    const result = upTo(limit, matched);
    // A frame is searched, and may be a match itself.
    for (const item of report(
      describer,
      matched.filter((one) => isFrame(one) && isInside(one)),
      false,
    ).items) {
      const at = result.items.findIndex(
        (other) => "frameBox" in other && "element" in item && other.frameBox.id === item.element.id,
      );
      result.items.splice(Math.max(at, 0), 0, item);
    }
    return result;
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

function evaluate({ page }: Layout, path: string, from: Element | undefined): Element[] {
  const result = page.document.evaluate(
    path,
    from ?? page.document,
    null,
    page.window.XPathResult.ORDERED_NODE_SNAPSHOT_TYPE,
  );
  return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)).flatMap((node) =>
    node && isElement(node) ? [node] : (node?.parentElement ?? []),
  );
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
