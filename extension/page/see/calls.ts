// The query and hit-test calls that the host can make in one frame.

import type { Cover, CssPoint, CssRect, CssSize, ElementQuery, ScrollPosition } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { elementAt } from "../tree.ts";
import { areaOf, type Box, centreOf, overhang, UNSCROLLED } from "./box.ts";
import { FrameOwners } from "./frame-owners.ts";
import { emptyResult, type FrameBox, type FrameResult, frameBoxOf, isFrame } from "./frame-result.ts";
import { HitTester } from "./hit-tester.ts";
import { Layout } from "./layout.ts";
import { findMasks } from "./masks.ts";
import { MovementDetector } from "./movement.ts";
import { queryFrame } from "./query.ts";
import { type FrameHitTest, hitTestAt, hitTestThrough } from "./scroll-into-view.ts";

export interface FrameQueryResult extends FrameResult {
  url: string;
  title: string;
  viewport: CssSize;
  scroll: ScrollPosition;
}

export type QueryCalls = {
  /** `window` is the part of the frame that is visible through its parents. */
  query(elementQuery: ElementQuery, window: Box | null): FrameQueryResult;
  hitTestAt(element: string): Promise<FrameHitTest>;
  hitTestThrough(frameBox: string, points: CssPoint[]): Promise<FrameHitTest>;
  masks(hide: string[], allowCached: boolean): { viewport: CssSize; masks: CssRect[]; frameBoxes: FrameBox[] };
  /** Describes a frame element, given its id or a point on it. */
  frameBox(which: string | CssPoint): FrameBox | null;
  /** What covers a frame element at each of these points. */
  coversOver(frameBox: string, points: CssPoint[]): (Cover | null)[];
  identifySelf(token: string): number;
  findOwner(frame: number, index: number, token: string): Promise<string | null>;
};

export function queryCalls(page: Page, signal: AbortSignal): QueryCalls {
  const movement = new MovementDetector(page, signal);
  const frameOwners = new FrameOwners(page, signal);
  const { document, window, registry } = page;
  const viewport = (): CssSize => ({ width: window.innerWidth, height: window.innerHeight });
  return {
    query(elementQuery, part) {
      const layout = new Layout(page, part ?? undefined);
      // A document has no element for a moment as it begins to parse.
      const begun = !!document.documentElement;
      const result = begun ? queryFrame(layout, elementQuery) : emptyResult();
      const scroll = begun && elementQuery.kind === "viewport" ? scrollOf(layout) : UNSCROLLED;
      return { ...result, url: document.URL, title: document.title, viewport: viewport(), scroll };
    },
    hitTestAt: (element) => hitTestAt(page, movement, element),
    hitTestThrough: (frameBox, points) => hitTestThrough(page, movement, frameBox, points),
    masks: (hide, allowCached) => ({
      viewport: viewport(),
      ...(document.documentElement ? findMasks(new Layout(page), hide, allowCached) : { masks: [], frameBoxes: [] }),
    }),
    frameBox(which) {
      const frame = typeof which === "string" ? registry.element(which) : elementAt(page, which.x, which.y);
      const layout = new Layout(page);
      return frame && isFrame(frame) && layout.shows(frame) ? frameBoxOf(layout, frame) : null;
    },
    coversOver(frameBox, points) {
      const frame = registry.element(frameBox);
      const hitTester = new HitTester(new Layout(page));
      return points.map((point) => (frame ? hitTester.coverOver(frame, point) : null));
    },
    identifySelf: (token) => frameOwners.identifySelf(token),
    findOwner: (frame, index, token) => frameOwners.findOwner(frame, index, token),
  };
}

/** The page's scroll position or, if the page does not scroll, that of its main pane. */
function scrollOf(layout: Layout): ScrollPosition {
  const { page, viewport } = layout;
  const own = overhang(viewport, layout.region(page.document.documentElement).reachable);
  if (own.above + own.below > 0) return own;
  const { x, y } = centreOf(viewport);
  const isMain = (at: Element): boolean => layout.scrolls(at).down && areaOf(layout.box(at)) > 0.4 * areaOf(viewport);
  const pane = layout.ancestry(elementAt(page, x, y)).find(isMain);
  return pane ? overhang(layout.clientBox(pane), layout.inside(pane).reachable) : own;
}
