// Runs queries and hit tests across frames, and merges the results in the top viewport's coordinates.

import type {
  ConsoleMessage,
  CssPoint,
  CssRect,
  CssSize,
  Element,
  ElementQuery,
  HitTest,
  PageText,
  QueryResult,
  Reach,
} from "../generated/types.ts";
import { type Box, centreOf, intersect, isSizeable, toBox, toRect } from "../page/see/box.ts";
import { FRAME_MARK, type FrameBox } from "../page/see/frame-result.ts";
import { FrameTree, toChildPoint, toParentRect } from "./frame-tree.ts";
import { type Frame, type Frames, frameOf } from "./frames.ts";

/** What a caption beside a frame stands for. */
const EDITOR_IN_FRAME: ElementQuery = { kind: "wanted", role: "textbox", name: null, near: null };

function unread(url: string | undefined): QueryResult {
  return {
    ...{ url: url ?? "", title: "", text: "", truncated: false, problem: null, rows: null, scrollers: [], popup: null },
    viewport: { width: 0, height: 0 },
    scroll: { above: 0, below: 0, left: 0, right: 0 },
    ...{
      elements: [],
      anchors: [],
      covers: [],
      textRects: [],
      attributes: [],
      unreadFrames: url === undefined ? [] : [url],
    },
  };
}

export async function query(frames: Frames, elementQuery: ElementQuery): Promise<QueryResult> {
  const frameTree = new FrameTree(frames);
  const start = "id" in elementQuery ? frameOf(frames, elementQuery.id) : frameTree.top;
  if (!start) return unread("id" in elementQuery ? undefined : "");
  const [own, way] = await Promise.all([queryFrom(frameTree, start, elementQuery, null), frameTree.pathToTop(start)]);
  let found = way ? own : unread(undefined);
  for (const { parent, frameBox } of way ?? [])
    found = await toParentResult(parent, frameBox, { kind: "in_view" }, found, elementQuery);
  return found;
}

/** Queries a frame and its visible descendants. Coordinates are that frame's. */
async function queryFrom(
  frameTree: FrameTree,
  frame: Frame,
  elementQuery: ElementQuery,
  window: Box | null,
): Promise<QueryResult> {
  const own = await frame.call("query", elementQuery, window);
  if (!own) return unread(frame.url);
  const { items, ...rest } = own;
  const parts = await Promise.all(
    items.map(async (item): Promise<Element | QueryResult> => {
      if ("element" in item) return item.element;
      const { frameBox, reach } = item;
      const child = await frameTree.childAt(frame, frameBox);
      if (!child) return unread(frameBox.url);
      const { left, top, right, bottom } = frameBox.view;
      const [from, to] = [toChildPoint(frameBox, { x: left, y: top }), toChildPoint(frameBox, { x: right, y: bottom })];
      const part = { left: from.x, top: from.y, right: to.x, bottom: to.y };
      const inner = forChild(elementQuery, frameBox);
      const name = item.isLabelled && inner.kind === "labelled" ? inner.name : null;
      const asked = name === null ? inner : EDITOR_IN_FRAME;
      const found = await queryFrom(frameTree, child, asked, elementQuery.kind === "viewport" ? part : null);
      for (const element of found.elements) element.name = name ?? element.name;
      return toParentResult(frame, frameBox, reach, found, elementQuery);
    }),
  );
  const children = parts.filter((part) => "elements" in part);
  const all: Omit<QueryResult, "elements" | "unreadFrames">[] = [rest, ...children];
  return {
    ...rest,
    elements: parts.flatMap((part) => ("elements" in part ? part.elements : [part])),
    anchors: all.flatMap((part) => part.anchors),
    covers: [...new Map(all.flatMap((part) => part.covers).map((cover) => [cover.id, cover])).values()],
    scrollers: all.flatMap((part) => part.scrollers),
    textRects: all.flatMap((part) => part.textRects),
    text: splice(own.text, children),
    unreadFrames: children.flatMap((child) => child.unreadFrames),
    truncated: all.some((part) => part.truncated),
  };
}

/** All of a frame that is inside a container is inside it too. */
function forChild(elementQuery: ElementQuery, frameBox: FrameBox): ElementQuery {
  if (elementQuery.kind === "inside") return elementQuery.query;
  return elementQuery.kind === "point"
    ? { ...elementQuery, at: toChildPoint(frameBox, elementQuery.at) }
    : elementQuery;
}

