// Rectangle arithmetic, free of the DOM.

import type { CssPoint, CssRect, ScrollPosition } from "../../generated/types.ts";

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export const NOWHERE: Box = { left: 0, top: 0, right: 0, bottom: 0 };

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const areaOf = (box: Box): number => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));

/** Large enough to see. Text for screen readers is kept in boxes of one pixel. */
export function isSizeable(box: Box): boolean {
  return widthOf(box) > 1.5 && heightOf(box) > 1.5;
}

export function intersect(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function overlaps(a: Box, b: Box): boolean {
  return isSizeable(intersect(a, b));
}

export function enclose(boxes: readonly Box[]): Box {
  if (boxes.length === 0) return NOWHERE;
  return boxes.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));
}

export function centreOf(box: Box): CssPoint {
  return { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

export function holds(box: Box, { x, y }: CssPoint): boolean {
  return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

/** Where to try a hit test: the centre, the inset corners, then between them. */
export function probesOf(box: Box): CssPoint[] {
  const { x, y } = centreOf(box);
  const dx = widthOf(box) / 2 - Math.min(6, widthOf(box) / 4);
  const dy = heightOf(box) / 2 - Math.min(6, heightOf(box) / 4);
  const at = (across: number, down: number): CssPoint => ({ x: x + across * dx, y: y + down * dy });
  return [at(0, 0), at(-1, -1), at(1, -1), at(-1, 1), at(1, 1), at(-1, 0), at(1, 0), at(0, -1), at(0, 1)];
}

export function toRect(box: Box): CssRect {
  return { x: box.left, y: box.top, width: widthOf(box), height: heightOf(box) };
}

export function toBox({ x, y, width, height }: CssRect): Box {
  return { left: x, top: y, right: x + width, bottom: y + height };
}

export const UNSCROLLED: ScrollPosition = { above: 0, below: 0, left: 0, right: 0 };

/** How far content reaches past each edge of a view. */
export function overhang(view: Box, content: Box): ScrollPosition {
  return {
    above: Math.max(0, Math.round(view.top - content.top)),
    below: Math.max(0, Math.round(content.bottom - view.bottom)),
    left: Math.max(0, Math.round(view.left - content.left)),
    right: Math.max(0, Math.round(content.right - view.right)),
  };
}
