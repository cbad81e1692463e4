import type { Cover, CssPoint, CssRect, CssSize, ElementQuery, ScrollPosition } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { elementAt } from "../tree.ts";
import { type FrameHitTest, hitTestAt, hitTestThrough } from "./aim.ts";
import { areaOf, type Box, centreOf, overhang, UNSCROLLED } from "./box.ts";
import { type Findings, isFrame, noFindings, type Portal, portalOf } from "./findings.ts";
import { Prober } from "./hit.ts";
import { Kinship } from "./kinship.ts";
import { findMasks } from "./masks.ts";
import { Motion } from "./motion.ts";
import { queryFrame } from "./survey.ts";
import { Sight } from "./visibility.ts";

export interface FrameQueryResult extends Findings {
  url: string;
  title: string;
  viewport: CssSize;
  scroll: ScrollPosition;
}

export type SeeCalls = {
  /** `window` is the part of the frame that is visible through its parents. */
  query(scope: ElementQuery, window: Box | null): FrameQueryResult;
  hitTestAt(element: string): Promise<FrameHitTest>;
  hitTestThrough(portal: string, points: CssPoint[]): Promise<FrameHitTest>;
  masks(hide: string[], hasty: boolean): { viewport: CssSize; masks: CssRect[]; portals: Portal[] };
  /** Describes a frame element, given its id or a point on it. */
  portal(which: string | CssPoint): Portal | null;
  /** What covers a frame element at each of these points. */
  coversOver(portal: string, points: CssPoint[]): (Cover | null)[];
  introduce(token: string): number;
  recognise(frame: number, index: number, token: string): Promise<string | null>;
};

export function seeing(page: Page, signal: AbortSignal): SeeCalls {
  const motion = new Motion(page, signal);
  const kinship = new Kinship(page, signal);
  const { document, window, registry } = page;
  const viewport = (): CssSize => ({ width: window.innerWidth, height: window.innerHeight });
  return {
    query(scope, part) {
      const sight = new Sight(page, part ?? undefined);
      // A document has no element for a moment as it begins to parse.
      const begun = !!document.documentElement;
      const findings = begun ? queryFrame(sight, scope) : noFindings();
      const scroll = begun && scope.kind === "viewport" ? scrollOf(sight) : UNSCROLLED;
      return { ...findings, url: document.URL, title: document.title, viewport: viewport(), scroll };
    },
    hitTestAt: (element) => hitTestAt(page, motion, element),
    hitTestThrough: (portal, points) => hitTestThrough(page, motion, portal, points),
    masks: (hide, hasty) => ({
      viewport: viewport(),
      ...(document.documentElement ? findMasks(new Sight(page), hide, hasty) : { masks: [], portals: [] }),
    }),
    portal(which) {
      const frame = typeof which === "string" ? registry.element(which) : elementAt(page, which.x, which.y);
      const sight = new Sight(page);
      return frame && isFrame(frame) && sight.shows(frame) ? portalOf(sight, frame) : null;
    },
    coversOver(portal, points) {
      const frame = registry.element(portal);
      const prober = new Prober(new Sight(page));
      return points.map((point) => (frame ? prober.coverOver(frame, point) : null));
    },
    introduce: (token) => kinship.introduce(token),
    recognise: (frame, index, token) => kinship.recognise(frame, index, token),
  };
}

/** The page's scroll position or, if the page does not scroll, that of its main pane. */
function scrollOf(sight: Sight): ScrollPosition {
  const { page, viewport } = sight;
  const own = overhang(viewport, sight.region(page.document.documentElement).reach);
  if (own.above + own.below > 0) return own;
  const { x, y } = centreOf(viewport);
  const isMain = (at: Element): boolean => sight.scrolls(at).down && areaOf(sight.box(at)) > 0.4 * areaOf(viewport);
  const pane = sight.ancestry(elementAt(page, x, y)).find(isMain);
  return pane ? overhang(sight.port(pane), sight.inside(pane).reach) : own;
}
