// Scrolls a target into view and finds points at which a click would reach it, within one frame.

import type { Cover, CssPoint } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { elementAt, unshadowed } from "../tree.ts";
import { areaOf, type Box, centreOf, enclose, heightOf, holds, widthOf } from "./box.ts";
import { frameBoxOf } from "./frame-result.ts";
import { visibleElementOf } from "./hidden-inputs.ts";
import { HitTester } from "./hit-tester.ts";
import { Layout } from "./layout.ts";
import type { MovementDetector } from "./movement.ts";

export type FrameHitTest =
  { kind: "clear"; points: CssPoint[] } | { kind: "covered"; by: Cover } | { kind: "moving" } | { kind: "gone" };

/** Scroll positions to try, as fractions from the scroller's top or left. The later ones avoid sticky bars. */
const ALIGNMENTS = [0.5, 0.85, 0.15, 1, 0];

const NEW_FRAME = 2000;

interface ScrollTarget {
  target: Element;
  visibleElement: Element;
  /** The box to scroll into view. */
  box(layout: Layout): Box;
  /** The points that reach it as the page is scrolled now. */
  points(hitTester: HitTester): CssPoint[];
}

export async function hitTestAt(page: Page, movement: MovementDetector, id: string): Promise<FrameHitTest> {
  const target = page.registry.element(id);
  const visibleElement = target && visibleElementOf(new Layout(page), target);
  if (!target || !visibleElement) return { kind: "gone" };
  // A child frame returns spare points, because its parent may find the first one covered.
  const isChild = page.window.parent !== page.window;
  const wanted = isChild ? 5 : 1;
  // The browser routes input to a frame only once that has drawn.
  if (isChild && page.window.performance.now() < NEW_FRAME) await movement.pause();
  return scrollAndHitTest(page, movement, {
    target,
    visibleElement,
    box: (layout) => enclose(layout.boxes(visibleElement)),
    points(hitTester) {
      const { layout } = hitTester;
      const inView = layout.boxesInView(visibleElement);
      const whole = enclose(layout.boxes(visibleElement));
      // Do not click a sliver at the edge when scrolling would show the whole element.
      const sliver = areaOf(enclose(inView)) < Math.min(areaOf(whole) / 2, 2000);
      const points = [];
      for (const point of hitTester.clearPoints(target, sliver ? [] : inView)) if (points.push(point) >= wanted) break;
      return points;
    },
  });
}

/** Converts a child frame's points to this frame's, and keeps those that hit its frame element. */
export async function hitTestThrough(
  page: Page,
  movement: MovementDetector,
  id: string,
  inner: CssPoint[],
): Promise<FrameHitTest> {
  const frame = page.registry.element(id);
  if (!frame || !new Layout(page).shows(frame)) return { kind: "gone" };
  const placed = (layout: Layout): CssPoint[] => {
    const { origin, scale } = frameBoxOf(layout, frame);
    return inner.map(({ x, y }) => ({ x: origin.x + x * scale, y: origin.y + y * scale }));
  };
  return scrollAndHitTest(page, movement, {
    target: frame,
    visibleElement: frame,
    box: (layout) =>
      enclose(placed(layout).map(({ x, y }) => ({ left: x - 4, top: y - 4, right: x + 4, bottom: y + 4 }))),
    points: ({ layout }) =>
      placed(layout).filter((point) => holds(layout.viewport, point) && elementAt(page, point.x, point.y) === frame),
  });
}

async function scrollAndHitTest(page: Page, movement: MovementDetector, goal: ScrollTarget): Promise<FrameHitTest> {
  if (await movement.isMoving(goal.visibleElement)) return { kind: "moving" };
  const look = (): HitTester => new HitTester(new Layout(page));
  let hitTester = look();
  if (!hitTester.layout.shows(goal.visibleElement)) return { kind: "gone" };
  let points = goal.points(hitTester);
  if (points.length > 0) return { kind: "clear", points };

  const overlaid = hitTester.inertRoot(goal.target) ?? hitTester.overlayOver(goal.visibleElement);
  const reach = overlaid ? hitTester.reach(goal.target, goal.visibleElement, false) : null;
  if (reach?.kind === "covered") return reach;

  const scrollers = scrollersOf(hitTester.layout, goal.visibleElement);
  const before = scrollers.map((at) => ({ left: unshadowed(at).scrollLeft, top: unshadowed(at).scrollTop }));
  let by: Cover | undefined;
  for (const alignment of ALIGNMENTS) {
    for (const scroller of scrollers) align(page, scroller, goal, alignment);
    // Wait a frame for the page to react to the scroll: a bar may stick, or a list recycle its rows.
    if (goal.points(look()).length > 0) await movement.pause();
    hitTester = look();
    if (!goal.target.isConnected || !hitTester.layout.shows(goal.visibleElement)) return { kind: "gone" };
    points = goal.points(hitTester);
    if (points.length > 0) return { kind: "clear", points };
    by ??= hitTester.coverAt(
      goal.target,
      centreOf(hitTester.layout.boxesInView(goal.visibleElement)[0] ?? goal.box(hitTester.layout)),
    );
  }
  for (const [index, at] of scrollers.entries()) unshadowed(at).scrollTo({ ...before[index], behavior: "instant" });
  return by ? { kind: "covered", by } : { kind: "gone" };
}

/**
 * Innermost first. `scrollIntoView` is avoided: it also scrolls parent frames, and boxes that a person cannot scroll.
 */
function scrollersOf(layout: Layout, element: Element): Element[] {
  const scrollers = [];
  let last = element;
  for (let at = layout.container(element); at; at = layout.container(at)) {
    const { across, down } = layout.scrolls(at);
    if (across || down) scrollers.push(at);
    last = at;
  }
  const { scrollingElement } = layout.page.document;
  return scrollingElement && layout.style(last).position !== "fixed" ? [...scrollers, scrollingElement] : scrollers;
}

function align(page: Page, scroller: Element, goal: ScrollTarget, alignment: number): void {
  const layout = new Layout(page);
  const isPage = scroller === page.document.scrollingElement;
  const { clientWidth, clientHeight } = unshadowed(scroller);
  const clientBox = isPage ? { left: 0, top: 0, right: clientWidth, bottom: clientHeight } : layout.clientBox(scroller);
  const scale = isPage ? { x: 1, y: 1 } : layout.scale(scroller);
  const box = goal.box(layout);
  const { across, down } = isPage ? { across: true, down: true } : layout.scrolls(scroller);
  const inside = box.left >= clientBox.left && box.right <= clientBox.right;
  const left = box.left - clientBox.left - (widthOf(clientBox) - widthOf(box)) * alignment;
  const top = box.top - clientBox.top - (heightOf(clientBox) - heightOf(box)) * alignment;
  unshadowed(scroller).scrollBy({
    left: across && !(inside && alignment === 0.5) ? left / scale.x : 0,
    top: down ? top / scale.y : 0,
    behavior: "instant",
  });
}
