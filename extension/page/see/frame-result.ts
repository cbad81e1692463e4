// One frame's result for a query, in its own viewport's pixels. tab/query.ts merges the results of all frames.

import type {
  Cover,
  CssPoint,
  CssRect,
  Element as Described,
  DrawnRows,
  Popup,
  Reach,
  Scroller,
} from "../../generated/types.ts";
import { attribute, isTag, tagOf } from "../tree.ts";
import { type Box, enclose, widthOf } from "./box.ts";
import type { Layout } from "./layout.ts";
import { Surroundings } from "./surroundings.ts";

/** A frame element, and where its child frame appears. */
export interface FrameBox {
  id: string;
  url: string;
  /** Where the child's viewport begins, and how much it is enlarged. */
  origin: CssPoint;
  scale: number;
  /** The part that is in view. */
  view: Box;
  ancestors: string[];
  rows: string[];
}

export interface FrameResult {
  /** In reading order. */
  items: ({ element: Described } | { frameBox: FrameBox; reach: Reach; isLabelled?: boolean })[];
  anchors: Described[];
  covers: Cover[];
  /** Has a `frameMark` where each child frame's text goes. */
  text: string;
  textRects: CssRect[];
  truncated: boolean;
  problem: string | null;
  rows: DrawnRows | null;
  scrollers: Scroller[];
  popup: Popup | null;
  attributes: [string, string][];
}

/** An index between two Unicode noncharacters, which cannot occur in the page's text. */
export const FRAME_MARK = /\ufdd0(\d+)\ufdd0/g;

/** Stands for the text of the frame with this index among a result's frames. */
export function frameMark(index: number): string {
  return `\ufdd0${index}\ufdd0`;
}

export function emptyResult(): FrameResult {
  return {
    items: [],
    anchors: [],
    covers: [],
    text: "",
    textRects: [],
    truncated: false,
    problem: null,
    rows: null,
    scrollers: [],
    popup: null,
    attributes: [],
  };
}

export function isFrame(element: Element): element is HTMLIFrameElement {
  return /^i?frame$/.test(tagOf(element)) || (isTag(element, "object") && !!element.contentWindow);
}

export function frameBoxOf(layout: Layout, frame: Element): FrameBox {
  const { registry } = layout.page;
  const clientBox = layout.clientBox(frame);
  const { paddingLeft, paddingTop } = layout.style(frame);
  const scale = widthOf(clientBox) > 0 ? layout.scale(frame).x : 1;
  const inset = (padding: string): number => (Number.parseFloat(padding) || 0) * scale;
  const ancestors = layout.ancestry(frame).reverse();
  return {
    id: registry.id(frame),
    url: attribute(frame, "src").slice(0, 200) || "about:blank",
    origin: { x: clientBox.left + inset(paddingLeft), y: clientBox.top + inset(paddingTop) },
    scale,
    view: plain(enclose(layout.boxesInView(frame))),
    ancestors: ancestors.map((at) => registry.id(at)),
    rows: new Surroundings(layout).of(frame).rows.map((at) => registry.id(at)),
  };
}

/** A `DOMRect` does not survive every browser's messaging. */
function plain({ left, top, right, bottom }: Box): Box {
  return { left, top, right, bottom };
}
