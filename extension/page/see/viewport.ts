// Answers the `viewport` query: the controls, text and covers that are in view.

import type { Cover, Reach } from "../../generated/types.ts";
import { attribute, isTag, matches, tagOf, unshadowed } from "../tree.ts";
import { areaOf, type Box, intersect, isSizeable, overlaps, toRect } from "./box.ts";
import type { Describer } from "./describe.ts";
import { faceOf, labelsOf } from "./face.ts";
import { type Findings, FRAME_MARK, isFrame, noFindings, portalOf } from "./findings.ts";
import { DIALOG } from "./hit.ts";
import { DECLARED, hasOwnPointer, isDeclared } from "./role.ts";
import { scanViewport, textInView } from "./scan.ts";
import { Lines, textOf } from "./text.ts";
import type { Sight } from "./visibility.ts";

const MOST_ELEMENTS = 400;
const TEXT_LIMIT = 12_000;
const MOST_INK = 1500;

export function queryViewport(describer: Describer): Findings {
  const { sight, prober } = describer;
  const findings = noFindings();
  const lines = new Lines(sight);
  const found = new Set<Element>();
  const floating: Element[] = [];
  /** The controls that the walk is inside. */
  const within: Element[] = [];

  scanViewport(sight, {
    open(element) {
      if (sight.isConcealed(element) && !matches(element, "input, select, textarea")) return;
      const inView = sight.boxesInView(element).length > 0;
      if (inView) lines.open(element);
      if (inView && floats(sight, element)) floating.push(element);
      if (inView && isFrame(element)) lines.mark(FRAME_MARK);
      if (isTag(element, "label") && element.control) found.add(element.control);
      if (inView && isTag(element, "label") && element.control) within.push(element);
      else if (isDeclared(element) || (inView && (isFrame(element) || responds(describer, element, within.at(-1))))) {
        found.add(element);
        within.push(element);
      } else if (inView && isPane(sight, element)) found.add(element);
    },
    close(element) {
      if (within.at(-1) === element) within.pop();
      if (!sight.isConcealed(element)) lines.close(element);
    },
    text(node) {
      if (!node.data.trim()) return lines.add(" ");
      if (lines.length > TEXT_LIMIT || !sight.showsText(node, "view")) return;
      const { start, end } = textInView(sight, node);
      lines.add(node.data.slice(start, end), node);
      const boxes = findings.textRects.length < MOST_INK ? sight.lines(node, start, end) : [];
      findings.textRects.push(
        ...boxes
          .map((box) => intersect(box, sight.viewport))
          .filter(isSizeable)
          .map(toRect),
      );
    },
  });

  const layers = floating.map((element) => ({ element, box: sight.box(element) }));
  const modal = floating.some((element) => matches(element, ":modal"));
  const covers = new Map<string, Cover>();
  for (const element of found) {
    const face = faceOf(sight, element);
    if (!face || sight.boxesInView(face).length === 0) continue;
    findings.truncated ||= findings.items.length >= MOST_ELEMENTS;
    // Past the limit, still list dialogs' controls: they come last in the page but matter most.
    if (findings.truncated && !isFrame(element) && !isRaised(sight, element, findings.items.length)) continue;
    // Hit tests are slow on long pages, so do one only where something could be on top.
    const doubtful = modal || prober.inertRoot(element) || isUnder(sight, face, layers);
    const reach: Reach = doubtful ? prober.reach(element, face, false) : { kind: "in_view" };
    if (reach.kind === "covered") covers.set(reach.by.id, reach.by);
    if (isFrame(element)) findings.items.push({ portal: portalOf(sight, element), reach });
    else findings.items.push({ element: describer.describe(element, face, reach) });
  }
  for (const element of floating.filter((at) => isNotable(sight, at)).slice(-10)) {
    if (prober.reach(element, element, false).kind !== "in_view") continue;
    const cover = prober.describe(element);
    if (!covers.has(cover.id)) covers.set(cover.id, cover);
  }
  return { ...findings, covers: [...covers.values()], text: lines.toString() };
}

