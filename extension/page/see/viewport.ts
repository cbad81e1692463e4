// Answers the `viewport` query: the controls, text and covers that are in view.

import type { Cover, Reach } from "../../generated/types.ts";
import { attribute, isTag, matches, tagOf, unshadowed } from "../tree.ts";
import { areaOf, type Box, intersect, isSizeable, overlaps, toRect } from "./box.ts";
import type { Describer } from "./describe.ts";
import { Emphases } from "./emphasis.ts";
import { emptyResult, type FrameResult, frameBoxOf, frameMark, isFrame } from "./frame-result.ts";
import { labelsOf, visibleElementOf } from "./hidden-inputs.ts";
import { DIALOG } from "./hit-tester.ts";
import type { Layout } from "./layout.ts";
import { DECLARED, FIELDS, hasOwnPointer, isDeclared } from "./role.ts";
import { Rows } from "./rows.ts";
import { scanViewport, textInView } from "./scan.ts";
import { submitButtons } from "./submit-buttons.ts";
import { textOf } from "./text.ts";
import { ViewText } from "./view-text.ts";

const MAX_ELEMENTS = 400;
const TEXT_LIMIT = 12_000;
const MAX_TEXT_RECTS = 1500;

export function queryViewport(describer: Describer): FrameResult {
  const { layout, hitTester } = describer;
  const result = emptyResult();
  const rows = new Rows(layout);
  const emphases = new Emphases(layout, rows);
  const lines = new ViewText(layout, rows);
  const found = new Set<Element>();
  const floating: Element[] = [];
  /** The controls that the walk is inside. */
  const within: Element[] = [];
  let frames = 0;

  scanViewport(layout, {
    open(element) {
      if (layout.isHidden(element) && !matches(element, "input, select, textarea")) return;
      const inView = layout.boxesInView(element).length > 0;
      if (!layout.isHidden(element)) lines.open(element, inView);
      if (inView && floats(layout, element)) floating.push(element);
      if (inView && isFrame(element)) lines.addMarker(frameMark(frames++));
      if (isTag(element, "label") && element.control) found.add(element.control);
      if (inView && isTag(element, "label") && element.control) within.push(element);
      else if (
        isDeclared(element) ||
        (inView && (isFrame(element) || isInteractive(describer, element, within.at(-1))))
      ) {
        found.add(element);
        within.push(element);
      } else if (inView && isPane(layout, element)) found.add(element);
    },
    close(element) {
      if (within.at(-1) === element) within.pop();
      if (!layout.isHidden(element)) lines.close(element);
    },
    text(node) {
      if (!node.data.trim()) return lines.add(" ");
      if (lines.length > TEXT_LIMIT || !layout.showsText(node, "view")) return;
      const { start, end } = textInView(layout, node);
      lines.add(node.data.slice(start, end), node);
      const boxes = result.textRects.length < MAX_TEXT_RECTS ? layout.lines(node, start, end) : [];
      result.textRects.push(
        ...boxes
          .map((box) => intersect(box, layout.viewport))
          .filter(isSizeable)
          .map(toRect),
      );
    },
  });

  const layers = floating.map((element) => ({ element, box: layout.box(element) }));
  const modal = floating.some((element) => matches(element, ":modal"));
  const covers = new Map<string, Cover>();
  const { registry } = layout.page;
  const openFields: Element[] = [];
  const list = (element: Element, visibleElement: Element, reach: Reach): void => {
    const described = describer.describe(element, visibleElement, reach);
    const ownRows = described.rows.flatMap((id) => registry.element(id) ?? []);
    const rowTitles = rows.titles(visibleElement, ownRows);
    const emphasis = described.scrollable ? null : emphases.of(element);
    result.items.push({ element: { ...described, rowTitles, emphasis } });
  };
  for (const element of found) {
    const visibleElement = visibleElementOf(layout, element);
    if (!visibleElement || layout.boxesInView(visibleElement).length === 0) continue;
    result.truncated ||= result.items.length >= MAX_ELEMENTS;
    // Past the limit, still list dialogs' controls: they come last in the page but matter most.
    if (result.truncated && !isFrame(element) && !isRaised(layout, element, result.items.length)) continue;
    // Hit tests are slow on long pages, so do one only where something could be on top.
    const doubtful = modal || hitTester.inertRoot(element) || isUnder(layout, visibleElement, layers);
    const reach: Reach = doubtful ? hitTester.reach(element, visibleElement, false) : { kind: "in_view" };
    if (reach.kind === "covered") covers.set(reach.by.id, reach.by);
    if (isFrame(element)) result.items.push({ frameBox: frameBoxOf(layout, element), reach });
    else list(element, visibleElement, reach);
    if (reach.kind === "in_view" && matches(element, FIELDS)) openFields.push(element);
  }
  for (const button of submitButtons(layout, openFields)) {
    if (layout.boxesInView(button).length === 0) list(button, button, { kind: "out_of_view" });
  }
  for (const element of floating.filter((at) => isPossibleCover(layout, at)).slice(-10)) {
    if (hitTester.reach(element, element, false).kind !== "in_view") continue;
    const cover = hitTester.describe(element);
    if (!covers.has(cover.id)) covers.set(cover.id, cover);
  }
  const dialogs = [...covers.values()].filter(({ shape }) => shape === "dialog");
  const text = lines.finish(dialogs.flatMap(({ id }) => registry.element(id) ?? []));
  return { ...result, covers: [...covers.values()], text };
}