/** Converts a child's result to its parent's coordinates, with clipping and any covers over the frame element. */
async function toParentResult(
  parent: Frame,
  frameBox: FrameBox,
  over: Reach,
  found: QueryResult,
  elementQuery: ElementQuery,
): Promise<QueryResult> {
  const moved = [...found.elements, ...found.anchors].map((element): Element => {
    const rect = toParentRect(frameBox, element.rect);
    const shown = intersect(toBox(rect), frameBox.view);
    const inView = element.reach.kind === "in_view" && isSizeable(shown);
    const reach: Reach = element.reach.kind === "in_view" && !inView ? { kind: "out_of_view" } : element.reach;
    return {
      ...element,
      rect: inView ? toRect(shown) : rect,
      reach: over.kind === "covered" ? over : reach,
      ancestors: [...frameBox.ancestors, ...element.ancestors],
      rows: [...frameBox.rows, ...element.rows],
    };
  });
  const exposed = moved.filter((element) => element.reach.kind === "in_view");
  const points = exposed.map((element) => centreOf(toBox(element.rect)));
  const hits = (points.length > 0 && (await parent.call("coversOver", frameBox.id, points))) || [];
  const covers = [...found.covers];
  for (const [index, element] of exposed.entries()) {
    const by = hits[index];
    if (!by) continue;
    // `hitTest` finds out later whether scrolling clears a banner.
    element.reach =
      by.shape === "banner" && elementQuery.kind !== "viewport" ? { kind: "out_of_view" } : { kind: "covered", by };
    covers.push(by);
  }
  const textRects = found.textRects.map((rect) => toParentRect(frameBox, rect));
  const spot = found.popup?.blankSpot;
  const popup = found.popup && { ...found.popup, blankSpot: spot ? toParentRect(frameBox, spot) : null };
  return { ...found, elements: moved.splice(0, found.elements.length), anchors: moved, covers, textRects, popup };
}

function splice(text: string, children: { text: string }[]): string {
  const pieces = text
    .split(FRAME_MARK)
    .map((piece, index) => (index % 2 ? (children[Number(piece)]?.text ?? "") : piece));
  // A tab at either end stands for an empty cell.
  return pieces
    .filter((piece) => piece.trim())
    .map((piece) => piece.replace(/^[^\S\t]+|[^\S\t]+$/g, ""))
    .join("\n");
}

export async function text(frames: Frames): Promise<PageText> {
  const found = await query(frames, { kind: "passages", texts: [] });
  return { text: found.text, unreadFrames: found.unreadFrames, truncated: found.truncated };
}

export async function hitTest(frames: Frames, element: string): Promise<HitTest> {
  const frameTree = new FrameTree(frames);
  let frame = frameOf(frames, element);
  let tested = await frame?.call("hitTestAt", element);
  while (frame && frame.parent !== undefined && tested?.kind === "clear") {
    const owner = await frameTree.ownerOf(frame);
    frame = frameTree.parentOf(frame);
    tested = owner ? await frame?.call("hitTestThrough", owner, tested.points) : undefined;
  }
  if (tested?.kind !== "clear") return tested ?? { kind: "gone" };
  const [point] = tested.points;
  return point ? { kind: "clear", spot: { element, point } } : { kind: "gone" };
}

/** The areas where card fields and these texts show. Throws if the top frame does not reply. */
export async function masks(
  frames: Frames,
  hide: string[],
  allowCached = false,
): Promise<{ viewport: CssSize; masks: CssRect[] }> {
  const frameTree = new FrameTree(frames);
  const find = async (frame: Frame | undefined): Promise<{ viewport: CssSize; masks: CssRect[] } | undefined> => {
    const own = await frame?.call("masks", hide, allowCached);
    if (!frame || !own) return undefined;
    const inner = own.frameBoxes.map(async (frameBox) => {
      const found = await find(await frameTree.childAt(frame, frameBox));
      // A frame that does not reply is masked whole.
      const boxes = found?.masks.map((rect) => intersect(toBox(toParentRect(frameBox, rect)), frameBox.view)) ?? [
        frameBox.view,
      ];
      return boxes.filter(isSizeable).map(toRect);
    });
    return { viewport: own.viewport, masks: [...own.masks, ...(await Promise.all(inner)).flat()] };
  };
  const found = await find(frameTree.top);
  if (!found) throw new Error("the page did not say where its secrets and card fields show, so it was not captured");
  return found;
}

/** Converts a point in the top viewport to the element's frame or, with no element, to the frame under the point. */
export async function localPoint(
  frames: Frames,
  point: CssPoint,
  element: string | null,
): Promise<{ frame: Frame; point: CssPoint } | undefined> {
  const frameTree = new FrameTree(frames);
  if (element !== null) {
    const frame = frameOf(frames, element);
    const way = frame && (await frameTree.pathToTop(frame));
    return frame && way && { frame, point: way.reduceRight((at, { frameBox }) => toChildPoint(frameBox, at), point) };
  }
  let at = frameTree.top && { frame: frameTree.top, point };
  while (at) {
    const frameBox = frames.length > 1 ? await at.frame.call("frameBox", at.point) : null;
    if (!frameBox) break;
    const child = await frameTree.childAt(at.frame, frameBox);
    at = child && { frame: child, point: toChildPoint(frameBox, at.point) };
  }
  return at;
}

export async function consoleMessages(frames: Frames): Promise<ConsoleMessage[]> {
  const byFrame = await Promise.all(frames.map((frame) => frame.call("console")));
  return byFrame.flatMap((messages) => messages ?? []);
}
