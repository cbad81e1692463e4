// Answers each kind of `ElementQuery` within one frame.

import type { Cover, CssPoint, Element as Described, ElementQuery } from "../../generated/types.ts";
import { elementAt, focusedElement, isElement, isTag, matches, unshadowed } from "../tree.ts";

import { heightOf, widthOf } from "./box.ts";
import { Contents } from "./contents.ts";
import { Describer, WHOLE_TEXT_LIMIT } from "./describe.ts";
import { faceOf } from "./face.ts";
import { type Findings, isFrame, noFindings, portalOf } from "./findings.ts";
import { movedElements, notePlaces } from "./moved.ts";
import { readPassages } from "./passages.ts";
import { DECLARED, FIELDS, hasOwnPointer, isDeclared } from "./role.ts";
import { textOf } from "./text.ts";
import { queryViewport } from "./viewport.ts";
import type { Sight } from "./visibility.ts";
import { findWanted, MOST_MATCHES } from "./wanted.ts";

const OPTION = '[role~="option"], [role^="menuitem"], [role~="treeitem"]';
const MOST_OPTIONS = 1000;
/** With no more matches than this, each is hit-tested, and its whole text is read. */
const FEW = 30;

export function queryFrame(sight: Sight, scope: ElementQuery): Findings {
  const describer = new Describer(sight);
  const { page } = sight;
  const one = (element: Element | null | undefined): Findings => report(describer, element ? [element] : []);
  switch (scope.kind) {
    case "viewport": {
      const findings = queryViewport(describer);
      notePlaces(page, findings);
      return findings;
    }
    case "moved":
      return report(describer, movedElements(sight));
    case "passages":
      return readPassages(sight, scope.texts);
    case "element": {
      const element = page.registry.element(scope.id);
      return report(describer, element ? [element] : [], false);
    }
    case "focused": {
      const element = focusedElement(page);
      return one(element && (isDeclared(element) || !matches(element, "body, html")) ? element : null);
    }
    case "point":
      return one(controlAt(describer, scope.at));
    default:
      return queryWhole(describer, scope);
  }
}

function queryWhole(
  describer: Describer,
  scope: Extract<ElementQuery, { kind: "wanted" | "controls" | "options" | "css" | "xpath" }>,
): Findings {
  const { sight } = describer;
  const contents = new Contents(sight.page);
  const withFrames = (elements: Element[]): Findings =>
    report(describer, contents.inOrder([...elements, ...contents.select("iframe, frame, object").filter(isFrame)]));
  const upTo = (limit: number, elements: Element[]): Findings => {
    const shown = [];
    for (const element of elements) if (shown.length <= limit && faceOf(sight, element)) shown.push(element);
    return { ...withFrames(shown.slice(0, limit)), truncated: shown.length > limit };
  };
  if (scope.kind === "options")
    return upTo(MOST_OPTIONS, contents.inOrder([...contents.select(OPTION), ...unmarkedOptions(describer, contents)]));
  if (scope.kind === "controls") return upTo(MOST_MATCHES, nearestControls(describer, contents));
  if (scope.kind === "wanted") {
    const { elements, runs, anchors, truncated } = findWanted(describer, contents, scope);
    const dialogs = scope.role === "dialog" ? observedDialogs(sight) : new Map<string, Cover>();
    const findings = withFrames([
      ...elements,
      ...[...dialogs.keys()].flatMap((id) => sight.page.registry.element(id) ?? []),
    ]);
    const byId = new Map([...runs].map(([element, run]) => [sight.page.registry.id(element), run]));
    for (const item of findings.items) {
      const run = "element" in item && item.element.field === null ? byId.get(item.element.id) : undefined;
      if (run && "element" in item) item.element.weakNames.push(run);
      const cover = "element" in item && dialogs.get(item.element.id);
      if (cover && "element" in item) item.element = asDialog(item.element, cover);
    }
    return { ...findings, anchors, truncated };
  }
  try {
    return upTo(MOST_MATCHES, scope.kind === "css" ? contents.select(scope.selector) : evaluate(sight, scope.path));
  } catch {
    const problem = scope.kind === "css" ? "it is not a valid CSS selector" : "it is not an XPath that gives elements";
    return { ...noFindings(), problem };
  }
}

