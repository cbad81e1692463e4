// The hinted screenshot, read in CSS pixels.

import { decode } from "jpeg-js";
import type { CssPoint, CssRect } from "../../extension/generated/types.ts";

export type Colour = [red: number, green: number, blue: number];

const VIEWPORT_WIDTH = 1280;

export class Picture {
  readonly #image;

  constructor(jpeg: Buffer) {
    this.#image = decode(jpeg);
  }

  at({ x, y }: CssPoint): Colour {
    const { width, data } = this.#image;
    const scale = width / VIEWPORT_WIDTH;
    const start = 4 * (Math.floor(y * scale) * width + Math.floor(x * scale));
    return [...data.subarray(start, start + 3)] as Colour;
  }

  /** The points of a box whose colour passes the test. */
  where({ x, y, width, height }: CssRect, test: (colour: Colour) => boolean): CssPoint[] {
    const [columns, rows] = [Math.floor(width), Math.floor(height)];
    const points = Array.from({ length: columns * rows }, (_, n) => ({
      x: x + (n % columns) + 0.5,
      y: y + Math.floor(n / columns) + 0.5,
    }));
    return points.filter((point) => test(this.at(point)));
  }
}

export function difference(a: Colour, b: Colour): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

export function middleOf(points: CssPoint[]): CssPoint {
  const mean = (axis: "x" | "y"): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean("x"), y: mean("y") };
}
