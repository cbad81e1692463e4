// Scrolls a target into view and finds points at which a click would reach it, within one frame.

import type { Cover, CssPoint } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { elementAt, unshadowed } from "../tree.ts";
import { areaOf, type Box, centreOf, enclose, heightOf, holds, widthOf } from "./box.ts";
import { faceOf } from "./face.ts";
import { portalOf } from "./findings.ts";
import { Prober } from "./hit.ts";
import type { Motion } from "./motion.ts";
import { Sight } from "./visibility.ts";

export type FrameHitTest =
  { kind: "clear"; points: CssPoint[] } | { kind: "covered"; by: Cover } | { kind: "moving" } | { kind: "gone" };

/** Scroll positions to try, as fractions from the scroller's top or left. The later ones avoid sticky bars. */
const ALIGNMENTS = [0.5, 0.85, 0.15, 1, 0];

const NEW_FRAME = 2000;

interface Quarry {
  target: Element;
  face: Element;
  /** The box to scroll into view. */
  box(sight: Sight): Box;
  /** The points that reach it as the page is scrolled now. */
  points(prober: Prober): CssPoint[];
}

export async function hitTestAt(page: Page, motion: Motion, id: string): Promise<FrameHitTest> {
  const target = page.registry.element(id);
  const face = target && faceOf(new Sight(page), target);
  if (!target || !face) return { kind: "gone" };
  // A child frame returns spare points, because its parent may find the first one covered.
  const isChild = page.window.parent !== page.window;
  const wanted = isChild ? 5 : 1;
  // The browser routes input to a frame only once that has drawn.
  if (isChild && page.window.performance.now() < NEW_FRAME) await motion.pause();
  return pursue(page, motion, {
    target,
    face,
    box: (sight) => enclose(sight.boxes(face)),
    points(prober) {
      const { sight } = prober;
      const inView = sight.boxesInView(face);
      const whole = enclose(sight.boxes(face));
      // Do not click a sliver at the edge when scrolling would show the whole element.
      const sliver = areaOf(enclose(inView)) < Math.min(areaOf(whole) / 2, 2000);
      const points = [];
      for (const point of prober.clearPoints(target, sliver ? [] : inView)) if (points.push(point) >= wanted) break;
      return points;
    },
  });
}

/** Converts a child frame's points to this frame's, and keeps those that hit its frame element. */
export async function hitTestThrough(page: Page, motion: Motion, id: string, inner: CssPoint[]): Promise<FrameHitTest> {
  const frame = page.registry.element(id);
  if (!frame || !new Sight(page).shows(frame)) return { kind: "gone" };
  const placed = (sight: Sight): CssPoint[] => {
    const { origin, scale } = portalOf(sight, frame);
    return inner.map(({ x, y }) => ({ x: origin.x + x * scale, y: origin.y + y * scale }));
  };
  return pursue(page, motion, {
    target: frame,
    face: frame,
    box: (sight) =>
      enclose(placed(sight).map(({ x, y }) => ({ left: x - 4, top: y - 4, right: x + 4, bottom: y + 4 }))),
    points: ({ sight }) =>
      placed(sight).filter((point) => holds(sight.viewport, point) && elementAt(page, point.x, point.y) === frame),
  });
}

async function pursue(page: Page, motion: Motion, quarry: Quarry): Promise<FrameHitTest> {
  if (await motion.isMoving(quarry.face)) return { kind: "moving" };
  const look = (): Prober => new Prober(new Sight(page));
  let prober = look();
  if (!prober.sight.shows(quarry.face)) return { kind: "gone" };
  let points = quarry.points(prober);
  if (points.length > 0) return { kind: "clear", points };

  const veiled = prober.inertRoot(quarry.target) ?? prober.veilOver(quarry.face);
  const reach = veiled ? prober.reach(quarry.target, quarry.face, false) : null;
  if (reach?.kind === "covered") return reach;

  const scrollers = scrollersOf(prober.sight, quarry.face);
  const before = scrollers.map((at) => ({ left: unshadowed(at).scrollLeft, top: unshadowed(at).scrollTop }));
  let by: Cover | undefined;
  for (const alignment of ALIGNMENTS) {
    for (const scroller of scrollers) align(page, scroller, quarry, alignment);
    // Wait a frame for the page to react to the scroll: a bar may stick, or a list recycle its rows.
    if (quarry.points(look()).length > 0) await motion.pause();
    prober = look();
    if (!quarry.target.isConnected || !prober.sight.shows(quarry.face)) return { kind: "gone" };
    points = quarry.points(prober);
    if (points.length > 0) return { kind: "clear", points };
    by ??= prober.coverAt(
      quarry.target,
      centreOf(prober.sight.boxesInView(quarry.face)[0] ?? quarry.box(prober.sight)),
    );
  }
  for (const [index, at] of scrollers.entries()) unshadowed(at).scrollTo({ ...before[index], behavior: "instant" });
  return by ? { kind: "covered", by } : { kind: "gone" };
}

/**
 * Innermost first. `scrollIntoView` is avoided: it also scrolls parent frames, and boxes that a person cannot scroll.
 */
function scrollersOf(sight: Sight, element: Element): Element[] {
  const scrollers = [];
  let last = element;
  for (let at = sight.container(element); at; at = sight.container(at)) {
    const { across, down } = sight.scrolls(at);
    if (across || down) scrollers.push(at);
    last = at;
  }
  const { scrollingElement } = sight.page.document;
  return scrollingElement && sight.style(last).position !== "fixed" ? [...scrollers, scrollingElement] : scrollers;
}

function align(page: Page, scroller: Element, quarry: Quarry, alignment: number): void {
  const sight = new Sight(page);
  const isPage = scroller === page.document.scrollingElement;
  const { clientWidth, clientHeight } = unshadowed(scroller);
  const port = isPage ? { left: 0, top: 0, right: clientWidth, bottom: clientHeight } : sight.port(scroller);
  const scale = isPage ? { x: 1, y: 1 } : sight.scale(scroller);
  const box = quarry.box(sight);
  const { across, down } = isPage ? { across: true, down: true } : sight.scrolls(scroller);
  const inside = box.left >= port.left && box.right <= port.right;
  const left = box.left - port.left - (widthOf(port) - widthOf(box)) * alignment;
  const top = box.top - port.top - (heightOf(port) - heightOf(box)) * alignment;
  unshadowed(scroller).scrollBy({
    left: across && !(inside && alignment === 0.5) ? left / scale.x : 0,
    top: down ? top / scale.y : 0,
    behavior: "instant",
  });
}
