// Date pickers, sliders, suggestions and other widgets that scripts draw.

import type { Listed } from "../../../extension/generated/types.ts";
import { each, must, type Page, quote, type Solvers, type Target } from "../page.ts";
import { NAMED_COLOURS } from "./colours.ts";
import { answer } from "./forms.ts";

export async function pickDate(page: Page, field: Target): Promise<void> {
  const [month = 0, day, year = 0] = page.asked(/(\d+)\/(\d+)\/(\d+)/).map(Number);
  const { appeared } = await page.click(field);
  const shown = new Date(`1 ${must(/[A-Z][a-z]+\s\d{4}/.exec(appeared.join("\n")), "month")}`.replace(/\s/g, " "));
  const months = (year - shown.getFullYear()) * 12 + month - 1 - shown.getMonth();
  for (let left = Math.abs(months); left > 0; left--) await page.click(months < 0 ? '"Prev"' : '"Next"');
  await page.click(`link "${day}"`);
}

export async function pickSuggestion(page: Page, field: Target, typed: string, fits: (name: string) => boolean) {
  const { elements } = await page.type(typed, field);
  // The list comes before its items, and is named by all their words.
  const offered = elements.findLast(({ role, name }) => role !== "textbox" && fits(name));
  await page.click(must(offered, `suggestion for ${typed}`));
}

/** These sliders have no role and tell no range: it is found from the numbers that they show at their ends. */
async function slide(page: Page, track: Listed, wanted: number, line = 0): Promise<void> {
  const after = async (step: string): Promise<number> => {
    await page.attempt(step);
    return Number((await page.look()).lines.filter((text) => /^-?\d+$/.test(text))[line]);
  };
  const middle = await after(`click [${track.hint}]`);
  if (middle === wanted) return;
  const end = await after(wanted > middle ? "press End" : "press Home");
  const { x, y, width, height } = track.rect;
  const share = 0.5 + (0.5 * (wanted - middle)) / Math.abs(end - middle);
  const [across, down] = width > height ? [share, 0.5] : [0.5, 1 - share];
  // The handle is dragged, since a click beside it would only take hold of it.
  const handle = width > height ? [end > middle ? 1 : 0, 0.5] : [0.5, end > middle ? 0 : 1];
  const point = ([a = 0, d = 0]: number[]): string => `at ${Math.round(x + width * a)},${Math.round(y + height * d)}`;
  const near = end === wanted ? end : await after(`drag ${point(handle)} to ${point([across, down])}`);
  for (let left = Math.abs(wanted - near); left > 0; left--)
    await page.act(`press ${wanted > near ? "Right" : "Left"}`);
}

const STYLES: Record<string, string> = { bold: "bold", italics: "italic", underlined: "underline" };
/** The first row of the editor's palette. */
const PALETTE = ["black", "red", "orange", "yellow", "green", "blue", "purple"];

export const WIDGETS: Solvers = {
  ...each("choose-date choose-date-easy choose-date-medium choose-date-nodelay", async (page) => {
    await pickDate(page, '"Date"');
    await page.submit();
  }),
  ...each("use-autocomplete use-autocomplete-nodelay", async (page) => {
    const [start = "", end = ""] = page.quoted;
    await pickSuggestion(page, '"Tags"', start, (name) => name.startsWith(start) && name.endsWith(end));
    await page.submit();
  }),
  async "use-slider"(page) {
    await slide(page, page.one("button"), Number(page.asked(/Select (\S+)/)[0]));
    await page.submit();
  },
  async "use-slider-2"(page) {
    const tracks = page.all("button");
    for (const [index, wanted] of page.asked(/(\d+),(\d+),(\d+)/).entries()) {
      await slide(page, must(tracks[index], "slider"), Number(wanted), index);
    }
    await page.submit();
  },
  async "form-sequence"(page) {
    const [wanted, box] = page.asked(/Select (\S+) .* the (\w+) checkbox/);
    await slide(page, page.one("button"), Number(wanted));
    await page.act(`check ${box} checkbox`);
    await page.submit();
  },
  async "form-sequence-3"(page) {
    await page.click('"▾"');
    await page.click(quote(page.asked(/Choose (.*) from/)[0]));
    await page.click(quote(page.quoted[0]));
  },
  async "use-spinner"(page) {
    const wanted = Number(page.asked(/Select (\S+)/)[0]);
    const arrows = page.seen.elements.filter(({ name }) => name.startsWith("triangle"));
    for (let left = Math.abs(wanted); left > 0; left--) await page.click(must(arrows[wanted > 0 ? 0 : 1], "arrow"));
    await page.submit();
  },
  "use-colorwheel": answer((page) => NAMED_COLOURS[page.asked(/Select (\w+)/)[0] ?? ""]),
  async "text-editor"(page) {
    const [word, style = ""] = page.asked(/(?:the text (?!editor)(\S+)|everything) the (?:style|color) (\w+)/);
    const text = must((await page.act("read textbox as text")).value, "text");
    await page.click("textbox");
    if (word) {
      await page.act("press Control+Home");
      for (let left = ` ${text} `.indexOf(` ${word} `); left > 0; left--) await page.act("press Right");
      for (const _ of word) await page.act("press Shift+Right");
    } else await page.act("press Control+A");
    if (style in STYLES) await page.click(quote(STYLES[style]));
    else {
      const swatches = (await page.click(page.one("button"))).elements.filter(({ rect }) => rect.width < 20);
      await page.click(must(swatches[PALETTE.indexOf(style)], "swatch"));
    }
    await page.submit();
  },
};