function isRaised(layout: Layout, element: Element, listed: number): boolean {
  const raised = (at: Element): boolean => layout.style(at).position === "fixed" || matches(at, DIALOG);
  return listed < MAX_ELEMENTS * 1.25 && layout.ancestry(element).some(raised);
}

function floats(layout: Layout, element: Element): boolean {
  const { position, zIndex, transform } = layout.style(element);
  return (
    /fixed|absolute|sticky/.test(position) || zIndex !== "auto" || transform !== "none" || matches(element, DIALOG)
  );
}

function isUnder(layout: Layout, visibleElement: Element, layers: { element: Element; box: Box }[]): boolean {
  const box = layout.box(visibleElement);
  return layers.some(
    (layer) =>
      overlaps(layer.box, box) &&
      !layout.isWithin(visibleElement, layer.element) &&
      !layout.isWithin(layer.element, visibleElement),
  );
}

/** Whether it is a dialog, a backdrop, or a fixed strip that may be a cookie banner. */
function isPossibleCover(layout: Layout, element: Element): boolean {
  if (matches(element, DIALOG)) return true;
  const { position, backgroundColor, backdropFilter } = layout.style(element);
  const share = areaOf(intersect(layout.box(element), layout.viewport)) / areaOf(layout.viewport);
  // An application's own frame may fill the viewport too, but does not dim what is under it.
  const dims = /^rgba\(.*, 0\.\d+\)$|\/ 0\.\d+\)$/.test(backgroundColor) || /blur/.test(backdropFilter);
  if (share >= 0.9) return dims && position === "fixed";
  return /fixed|sticky/.test(position) && areaOf(layout.box(element)) < 0.6 * areaOf(layout.viewport);
}

function isPane(layout: Layout, element: Element): boolean {
  const { across, down } = layout.scrolls(element);
  return (across || down) && areaOf(layout.box(element)) > 1500;
}

/** Whether an element that is not a declared control should be listed as one. */
function isInteractive(describer: Describer, element: Element, around: Element | undefined): boolean {
  const { layout } = describer;
  if (around && isTag(around, "label") && around.control && labelsOf(layout, around.control).includes(around))
    return false;
  if (around && matches(around, "a, button, summary, [contenteditable]")) return false;
  const interactivity = describer.interactivity(element);
  if (interactivity === "plain_text") return false;
  const area = areaOf(layout.box(element));
  // A menu that hangs out of its button does not fill it, however large it is.
  const outer = around && layout.box(around);
  if (outer && areaOf(intersect(outer, layout.box(element))) > 0.7 * areaOf(outer)) return false;
  if (isTag(element, "canvas")) return true;
  const pointed = hasOwnPointer(layout, element);
  if ((!pointed || matches(element, "ul, ol")) && isDelegating(layout, element)) {
    for (const child of element.children) if (!isDeclared(child)) describer.markInteractive(child, interactivity);
    return false;
  }
  // Leave out a mere wrapper around a control, and an application root with a delegated listener.
  if (!unshadowed(element).querySelector(DECLARED)) return pointed || area < 0.25 * areaOf(layout.viewport);
  const own = (): string => textOf(layout, element, 1, (part) => isDeclared(part) || isTag(part, "label"));
  return (pointed || matches(element, "tr, li")) && own() !== "";
}

/** A list that listens on behalf of its items. */
function isDelegating(layout: Layout, element: Element): boolean {
  const [first, second] = element.children;
  if (!first || !second || matches(element, "tr") || element.childElementCount > 2000) return false;
  // A menu's items often have a class each.
  const kind = (at: Element): string =>
    isTag(at, "li") ? "li" : `${tagOf(at)}.${attribute(at, "class").split(" ")[0]}`;
  return kind(first) === kind(second) && layout.style(first).display !== "inline" && !first.querySelector(DECLARED);
}
