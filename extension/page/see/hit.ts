// Hit tests: whether a point belongs to a target, and if not, what lies over it.

import type { Cover, CoverShape, CssPoint, Reach } from "../../generated/types.ts";
import { attribute, elementAt, isTag, matches, unshadowed } from "../tree.ts";
import { areaOf, type Box, centreOf, heightOf, intersect, isSizeable, probesOf } from "./box.ts";
import { faceOf, labelsOf } from "./face.ts";
import { givenName } from "./name.ts";
import { DECLARED, interactivityOf, isDeclared } from "./role.ts";
import { oneLine, textOf } from "./text.ts";
import { remember, type Sight } from "./visibility.ts";

export const DIALOG = 'dialog[open], [role="dialog"], [role="alertdialog"], [aria-modal="true"]';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role="heading"]';
const MOST_LINES = 6;
const MOST_PARTS = 100;

/** Whether input on `hit` goes to `target`: directly, or through a descendant, its label or its widget. */
export function receives(sight: Sight, target: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (sight.isWithin(hit, target)) return true;
  const face = faceOf(sight, target);
  for (const stand of [...labelsOf(sight, target), ...(face && face !== target ? [face] : [])]) {
    // A link in a label keeps the click for itself.
    if (sight.isWithin(hit, stand)) return !isTag(stand, "label") || !controlBetween(sight, hit, stand);
  }
  if (isTag(target, "label") && target.control === hit) return true;
  if (matches(target, 'input[role~="combobox"]') && isValueOver(sight, target, hit)) return true;
  // Text or an icon with `pointer-events: none` is clicked through its ancestor.
  const passes = sight.style(target).pointerEvents === "none" || isTag(target, "slot");
  return passes && !isDeclared(target) && sight.isWithin(target, hit) && !matches(hit, "html, body");
}

/** A combobox may draw its value over its search field. Both are in one box, which opens the list when clicked. */
function isValueOver(sight: Sight, field: Element, hit: Element): boolean {
  const box = sight
    .ancestry(field)
    .slice(1, 3)
    .find((at) => sight.isWithin(hit, at));
  if (!box || controlBetween(sight, hit, box) || /fixed|absolute/.test(sight.style(hit).position)) return false;
  return heightOf(sight.box(box)) <= 2 * heightOf(sight.box(field));
}

function controlBetween(sight: Sight, hit: Element, outer: Element): boolean {
  const line = sight.ancestry(hit);
  return line.slice(0, Math.max(0, line.indexOf(outer))).some(isDeclared);
}

/** Hit tests against one `Layout`, with cached results. */
export class Prober {
  readonly #covers = new Map<Element, Cover>();
  readonly #veils = new Map<Element, Element | null>();

  constructor(readonly sight: Sight) {}

