// Dragging: boxes, lists, a pen and a selection.

import type { CssPoint, Listed } from "../../../extension/generated/types.ts";
import { each, must, type Page, type Solvers, within } from "../page.ts";
import { middleOf } from "../picture.ts";

const WAYS: Record<string, [number, number]> = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

function moveItem(page: Page, place: (from: number, count: number) => number): Promise<unknown> {
  const items = page.all("listitem");
  const item = page.one("listitem", page.asked(/Drag (\S+)/)[0]);
  return page.drag(item, must(items[place(items.indexOf(item), items.length)], "such place"));
}

export const DRAGS: Solvers = {
  async "drag-box"(page) {
    await page.drag('"s"', '"L"');
    await page.submit();
  },
  ...each("drag-circle drag-single-shape", async (page) => {
    const [across, down] = must(WAYS[page.asked(/(\w+) then/)[0] ?? ""], "way");
    const shape = page.one("button");
    await page.drag(shape, within(shape.rect, 0.5 + across, 0.5 + down));
    await page.submit();
  }),
  "drag-items": (page) =>
    moveItem(page, (from, count) => {
      const [place = ""] = page.asked(/ (top|bottom|up|down|\d)/);
      return { top: 0, bottom: count - 1, up: from - 1, down: from + 1 }[place] ?? Number(place) - 1;
    }),
  "drag-items-grid": (page) =>
    moveItem(page, (from) => {
      const [across, down] = WAYS[/(\w+) by one/.exec(page.request)?.[1] ?? ""] ?? [];
      if (across !== undefined && down !== undefined) return from + across + 3 * down;
      const side = (first: string, last: string): number =>
        page.request.includes(` ${first}`) ? 0 : page.request.includes(` ${last}`) ? 2 : 1;
      return 3 * side("top", "bottom") + side("left", "right");
    }),
  async "drag-sort-numbers"(page) {
    const sorted = page.all("listitem").toSorted((a, b) => Number(a.name) - Number(b.name));
    for (const [place, item] of sorted.entries()) {
      const there = page.all("listitem")[place] as Listed;
      if (there.name === item.name) continue;
      await page.drag(item, there);
      await page.look();
    }
    await page.submit();
  },
  async "resize-textarea"(page) {
    const corner = within(page.one("textbox").rect, 1, 1);
    const [x, y, change] = [corner.x - 6, corner.y - 6, page.request.includes("larger") ? 15 : -15];
    await page.drag({ x, y }, page.request.includes("width") ? { x: x + change, y } : { x, y: y + change });
    await page.submit();
  },
  async "draw-line"(page) {
    const purple = (await page.picture()).where(page.one("button").rect, ([r, g, b]) => r - g > 50 && b - g > 50);
    const { x, y } = middleOf(purple);
    const [across, down] = page.request.includes("vertical") ? [0, 25] : [25, 0];
    await page.drag({ x: x - across, y: y - down }, { x: x + across, y: y + down });
    await page.submit();
  },
  ...each("highlight-text highlight-text-2", async (page) => {
    // Plain text is not listed, so its lines are found on the screenshot: bands of dark rows, apart from the button.
    const [picture, button] = [await page.picture(), page.one("button").rect];
    const ink = picture.where({ x: 0, y: 52, width: 158, height: 156 }, (colour) => Math.max(...colour) < 170);
    const isBelow = button.y < 60;
    const yellow = picture.where(
      { x: 0, y: 52, width: 158, height: 156 },
      ([r, g, b]) => r > 220 && g > 190 && b < 140,
    );
    const isHint = (at: CssPoint): boolean =>
      yellow.some(({ x, y }) => Math.abs(x - at.x) < 5 && Math.abs(y - at.y) < 4);
    const rows = ink
      .filter((at) => !isHint(at))
      .map(({ y }) => y)
      .filter((y) => (isBelow ? y > button.y + button.height + 1 : y < button.y - 1));
    const starts = rows.filter((y, index) => y - (rows[index - 1] ?? 0) > 9);
    const place = Number(/\d/.exec(page.request) ?? 1) - 1;
    const paragraph = rows.filter((y) => y >= must(starts[place], "paragraph") && y < (starts[place + 1] ?? Infinity));
    // Selecting text is no effect, since a drag that moves nothing does that too.
    await page.attempt(`drag at 2,${Math.min(...paragraph) + 3} to at 157,${Math.max(...paragraph) - 3}`);
    await page.submit();
  }),
};
