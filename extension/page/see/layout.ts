// Computes what is visible, now or after scrolling, from styles, boxes and clipping.

import type { ScrollPosition } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { childrenOf, isElement, isTag, isText, matches, parentOf, tagOf, unshadowed } from "../tree.ts";
import {
  type Box,
  enclose,
  heightOf,
  intersect,
  isSizeable,
  NOWHERE,
  overhang,
  overlaps,
  UNSCROLLED,
  widthOf,
} from "./box.ts";

/** Where an element's clipping ancestors let it show. */
export interface Region {
  /** At the present scroll position. */
  readonly view: Box;
  /** At any scroll position. */
  readonly reachable: Box;
}

const HIDDEN: Region = { view: NOWHERE, reachable: NOWHERE };
const FAINTEST = 0.05;
const SHUT_CLIP_PATH =
  /^(?:inset\((?:[5-9]\d|100)%\)|inset\(.*\b100%|circle\(0(?:px|%)|polygon\((?:0(?:px|%)[ ,]*)+\))/;

/** Whether a person could see the element by scrolling. For many elements, reuse one `Layout`. */
export function isVisible(page: Page, element: Element): boolean {
  return new Layout(page).shows(element);
}

export function remember<Key, Value>(known: Map<Key, Value>, key: Key, find: () => Value): Value {
  let value = known.get(key);
  if (value === undefined) {
    value = find();
    known.set(key, value);
  }
  return value;
}

/** A cached view of a frame's styles and clipping. It is valid only until the page next changes or scrolls. */
export class Layout {
  readonly viewport: Box;
  readonly #styles = new Map<Element, CSSStyleDeclaration>();
  readonly #parents = new Map<Node, Element | null>();
  readonly #insides = new Map<Element, Region>();
  readonly #hidden = new Map<Element, boolean>();
  readonly #backdrops = new Map<Element, string>();
  readonly #whole: Box;
  readonly #range: Range;

  /** `window` is the part of this frame that is visible through its parents. */
  constructor(
    readonly page: Page,
    window?: Box,
  ) {
    // Without the scrollbars, under which a closed drawer lies.
    const scroller = page.document.scrollingElement;
    const right = scroller?.clientWidth ?? page.window.innerWidth;
    this.#whole = { left: 0, top: 0, right, bottom: scroller?.clientHeight ?? page.window.innerHeight };
    this.viewport = window ? intersect(this.#whole, window) : this.#whole;
    this.#range = page.document.createRange();
  }

  style(element: Element): CSSStyleDeclaration {
    return remember(this.#styles, element, () => this.page.window.getComputedStyle(element));
  }

  parent(node: Node): Element | null {
    return remember(this.#parents, node, () => parentOf(node, this.page));
  }

  /** Caches a parent that a top-down walk already knows, which saves a slow lookup of closed shadow roots. */
  cacheParent(node: Node, parent: Element): void {
    this.#parents.set(node, parent);
  }

  /** The element itself, then each one above it. */
  ancestry(element: Element | null): Element[] {
    const line = [];
    for (let at = element; at; at = this.parent(at)) line.push(at);
    return line;
  }

  isWithin(element: Element | null, ancestor: Element): boolean {
    for (let at = element; at; at = this.parent(at)) if (at === ancestor) return true;
    return false;
  }

  /** The bounding box, clipped by nothing. */
  box(node: Element | Text): Box {
    if (!isText(node)) return unshadowed(node).getBoundingClientRect();
    this.#range.selectNodeContents(node);
    return this.#range.getBoundingClientRect();
  }

  /** A box for each line that the text, or a part of it, takes. */
  lines(node: Text, start = 0, end = node.length): Box[] {
    this.#range.setStart(node, start);
    this.#range.setEnd(node, end);
    return [...this.#range.getClientRects()];
  }

  shows(element: Element): boolean {
    return this.boxes(element).length > 0;
  }

  /** The boxes of an element that scrolling could show. One with none of its own has those of its content. */
  boxes(element: Element): Box[] {
    if (this.isHidden(element)) return [];
    const own = [...unshadowed(element).getClientRects()].filter(isSizeable);
    if (own.length > 0) {
      if (this.style(element).visibility !== "visible") return [];
      const { reachable } = this.region(element);
      return own.map((box) => intersect(box, reachable)).filter(isSizeable);
    }
    return [...childrenOf(this.page, element)].flatMap((child) => {
      if (isElement(child)) return this.boxes(child);
      return isText(child) && child.data.trim() && this.showsText(child) ? this.lines(child) : [];
    });
  }

  /** The parts of it that are in view now. Something may lie over them. */
  boxesInView(element: Element): Box[] {
    const { view } = this.region(element);
    return this.boxes(element)
      .map((box) => intersect(box, view))
      .filter(isSizeable);
  }

  /** Where a person would point: the part in view, or else where it lies. */
  visibleBox(element: Element): Box {
    const inView = this.boxesInView(element);
    return enclose(inView.length > 0 ? inView : this.boxes(element));
  }

  showsText(node: Text, where: keyof Region = "reachable"): boolean {
    const parent = this.parent(node);
    if (!parent || this.isHidden(parent) || this.#hidesChild(parent, node)) return false;
    const box = this.box(node);
    return heightOf(box) > 3 && overlaps(box, this.inside(parent)[where]) && this.#hasVisibleText(parent);
  }

  /** Whether the element and all its content are hidden, wherever they are positioned. */
  isHidden(element: Element): boolean {
    return remember(this.#hidden, element, () => {
      const parent = this.parent(element);
      if (parent && (this.isHidden(parent) || this.#hidesChild(parent, element))) return true;
      const style = this.style(element);
      const { display } = style;
      // An element that no slot takes has no style at all in some browsers.
      if (display === "none" || display === "" || this.page.isOurs(element)) return true;
      if (Number(style.opacity) < FAINTEST || SHUT_CLIP_PATH.test(style.clipPath)) return true;
      return isShutClip(style) || style.filter.includes("opacity(0)") || this.#isBackFacing(element);
    });
  }

  /** Where the element's own box may show. */
  region(element: Element): Region {
    const container = this.container(element);
    if (container) return this.inside(container);
    if (this.style(element).position === "fixed") return { view: this.viewport, reachable: this.#whole };
    return this.#pageRegion(element !== this.page.document.documentElement);
  }

  /** The ancestor whose clipping and scrolling the element is subject to. Positioned elements skip some. */
  container(element: Element): Element | null {
    const { position } = this.style(element);
    if (position !== "fixed" && position !== "absolute") return this.parent(element);
    if (matches(element, ":modal, :popover-open")) return null;
    for (let at = this.parent(element); at; at = this.parent(at)) {
      const style = this.style(at);
      if (style.display === "contents") continue;
      if ((position === "absolute" && style.position !== "static") || holdsFixed(style)) return at;
    }
    return null;
  }

  /** Where the element's content may show. */
  inside(element: Element): Region {
    return remember(this.#insides, element, () => {
      const outer = this.region(element);
      if (!this.#clips(element)) return outer;
      const clientBox = this.clientBox(element);
      const { overflowX, overflowY, contain } = this.style(element);
      const open = (overflow: string): boolean => overflow === "visible" && !/paint|strict|content/.test(contain);
      const edge = {
        ...(open(overflowX) ? { left: -Infinity, right: Infinity } : { left: clientBox.left, right: clientBox.right }),
        ...(open(overflowY) ? { top: -Infinity, bottom: Infinity } : { top: clientBox.top, bottom: clientBox.bottom }),
      };
      const reachable = intersect(outer.reachable, edge);
      if (!isSizeable(reachable)) return HIDDEN;
      const { across, down } = this.scrolls(element);
      const content = across || down ? this.#scrolledContent(element, clientBox) : reachable;
      const [x, y] = [across ? content : reachable, down ? content : reachable];
      return {
        view: intersect(outer.view, edge),
        reachable: { left: x.left, right: x.right, top: y.top, bottom: y.bottom },
      };
    });
  }

  /** Which ways a person can scroll the element itself. */
  scrolls(element: Element): { across: boolean; down: boolean } {
    if (!this.#clips(element)) return { across: false, down: false };
    const { overflowX, overflowY } = this.style(element);
    const sizes = unshadowed(element);
    // Scrollbar libraries hide the overflow, and scroll it from the wheel themselves.
    const allows = (overflow: string): boolean =>
      overflow === "auto" || overflow === "scroll" || (overflow === "hidden" && sizes.classList.contains("ps"));
    return {
      across: allows(overflowX) && sizes.scrollWidth > sizes.clientWidth + 1,
      down: allows(overflowY) && sizes.scrollHeight > sizes.clientHeight + 1,
    };
  }

  /** How far a pane can still be scrolled each way. */
  beyond(pane: Element): ScrollPosition {
    const { across, down } = this.scrolls(pane);
    const clientBox = this.clientBox(pane);
    const { above, below, left, right } = overhang(clientBox, this.#scrolledContent(pane, clientBox));
    return { ...UNSCROLLED, ...(down && { above, below }), ...(across && { left, right }) };
  }

  /** The box inside an element's borders and scrollbars. */
  clientBox(element: Element): Box {
    const box = this.box(element);
    if (!("offsetWidth" in element)) return box;
    const { clientLeft, clientTop, clientWidth, clientHeight } = unshadowed(element);
    const scale = this.scale(element);
    const [left, top] = [box.left + clientLeft * scale.x, box.top + clientTop * scale.y];
    return { left, top, right: left + clientWidth * scale.x, bottom: top + clientHeight * scale.y };
  }

  /** How much transforms and CSS zoom enlarge the element. */
  scale(element: Element): { x: number; y: number } {
    const box = this.box(element);
    const { offsetWidth, offsetHeight } = unshadowed(element as HTMLElement);
    const ratio = (drawn: number, laid: number): number => (laid && Math.abs(drawn - laid) >= 1 ? drawn / laid : 1);
    return { x: ratio(widthOf(box), offsetWidth), y: ratio(heightOf(box), offsetHeight) };
  }

  /** The element whose `overflow` applies to the viewport. */
  #viewportStyler(): Element {
    const { documentElement, body } = this.page.document;
    return body && this.style(documentElement).overflow === "visible" ? body : documentElement;
  }

  #pageRegion(positioned: boolean): Region {
    const { scrollingElement, documentElement } = this.page.document;
    const whole = this.#whole;
    const content = this.#scrolledContent(scrollingElement ?? documentElement, whole, { x: 1, y: 1 });
    const { overflowX, overflowY } = this.style(this.#viewportStyler());
    const x = /hidden|clip/.test(overflowX) ? whole : enclose([content, whole]);
    // A dialog locks scrolling only temporarily, so the content below still counts as reachable.
    const y = positioned && /hidden|clip/.test(overflowY) ? whole : enclose([content, whole]);
    return { view: this.viewport, reachable: { left: x.left, right: x.right, top: y.top, bottom: y.bottom } };
  }

  #scrolledContent(element: Element, clientBox: Box, scale = this.scale(element)): Box {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = unshadowed(element);
    const { documentElement, body } = this.page.document;
    const { direction, flexDirection, writingMode } = this.style(
      element === documentElement ? (body ?? element) : element,
    );
    const fromRight = (direction === "rtl") !== (flexDirection === "row-reverse") || writingMode === "vertical-rl";
    const [width, height] = [scrollWidth * scale.x, scrollHeight * scale.y];
    const left = (fromRight ? clientBox.right - width : clientBox.left) - scrollLeft * scale.x;
    const fromBottom = flexDirection === "column-reverse" && this.#clips(element);
    const top = (fromBottom ? clientBox.bottom - height : clientBox.top) - scrollTop * scale.y;
    return { left, top, right: left + width, bottom: top + height };
  }

  #clips(element: Element): boolean {
    const style = this.style(element);
    if (style.overflow === "visible" && !/paint|strict|content/.test(style.contain)) return false;
    if (/^(?:inline|contents|table-row.*)$/.test(style.display) && tagOf(element) !== "svg") return false;
    return element !== this.page.document.documentElement && element !== this.#viewportStyler();
  }

  #hidesChild(parent: Element, child: Node): boolean {
    if (isTag(parent, "details") && !parent.open && !isTag(child, "summary")) return true;
    return (
      /^(?:canvas|video|audio|iframe|noscript)$/.test(tagOf(parent)) ||
      this.style(parent).contentVisibility === "hidden"
    );
  }

  /** Whether it is the hidden back of a flipped card. */
  #isBackFacing(element: Element): boolean {
    if (this.style(element).backfaceVisibility !== "hidden") return false;
    const turned = this.ancestry(element).filter((at) => {
      const { transform } = this.style(at);
      return transform.startsWith("matrix3d") && new this.page.window.DOMMatrix(transform).m33 < 0;
    });
    return turned.length % 2 === 1;
  }

  /** Whether the element's text is drawn visibly: not transparent, and not in the background's colour. */
  #hasVisibleText(element: Element): boolean {
    const style = this.style(element);
    if (style.visibility !== "visible") return false;
    if ("ownerSVGElement" in element) return true;
    const colour = style.webkitTextFillColor || style.color;
    const plain = (): boolean => style.textShadow === "none" && style.webkitTextStrokeWidth === "0px";
    if (!isClear(colour)) return colour !== this.#backdrop(element) || !plain();
    return !plain() || this.ancestry(element).some((at) => this.style(at).backgroundClip.includes("text"));
  }

  /** The colour behind an element's text, or "" where a picture or another layer might be there. */
  #backdrop(element: Element): string {
    return remember(this.#backdrops, element, () => {
      const style = this.style(element);
      if (style.backgroundImage !== "none") return "";
      if (!isClear(style.backgroundColor)) return style.backgroundColor;
      if (style.position !== "static" || style.display === "grid" || style.transform !== "none") return "";
      const parent = this.parent(element);
      if (parent) return this.#backdrop(parent);
      const { window } = this.page;
      return window.parent === window && style.colorScheme === "normal" ? "rgb(255, 255, 255)" : "";
    });
  }
}

export function isClear(colour: string): boolean {
  return /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
}

function isShutClip(style: CSSStyleDeclaration): boolean {
  const { clip } = style;
  if (!clip.startsWith("rect") || !/absolute|fixed/.test(style.position)) return false;
  const [top = 0, right = 0, bottom = 0, left = 0] = clip.slice(5).split(",").map(Number.parseFloat);
  return right - left <= 1 || bottom - top <= 1;
}

function holdsFixed(style: CSSStyleDeclaration): boolean {
  const { transform, translate, scale, rotate, perspective, filter, backdropFilter, contain, willChange } = style;
  return (
    [transform, translate, scale, rotate, perspective, filter, backdropFilter].some((value) => value !== "none") ||
    /paint|layout|strict|content/.test(contain) ||
    /transform|filter|perspective/.test(willChange)
  );
}
