// Hit tests: whether a point belongs to a target, and if not, what lies over it.

import type { Cover, CoverShape, CssPoint, Reach } from "../../generated/types.ts";
import { attribute, elementAt, isTag, matches, unshadowed } from "../tree.ts";
import { areaOf, type Box, centreOf, heightOf, intersect, isSizeable, probesOf } from "./box.ts";
import { labelsOf, visibleElementOf } from "./hidden-inputs.ts";
import { type Layout, remember } from "./layout.ts";
import { givenName } from "./name.ts";
import { DECLARED, interactivityOf, isDeclared } from "./role.ts";
import { oneLine, textOf } from "./text.ts";

export const DIALOG = 'dialog[open], [role="dialog"], [role="alertdialog"], [aria-modal="true"]';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role="heading"]';
const MAX_LINES = 6;
const MAX_PARTS = 100;

/** Whether input on `hit` goes to `target`: directly, or through a descendant, its label or its widget. */
export function receives(layout: Layout, target: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (layout.isWithin(hit, target)) return true;
  const visibleElement = visibleElementOf(layout, target);
  for (const stand of [
    ...labelsOf(layout, target),
    ...(visibleElement && visibleElement !== target ? [visibleElement] : []),
  ]) {
    // A link in a label keeps the click for itself.
    if (layout.isWithin(hit, stand)) return !isTag(stand, "label") || !controlBetween(layout, hit, stand);
  }
  if (isTag(target, "label") && target.control === hit) return true;
  if (matches(target, 'input[role~="combobox"]') && isValueOver(layout, target, hit)) return true;
  // Text or an icon with `pointer-events: none` is clicked through its ancestor.
  const passes = layout.style(target).pointerEvents === "none" || isTag(target, "slot");
  return passes && !isDeclared(target) && layout.isWithin(target, hit) && !matches(hit, "html, body");
}

/** A combobox may draw its value over its search field. Both are in one box, which opens the list when clicked. */
function isValueOver(layout: Layout, field: Element, hit: Element): boolean {
  const box = layout
    .ancestry(field)
    .slice(1, 3)
    .find((at) => layout.isWithin(hit, at));
  if (!box || controlBetween(layout, hit, box) || /fixed|absolute/.test(layout.style(hit).position)) return false;
  return heightOf(layout.box(box)) <= 2 * heightOf(layout.box(field));
}

function controlBetween(layout: Layout, hit: Element, outer: Element): boolean {
  const line = layout.ancestry(hit);
  return line.slice(0, Math.max(0, line.indexOf(outer))).some(isDeclared);
}

/** Hit tests against one `Layout`, with cached results. */
export class HitTester {
  readonly #covers = new Map<Element, Cover>();
  readonly #overlays = new Map<Element, Element | null>();

  constructor(readonly layout: Layout) {}

  /** The points of these boxes that reach the target. Those that land on a control inside it come last. */
  *clearPoints(target: Element, boxes: Box[]): Generator<CssPoint> {
    const lesser = [];
    for (const point of boxes.slice(0, MAX_LINES).flatMap(probesOf)) {
      const hit = elementAt(this.layout.page, point.x, point.y);
      if (!hit || !receives(this.layout, target, hit)) continue;
      if (controlBetween(this.layout, hit, target)) lesser.push(point);
      else yield point;
    }
    yield* lesser;
  }

  /** What lies over the target at a point that does not reach it. */
  coverAt(target: Element, point: CssPoint): Cover {
    const layer = this.#layerAt(target, point);
    if (layer) return this.describe(layer);
    const inert = this.inertRoot(target);
    if (inert) return this.#inertCover(inert);
    const name = "a part of the page that takes no clicks";
    return { id: this.layout.page.registry.id(target), shape: "overlay", name, text: "" };
  }

