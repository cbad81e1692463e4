// Reads a date or time picker's popup: the months that it shows, and its numbers.

import type { CalendarMonth } from "../../../generated/types.ts";
import { attribute, isTag, matches } from "../../tree.ts";
import type { Layout } from "../layout.ts";
import { commonAncestor, descendants, ownText } from "./walk.ts";

const SHORTEST_MONTH = 28;
const HEADING_LEVELS = 8;

/** The elements that show an hour, a minute, a time of day, or AM or PM. */
export function clockChoices(layout: Layout, popup: Element): Element[] {
  const isChoice = (text: string): boolean => /^(?:\d\d?(?:[:.]\d\d)?\s*)?(?:[ap]\.?m\.?)?$/i.test(text) && text !== "";
  return descendants(layout, popup).filter((at) => isChoice(ownText(layout, at)));
}

/** A month is a run of the numbers from 1 to at least 28, under a heading with a year. */
export function readMonths(layout: Layout, popup: Element): CalendarMonth[] {
  const runs = runsOfDays(layout, popup);
  return runs.flatMap((days) => {
    const grid = commonAncestor(layout, days);
    const line = layout.ancestry(grid ?? null).slice(0, HEADING_LEVELS);
    // Months that are kept ready beside the one that shows.
    if (line.some((at) => attribute(at, "aria-hidden") === "true")) return [];
    const headed = line.find((at) => /\d{4}/.test(headingOf(layout, at)));
    const middle = layout.ancestry(days[14] ?? null).slice(0, 3);
    const labels = middle.flatMap((at) => ["aria-label", "title", "data-date"].map((name) => attribute(at, name)));
    const month = {
      heading: headed ? headingOf(layout, headed) : "",
      labels: labels.filter(Boolean),
      days: days.map((day) => layout.page.registry.id(day)),
    };
    return [month];
  });
}

function runsOfDays(layout: Layout, popup: Element): Element[][] {
  const runs: Element[][] = [[]];
  let skipped = 0;
  for (const cell of descendants(layout, popup)) {
    const text = ownText(layout, cell);
    if (!/^\d\d?$/.test(text) || matches(cell, "[aria-live], th")) continue;
    const [number, run] = [Number(text), runs.at(-1) ?? []];
    // One other number may come between two days: that of the week.
    if (number === run.length + 1 && skipped < 2) run.push(cell);
    else if (number === 1) runs.push([cell]);
    else if (number === run.length && skipped === 0 && run.length < SHORTEST_MONTH) run[number - 1] = cell;
    else {
      skipped++;
      continue;
    }
    skipped = 0;
  }
  return runs.filter((run) => run.length >= SHORTEST_MONTH && run.length <= 31);
}

/** Its text apart from the days, with what its month and year fields hold. */
function headingOf(layout: Layout, element: Element): string {
  const pieces = descendants(layout, element).map((at) => {
    if (isTag(at, "select")) return at.selectedOptions[0]?.label ?? "";
    return isTag(at, "input") && layout.shows(at) ? at.value : ownText(layout, at).replace(/^\d\d?$/, "");
  });
  return pieces.filter(Boolean).join(" ").slice(0, 300);
}
