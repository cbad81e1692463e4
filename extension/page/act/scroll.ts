// Picks the element that a person would expect to scroll, and scrolls it by most of a screenful.

import type { Direction } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { ancestry, elementAt } from "../tree.ts";

const SCREENFUL = 0.8;
const SAMPLES = [0.5, 0.1, 0.3, 0.7, 0.9];

function isVertical(direction: Direction): boolean {
  return direction === "down" || direction === "up";
}

function rootOf(page: Page): Element {
  return page.document.scrollingElement ?? page.document.documentElement;
}

function scrolls(page: Page, element: Element, direction: Direction): boolean {
  const vertical = isVertical(direction);
  const excess = vertical ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (excess <= 1) return false;
  const overflow = (of: Element): string => page.window.getComputedStyle(of)[vertical ? "overflowY" : "overflowX"];
  const { documentElement, body } = page.document;
  // The viewport takes the root's overflow, or the body's if the root has none.
  const lender = overflow(documentElement) === "visible" && body ? body : documentElement;
  if (element === rootOf(page)) return !/hidden|clip/.test(overflow(lender));
  return element !== lender && /auto|scroll/.test(overflow(element));
}

/** The nearest scroller at or above an element. The search stops at a fixed box, which its ancestors do not scroll. */
function scrollerAround(page: Page, element: Element | null, direction: Direction): Element | undefined {
  for (const above of ancestry(element)) {
    if (scrolls(page, above, direction)) return above;
    if (page.window.getComputedStyle(above).position === "fixed") return undefined;
  }
  return undefined;
}

/** A dialog that scrolls, else the page, else the scroller that takes up most of the viewport. */
export function mainScroller(page: Page, direction: Direction): Element | undefined {
  const { innerWidth, innerHeight } = page.window;
  const hits = SAMPLES.flatMap((x) => SAMPLES.map((y) => elementAt(page, x * innerWidth, y * innerHeight)));
  const scrollers = hits.flatMap((hit) => scrollerAround(page, hit, direction) ?? []);
  const floats = (element: Element): boolean =>
    [...ancestry(element)].some((above) => page.window.getComputedStyle(above).position === "fixed");
  const central = scrollerAround(page, hits[0] ?? null, direction);
  if (central && floats(central)) return central;
  if (scrolls(page, rootOf(page), direction)) return rootOf(page);
  const share = (scroller: Element): number => scrollers.filter((other) => other === scroller).length;
  return scrollers.toSorted((one, other) => share(other) - share(one))[0];
}

/** The element itself, a scroller that it wraps, or one that it is in. */
export function scrollerFor(page: Page, element: Element, direction: Direction): Element | undefined {
  if (scrolls(page, element, direction)) return element;
  const inner = [...element.querySelectorAll("*")].find((inside) => scrolls(page, inside, direction));
  return inner ?? scrollerAround(page, element, direction);
}

export function scrollerForKeys(page: Page, focused: Element, direction: Direction): Element | undefined {
  return scrollerAround(page, focused, direction) ?? mainScroller(page, direction);
}

export function screenful(page: Page, scroller: Element, direction: Direction): number {
  const { innerWidth, innerHeight } = page.window;
  const { clientWidth, clientHeight } = scroller;
  return SCREENFUL * (isVertical(direction) ? Math.min(clientHeight, innerHeight) : Math.min(clientWidth, innerWidth));
}

function offset(direction: Direction, distance: number): { left: number; top: number } {
  const signed = Math.round(direction === "up" || direction === "left" ? -distance : distance);
  return isVertical(direction) ? { left: 0, top: signed } : { left: signed, top: 0 };
}

export function scrollBy(scroller: Element, direction: Direction, distance: number): void {
  scroller.scrollBy({ ...offset(direction, distance), behavior: "instant" });
}

/** Sends a wheel event, for editors, grids and slides that scroll by script. Returns false if the page cancelled it. */
export function turnWheel(page: Page, target: Element, direction: Direction, distance: number): boolean {
  const { left: deltaX, top: deltaY } = offset(direction, distance);
  const { x, y, width, height } = target.getBoundingClientRect();
  const position = { clientX: x + width / 2, clientY: y + height / 2, view: page.window };
  const init = { ...position, deltaX, deltaY, bubbles: true, cancelable: true, composed: true };
  return target.dispatchEvent(new page.window.WheelEvent("wheel", init));
}