  /**
   * Whether the target is in view, out of view or covered. With `scrolling`, a banner that scrolling can clear is no
   * cover.
   */
  reach(target: Element, visibleElement: Element, scrolling: boolean): Reach {
    const inert = this.inertRoot(target);
    if (inert) return { kind: "covered", by: this.#inertCover(inert) };
    const boxes = this.layout.boxesInView(visibleElement);
    const [first] = boxes;
    if (!first) {
      const overlay = this.overlayOver(visibleElement);
      return overlay ? { kind: "covered", by: this.describe(overlay) } : { kind: "out_of_view" };
    }
    if (!this.clearPoints(target, boxes).next().done) return { kind: "in_view" };
    const layer = this.#layerAt(target, centreOf(first));
    const by = this.coverAt(target, centreOf(first));
    const escapes = scrolling && layer && by.shape === "banner" && this.#canScrollFrom(visibleElement, layer);
    return escapes ? { kind: "out_of_view" } : { kind: "covered", by };
  }

  /** A cheaper `reach`, which notices only covers over the whole viewport. */
  roughReach(target: Element, visibleElement: Element): Reach {
    if (this.inertRoot(target) || this.overlayOver(visibleElement)) return this.reach(target, visibleElement, true);
    return { kind: this.layout.boxesInView(visibleElement).length > 0 ? "in_view" : "out_of_view" };
  }

  coverOver(frame: Element, point: CssPoint): Cover | null {
    const hit = elementAt(this.layout.page, point.x, point.y);
    return hit && hit !== frame ? this.coverAt(frame, point) : null;
  }

  inertRoot(element: Element): Element | null {
    for (const at of this.layout.ancestry(element)) {
      if (matches(at, "[inert]")) return at;
      if (isTag(at, "dialog") && at.matches(":modal")) break;
    }
    return null;
  }

  /** The full-viewport overlay, if any, that would still cover the element after scrolling to it. */
  overlayOver(element: Element): Element | null {
    const { layout } = this;
    const { documentElement } = layout.page.document;
    const isPane = (at: Element): boolean =>
      /fixed|absolute/.test(layout.style(at).position) || layout.scrolls(at).down;
    const pane = layout.ancestry(element).find((at) => isPane(at) && layout.boxesInView(at).length > 0);
    return remember(this.#overlays, pane ?? documentElement, () => {
      const box = pane && !matches(pane, "html, body") ? layout.visibleBox(pane) : layout.viewport;
      for (const point of probesOf(box).slice(0, 2)) {
        const layer = this.#layerAt(element, point);
        if (layer && (this.#isWide(layer) || matches(layer, ":modal"))) return layer;
      }
      return null;
    });
  }

  describe(layer: Element): Cover {
    return remember(this.#covers, layer, () => {
      const { layout } = this;
      const wide = this.#isWide(layer);
      const element = this.#dialogIn(layer) ?? (wide ? this.#dialogOn(layer) : null) ?? layer;
      const text = textOf(layout, element, 400);
      const heading = [...unshadowed(element).querySelectorAll(HEADING)].find((at) => layout.shows(at));
      const frame = isTag(element, "iframe") ? element : unshadowed(element).querySelector("iframe");
      const name =
        givenName(layout, element) ||
        (heading && textOf(layout, heading, 100)) ||
        textOf(layout, element, 100, isDeclared).split("\n")[0] ||
        text.split("\n")[0] ||
        attribute(frame ?? element, "title");
      return { id: layout.page.registry.id(element), shape: this.#shapeOf(element, wide), name: oneLine(name), text };
    });
  }

  #shapeOf(element: Element, wide: boolean): CoverShape {
    if (matches(element, DIALOG)) return "dialog";
    if (wide) return this.#offersControl(element) ? "dialog" : "overlay";
    return /fixed|sticky/.test(this.layout.style(element).position) ? "banner" : "overlay";
  }

  #offersControl(layer: Element): boolean {
    const { layout } = this;
    const root = unshadowed(layer);
    if ([...root.querySelectorAll(`${DECLARED}, iframe`)].some((at) => layout.shows(at))) return true;
    const parts = [...root.querySelectorAll("*")].slice(0, MAX_PARTS);
    return parts.some((at) => layout.shows(at) && interactivityOf(layout, at) !== "plain_text");
  }

  /**
   * The covering element at a point: the outermost one that is no ancestor of the target, preferring positioned ones.
   */
  #layerAt(target: Element, { x, y }: CssPoint): Element | null {
    const { layout } = this;
    const shared = new Set(layout.ancestry(target));
    const line = layout.ancestry(elementAt(layout.page, x, y)).filter((at) => !shared.has(at));
    const floating = (kinds: RegExp): Element | undefined =>
      line.findLast((at) => kinds.test(layout.style(at).position));
    const layer = floating(/fixed|sticky/) ?? floating(/absolute/) ?? line.at(-1) ?? null;
    return layer && layout.isWithin(layer, target) ? null : layer;
  }

  #isWide(layer: Element): boolean {
    const { innerWidth, innerHeight } = this.layout.page.window;
    const whole = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const floats = /fixed|absolute/.test(this.layout.style(layer).position);
    return floats && areaOf(intersect(this.layout.box(layer), whole)) >= 0.9 * areaOf(whole);
  }

  #dialogIn(layer: Element): Element | null {
    if (matches(layer, DIALOG)) return layer;
    return [...unshadowed(layer).querySelectorAll(DIALOG)].findLast((at) => this.layout.shows(at)) ?? null;
  }

  /** Finds the dialog on an empty backdrop, so that the cover can be reported under the dialog's name. */
  #dialogOn(backdrop: Element): Element | null {
    const { layout } = this;
    if (textOf(layout, backdrop, 1)) return null;
    const { nextElementSibling, previousElementSibling } = unshadowed(backdrop);
    const inMiddle = this.#layerAt(backdrop, centreOf(layout.viewport));
    const candidates = [this.#topDialog(), inMiddle, nextElementSibling, previousElementSibling];
    const onTop = (at: Element): boolean =>
      /fixed|absolute/.test(layout.style(at).position) || matches(at, DIALOG)
        ? !this.clearPoints(at, layout.boxesInView(at)).next().done
        : false;
    const found = candidates.find((at) => at && at !== backdrop && onTop(at));
    return found ? (this.#dialogIn(found) ?? found) : null;
  }

  #topDialog(): Element | null {
    const dialogs = [...this.layout.page.document.querySelectorAll(DIALOG)];
    return dialogs.findLast((at) => isSizeable(this.layout.visibleBox(at)) && !this.inertRoot(at)) ?? null;
  }

  #inertCover(inert: Element): Cover {
    return remember(this.#covers, inert, () => {
      const layer = this.#topDialog() ?? this.#layerAt(inert, centreOf(this.layout.viewport));
      if (layer && (matches(layer, DIALOG) || this.layout.style(layer).position === "fixed"))
        return this.describe(layer);
      return { id: this.layout.page.registry.id(inert), shape: "overlay", name: "an inert part of the page", text: "" };
    });
  }

  #canScrollFrom(visibleElement: Element, strip: Element): boolean {
    const { layout } = this;
    const [box, over] = [layout.box(visibleElement), layout.box(strip)];
    const { view, reachable } = layout.region(visibleElement);
    const roomBelow = view.bottom - over.bottom >= heightOf(box) && view.top - reachable.top >= over.bottom - box.top;
    const roomAbove = over.top - view.top >= heightOf(box) && reachable.bottom - view.bottom >= box.bottom - over.top;
    return roomBelow || roomAbove;
  }
}