  /** The points of these boxes that reach the target. Those that land on a control inside it come last. */
  *clearPoints(target: Element, boxes: Box[]): Generator<CssPoint> {
    const lesser = [];
    for (const point of boxes.slice(0, MOST_LINES).flatMap(probesOf)) {
      const hit = elementAt(this.sight.page, point.x, point.y);
      if (!hit || !receives(this.sight, target, hit)) continue;
      if (controlBetween(this.sight, hit, target)) lesser.push(point);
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
    return { id: this.sight.page.registry.id(target), shape: "overlay", name, text: "" };
  }

  /**
   * Whether the target is in view, out of view or covered. With `scrolling`, a banner that scrolling can clear is no
   * cover.
   */
  reach(target: Element, face: Element, scrolling: boolean): Reach {
    const inert = this.inertRoot(target);
    if (inert) return { kind: "covered", by: this.#inertCover(inert) };
    const boxes = this.sight.boxesInView(face);
    const [first] = boxes;
    if (!first) {
      const veil = this.veilOver(face);
      return veil ? { kind: "covered", by: this.describe(veil) } : { kind: "out_of_view" };
    }
    if (!this.clearPoints(target, boxes).next().done) return { kind: "in_view" };
    const layer = this.#layerAt(target, centreOf(first));
    const by = this.coverAt(target, centreOf(first));
    const escapes = scrolling && layer && by.shape === "banner" && this.#canScrollFrom(face, layer);
    return escapes ? { kind: "out_of_view" } : { kind: "covered", by };
  }

  /** A cheaper `reach`, which notices only covers over the whole viewport. */
  roughReach(target: Element, face: Element): Reach {
    if (this.inertRoot(target) || this.veilOver(face)) return this.reach(target, face, true);
    return { kind: this.sight.boxesInView(face).length > 0 ? "in_view" : "out_of_view" };
  }

  coverOver(frame: Element, point: CssPoint): Cover | null {
    const hit = elementAt(this.sight.page, point.x, point.y);
    return hit && hit !== frame ? this.coverAt(frame, point) : null;
  }

  inertRoot(element: Element): Element | null {
    for (const at of this.sight.ancestry(element)) {
      if (matches(at, "[inert]")) return at;
      if (isTag(at, "dialog") && at.matches(":modal")) break;
    }
    return null;
  }

  /** The full-viewport overlay, if any, that would still cover the element after scrolling to it. */
  veilOver(element: Element): Element | null {
    const { sight } = this;
    const { documentElement } = sight.page.document;
    const isPane = (at: Element): boolean => /fixed|absolute/.test(sight.style(at).position) || sight.scrolls(at).down;
    const pane = sight.ancestry(element).find((at) => isPane(at) && sight.boxesInView(at).length > 0);
    return remember(this.#veils, pane ?? documentElement, () => {
      const box = pane && !matches(pane, "html, body") ? sight.place(pane) : sight.viewport;
      for (const point of probesOf(box).slice(0, 2)) {
        const layer = this.#layerAt(element, point);
        if (layer && (this.#isWide(layer) || matches(layer, ":modal"))) return layer;
      }
      return null;
    });
  }

  describe(layer: Element): Cover {
    return remember(this.#covers, layer, () => {
      const { sight } = this;
      const wide = this.#isWide(layer);
      const element = this.#dialogIn(layer) ?? (wide ? this.#dialogOn(layer) : null) ?? layer;
      const text = textOf(sight, element, 400);
      const heading = [...unshadowed(element).querySelectorAll(HEADING)].find((at) => sight.shows(at));
      const frame = isTag(element, "iframe") ? element : unshadowed(element).querySelector("iframe");
      const name =
        givenName(sight, element) ||
        (heading && textOf(sight, heading, 100)) ||
        textOf(sight, element, 100, isDeclared).split("\n")[0] ||
        text.split("\n")[0] ||
        attribute(frame ?? element, "title");
      return { id: sight.page.registry.id(element), shape: this.#shapeOf(element, wide), name: oneLine(name), text };
    });
  }

  #shapeOf(element: Element, wide: boolean): CoverShape {
    if (matches(element, DIALOG)) return "dialog";
    if (wide) return this.#offersControl(element) ? "dialog" : "overlay";
    return /fixed|sticky/.test(this.sight.style(element).position) ? "banner" : "overlay";
  }

  #offersControl(layer: Element): boolean {
    const { sight } = this;
    const root = unshadowed(layer);
    if ([...root.querySelectorAll(`${DECLARED}, iframe`)].some((at) => sight.shows(at))) return true;
    const parts = [...root.querySelectorAll("*")].slice(0, MOST_PARTS);
    return parts.some((at) => sight.shows(at) && interactivityOf(sight, at) !== "plain_text");
  }

  /**
   * The covering element at a point: the outermost one that is no ancestor of the target, preferring positioned ones.
   */
  #layerAt(target: Element, { x, y }: CssPoint): Element | null {
    const { sight } = this;
    const shared = new Set(sight.ancestry(target));
    const line = sight.ancestry(elementAt(sight.page, x, y)).filter((at) => !shared.has(at));
    const floating = (kinds: RegExp): Element | undefined =>
      line.findLast((at) => kinds.test(sight.style(at).position));
    const layer = floating(/fixed|sticky/) ?? floating(/absolute/) ?? line.at(-1) ?? null;
    return layer && sight.isWithin(layer, target) ? null : layer;
  }

  #isWide(layer: Element): boolean {
    const { innerWidth, innerHeight } = this.sight.page.window;
    const whole = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const floats = /fixed|absolute/.test(this.sight.style(layer).position);
    return floats && areaOf(intersect(this.sight.box(layer), whole)) >= 0.9 * areaOf(whole);
  }

  #dialogIn(layer: Element): Element | null {
    if (matches(layer, DIALOG)) return layer;
    return [...unshadowed(layer).querySelectorAll(DIALOG)].findLast((at) => this.sight.shows(at)) ?? null;
  }

  /** Finds the dialog on an empty backdrop, so that the cover can be reported under the dialog's name. */
  #dialogOn(backdrop: Element): Element | null {
    const { sight } = this;
    if (textOf(sight, backdrop, 1)) return null;
    const { nextElementSibling, previousElementSibling } = unshadowed(backdrop);
    const inMiddle = this.#layerAt(backdrop, centreOf(sight.viewport));
    const candidates = [this.#topDialog(), inMiddle, nextElementSibling, previousElementSibling];
    const onTop = (at: Element): boolean =>
      /fixed|absolute/.test(sight.style(at).position) || matches(at, DIALOG)
        ? !this.clearPoints(at, sight.boxesInView(at)).next().done
        : false;
    const found = candidates.find((at) => at && at !== backdrop && onTop(at));
    return found ? (this.#dialogIn(found) ?? found) : null;
  }

  #topDialog(): Element | null {
    const dialogs = [...this.sight.page.document.querySelectorAll(DIALOG)];
    return dialogs.findLast((at) => isSizeable(this.sight.place(at)) && !this.inertRoot(at)) ?? null;
  }

  #inertCover(inert: Element): Cover {
    return remember(this.#covers, inert, () => {
      const layer = this.#topDialog() ?? this.#layerAt(inert, centreOf(this.sight.viewport));
      if (layer && (matches(layer, DIALOG) || this.sight.style(layer).position === "fixed"))
        return this.describe(layer);
      return { id: this.sight.page.registry.id(inert), shape: "overlay", name: "an inert part of the page", text: "" };
    });
  }

  #canScrollFrom(face: Element, strip: Element): boolean {
    const { sight } = this;
    const [box, over] = [sight.box(face), sight.box(strip)];
    const { view, reach } = sight.region(face);
    const roomBelow = view.bottom - over.bottom >= heightOf(box) && view.top - reach.top >= over.bottom - box.top;
    const roomAbove = over.top - view.top >= heightOf(box) && reach.bottom - view.bottom >= box.bottom - over.top;
    return roomBelow || roomAbove;
  }
}