function isRaised(sight: Sight, element: Element, listed: number): boolean {
  const raised = (at: Element): boolean => sight.style(at).position === "fixed" || matches(at, DIALOG);
  return listed < MOST_ELEMENTS * 1.25 && sight.ancestry(element).some(raised);
}

function floats(sight: Sight, element: Element): boolean {
  const { position, zIndex, transform } = sight.style(element);
  return (
    /fixed|absolute|sticky/.test(position) || zIndex !== "auto" || transform !== "none" || matches(element, DIALOG)
  );
}

function isUnder(sight: Sight, face: Element, layers: { element: Element; box: Box }[]): boolean {
  const box = sight.box(face);
  return layers.some(
    (layer) => overlaps(layer.box, box) && !sight.isWithin(face, layer.element) && !sight.isWithin(layer.element, face),
  );
}

/** Whether it is a dialog, a backdrop, or a fixed strip that may be a cookie banner. */
function isNotable(sight: Sight, element: Element): boolean {
  if (matches(element, DIALOG)) return true;
  const { position, backgroundColor, backdropFilter } = sight.style(element);
  const share = areaOf(intersect(sight.box(element), sight.viewport)) / areaOf(sight.viewport);
  // An application's own frame may fill the viewport too, but does not dim what is under it.
  const dims = /^rgba\(.*, 0\.\d+\)$|\/ 0\.\d+\)$/.test(backgroundColor) || /blur/.test(backdropFilter);
  if (share >= 0.9) return dims && position === "fixed";
  return /fixed|sticky/.test(position) && areaOf(sight.box(element)) < 0.6 * areaOf(sight.viewport);
}

function isPane(sight: Sight, element: Element): boolean {
  const { across, down } = sight.scrolls(element);
  return (across || down) && areaOf(sight.box(element)) > 1500;
}

/** Whether an element that is not a declared control should be listed as one. */
function responds(describer: Describer, element: Element, around: Element | undefined): boolean {
  const { sight } = describer;
  if (around && isTag(around, "label") && around.control && labelsOf(sight, around.control).includes(around))
    return false;
  if (around && matches(around, "a, button, summary, [contenteditable]")) return false;
  const interactivity = describer.interactivity(element);
  if (interactivity === "plain_text") return false;
  const area = areaOf(sight.box(element));
  // A menu that hangs out of its button does not fill it, however large it is.
  const outer = around && sight.box(around);
  if (outer && areaOf(intersect(outer, sight.box(element))) > 0.7 * areaOf(outer)) return false;
  if (isTag(element, "canvas")) return true;
  const pointed = hasOwnPointer(sight, element);
  if ((!pointed || matches(element, "ul, ol")) && isDelegating(sight, element)) {
    for (const child of element.children) if (!isDeclared(child)) describer.credit(child, interactivity);
    return false;
  }
  // Leave out a mere wrapper around a control, and an application root with a delegated listener.
  if (!unshadowed(element).querySelector(DECLARED)) return pointed || area < 0.25 * areaOf(sight.viewport);
  const own = (): string => textOf(sight, element, 1, (part) => isDeclared(part) || isTag(part, "label"));
  return (pointed || matches(element, "tr, li")) && own() !== "";
}

/** A list that listens on behalf of its items. */
function isDelegating(sight: Sight, element: Element): boolean {
  const [first, second] = element.children;
  if (!first || !second || matches(element, "tr") || element.childElementCount > 2000) return false;
  // A menu's items often have a class each.
  const kind = (at: Element): string =>
    isTag(at, "li") ? "li" : `${tagOf(at)}.${attribute(at, "class").split(" ")[0]}`;
  return kind(first) === kind(second) && sight.style(first).display !== "inline" && !first.querySelector(DECLARED);
}
