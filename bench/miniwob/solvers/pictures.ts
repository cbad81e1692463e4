// Colours and shapes, which only the screenshot shows.

import type { CssPoint, CssRect, Listed } from "../../../extension/generated/types.ts";
import { least, must, type Page, quote, type Solvers, within } from "../page.ts";
import { type Colour, difference, middleOf, type Picture } from "../picture.ts";
import { colourNamed } from "./colours.ts";
import { answer } from "./forms.ts";

const FIGURE_COLOURS = ["red", "green", "blue", "aqua", "black", "magenta", "yellow"];
/** The task's white area, below its request. */
const AREA: CssRect = { x: 2, y: 52, width: 156, height: 156 };

const isDark = (colour: Colour): boolean => Math.max(...colour) < 110;
const isInk = (colour: Colour): boolean => difference(colour, [255, 255, 255]) > 110;

/** The words that are true of a figure: its colour, size and kind, and its own letter, digit or shape. */
function wordsFor(picture: Picture, { name, rect }: Listed): string[] {
  const ink = picture.where(rect, isInk);
  const votes = ink.map((point) => least(FIGURE_COLOURS, (colour) => paleness(picture.at(point), colourNamed(colour))));
  const colour = least(FIGURE_COLOURS, (colour) => -votes.filter((vote) => vote === colour).length);
  const size = rect.height > 15 ? "large" : "small";
  if (name) return ["item", colour, size, name, /\d/.test(name) ? "digit" : "letter"];
  const filled = ink.length / picture.where(rect, () => true).length;
  return ["item", colour, size, "shape", filled > 0.91 ? "rectangle" : filled > 0.68 ? "circle" : "triangle"];
}

/** How far a pixel is from the colour, when thin strokes may have mixed that with white. */
function paleness(pixel: Colour, colour: Colour): number {
  const mixed = (share: number) => colour.map((part) => part * share + 255 * (1 - share)) as Colour;
  return Math.min(...[1, 0.8, 0.6, 0.4].map((share) => difference(pixel, mixed(share))));
}

function countPatches(points: CssPoint[]): number {
  const left = new Set(points);
  let count = 0;
  for (const first of left) {
    const patch = new Set([first]);
    for (const at of patch) {
      left.delete(at);
      for (const next of left) if (Math.abs(next.x - at.x) + Math.abs(next.y - at.y) <= 1) patch.add(next);
    }
    // Compression leaves specks at the edges.
    if (patch.size > 20) count++;
  }
  return count;
}

async function figures(page: Page, description: string | undefined, buttons: number) {
  const picture = await page.picture();
  const all = page.all("button").slice(0, page.all("button").length - buttons);
  const words = must(description, "description").split(" ");
  return { picture, all, fitting: all.filter((at) => words.every((word) => wordsFor(picture, at).includes(word))) };
}

export const PICTURES: Solvers = {
  async "click-color"(page) {
    const [picture, wanted] = [await page.picture(), colourNamed(page.asked(/the (\w+) colored/)[0])];
    const boxes = page.all("button").slice(-4);
    await page.click(least(boxes, ({ rect }) => difference(picture.at(within(rect)), wanted)));
  },
  async "click-shades"(page) {
    const [picture, channel] = [
      await page.picture(),
      ["red", "green", "blue"].indexOf(page.asked(/of (\w+)/)[0] ?? ""),
    ];
    for (const shade of page.all("button", "")) {
      const colour = picture.at(within(shade.rect));
      if (colour.indexOf(Math.max(...colour)) === channel) await page.click(shade);
    }
    await page.submit();
  },
  async "click-shape"(page) {
    const { fitting } = await figures(page, page.asked(/on a (.*)/)[0], 0);
    await page.click(must(fitting[0], "such figure"));
  },
  async "count-shape"(page) {
    const { fitting } = await figures(page, page.asked(/many (.*)s are/)[0], 5);
    await page.click(`last button "${fitting.length}"`);
  },
  async "identify-shape"(page) {
    const kind = wordsFor(await page.picture(), page.one("button")).at(-1);
    await page.click(`last button ${quote(kind === "digit" ? "Number" : kind)}`);
  },
  async "drag-shapes"(page) {
    const { picture, all, fitting } = await figures(page, page.asked(/all (\w+)s into/)[0], 1);
    const isFigure = ({ x, y }: CssPoint): boolean =>
      all.some(
        ({ rect }) => x > rect.x - 2 && x < rect.x + rect.width + 2 && y > rect.y - 2 && y < rect.y + rect.height + 2,
      );
    const frame = picture.where({ ...AREA, height: 130 }, isDark).filter((point) => !isFigure(point));
    for (const figure of fitting) await page.drag(figure, middleOf(frame));
    await page.submit();
  },
  async "drag-shapes-2"(page) {
    const { all, fitting } = await figures(page, page.asked(/all (\w+?)s?(?: shapes)? into/)[0], 1);
    for (const figure of all) await page.drag(figure, { x: fitting.includes(figure) ? 40 : 120, y: 82 });
    await page.submit();
  },
  async "count-sides"(page) {
    const outline = (await page.picture()).where({ x: 30, y: 58, width: 95, height: 85 }, isDark);
    const middle = middleOf(outline);
    // A regular polygon's distance from its middle rises and falls once for each side.
    const strength = (sides: number): number => {
      const waves = outline.map(({ x, y }) => {
        const [angle, radius] = [Math.atan2(y - middle.y, x - middle.x), Math.hypot(x - middle.x, y - middle.y)];
        return { x: radius ** 4 * Math.cos(sides * angle), y: radius ** 4 * Math.sin(sides * angle) };
      });
      return Math.hypot(...Object.values(middleOf(waves)));
    };
    await page.click(`button "${least([3, 4, 5, 6, 7], (sides) => -strength(sides))}"`);
  },
  "visual-addition": answer(async (page) => {
    const blue = (await page.picture()).where(AREA, (colour) => colour[2] > 190 && colour[2] - colour[0] > 50);
    return countPatches(blue);
  }),
};