/** The covers that an observation lists as dialogs, whether or not they have the role. */
function observedDialogs(sight: Sight): Map<string, Cover> {
  const { covers } = queryViewport(new Describer(sight));
  return new Map(covers.filter(({ shape }) => shape === "dialog").map((cover) => [cover.id, cover]));
}

function asDialog(element: Described, { name }: Cover): Described {
  if (element.role.endsWith("dialog"))
    return { ...element, name: element.name || name, aliases: [...element.aliases, name] };
  return { ...element, role: "dialog", interactivity: "plain_text", name, aliases: [] };
}

function evaluate({ page }: Sight, path: string): Element[] {
  const result = page.document.evaluate(path, page.document, null, page.window.XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)).flatMap((node) =>
    node && isElement(node) ? [node] : (node?.parentElement ?? []),
  );
}

/** The rows of open listboxes and menus that give their rows no role. */
function unmarkedOptions(describer: Describer, contents: Contents): Element[] {
  const { sight } = describer;
  const rowsIn = (parent: Element): Element[] =>
    [...unshadowed(parent).children].slice(0, MOST_OPTIONS).flatMap((child) => {
      if (sight.isConcealed(child) || matches(child, FIELDS)) return [];
      const isRow = matches(child, "li") || describer.interactivity(child) !== "plain_text";
      const isGroup = matches(child, "ul, ol") || unshadowed(child).querySelector(`li, a, ${FIELDS}`) !== null;
      if (!isRow || isGroup) return rowsIn(child);
      // A pane around the rows may listen too.
      const inner = hasOwnPointer(sight, child) || matches(child, "li, a, button") ? [] : rowsIn(child);
      if (inner.length > 0) return inner;
      return textOf(sight, child, 1) ? [child] : [];
    });
  return contents.select('[role~="listbox"]:not(select), [role~="menu"]').flatMap((list) => {
    if (sight.isConcealed(list)) return [];
    if (!unshadowed(list).querySelector(OPTION)) return sight.shows(list) ? rowsIn(list) : [];
    // A zero-size list for screen readers may sit beside the visible rows.
    const [box, parent] = [sight.box(list), sight.parent(list)];
    const isStandIn = widthOf(box) + heightOf(box) === 0 && sight.style(list).overflow === "hidden";
    return isStandIn && parent ? rowsIn(parent) : [];
  });
}

/** The controls in view, then the other declared ones, nearest first in document order. */
function nearestControls(describer: Describer, contents: Contents): Element[] {
  const { registry } = describer.sight.page;
  const inView = queryViewport(describer).items.flatMap((item) =>
    "element" in item ? (registry.element(item.element.id) ?? []) : [],
  );
  const declared = contents.select(DECLARED);
  const middle = Math.max(0, declared.indexOf(inView[inView.length >> 1] as Element));
  const ranked = declared.map((element, index) => ({ element, gap: Math.abs(index - middle) }));
  return [...new Set([...inView, ...ranked.sort((a, b) => a.gap - b.gap).map(({ element }) => element)])];
}

function controlAt(describer: Describer, { x, y }: CssPoint): Element | null {
  const hit = elementAt(describer.sight.page, x, y);
  if (!hit || isFrame(hit)) return hit;
  const line = describer.sight.ancestry(hit);
  const declared = line.find((at) => isDeclared(at) || (isTag(at, "label") && at.control));
  if (declared) return isTag(declared, "label") ? (declared.control ?? declared) : declared;
  return line.slice(0, 4).find((at) => describer.interactivity(at) !== "plain_text") ?? hit;
}

function report(describer: Describer, elements: Element[], entersFrames = true): Findings {
  const { sight, prober } = describer;
  const findings = noFindings();
  for (const element of elements) {
    const face = faceOf(sight, element);
    if (!face) continue;
    // With many elements, check only for a full-page overlay: hit tests are slow on long pages.
    const quick = elements.length > FEW && !isFrame(element);
    const reach = quick ? prober.roughReach(element, face) : prober.reach(element, face, true);
    if (reach.kind === "covered" && !findings.covers.some(({ id }) => id === reach.by.id))
      findings.covers.push(reach.by);
    if (entersFrames && isFrame(element)) findings.items.push({ portal: portalOf(sight, element), reach });
    else
      findings.items.push({ element: describer.describe(element, face, reach, quick ? undefined : WHOLE_TEXT_LIMIT) });
  }
  return findings;
}
