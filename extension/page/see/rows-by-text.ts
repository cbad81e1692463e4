// Finds the rows and list items that have a text in them, since any of their texts names them.

import { isTag, matches } from "../tree.ts";
import { type ContentIndex, normalise } from "./content-index.ts";
import { WHOLE_TEXT_LIMIT } from "./describe.ts";
import type { Layout } from "./layout.ts";
import { fieldOf } from "./role.ts";
import { Surroundings } from "./surroundings.ts";
import { oneLine, textOf } from "./text.ts";

const ROWS: Record<string, string> = {
  row: 'tr, [role="row"]',
  listitem: 'li, [role="listitem"]',
  article: 'article, [role="article"]',
};

/** Each row with those of its texts that hold the name. The core decides what is a whole word. */
export function rowsByText(layout: Layout, contents: ContentIndex, role: string, name: string): Map<Element, string[]> {
  const selector = ROWS[role];
  if (!selector) return new Map();
  const needle = normalise(name);
  const holders = contents.occurrences(name).flatMap(({ nodes: [node] }) => (node && layout.parent(node)) ?? []);
  const fields = contents
    .select("input, textarea")
    .filter((field) => normalise(shownValue(layout, field)).includes(needle));
  const places = [...holders, ...fields].filter((place) => layout.shows(place));
  let rows = places.flatMap((place) => layout.ancestry(place).find((at) => matches(at, selector)) ?? []);
  // People call any repeated line or card a row.
  if (rows.length === 0 && role === "row") {
    const surroundings = new Surroundings(layout);
    const isStacked = (row: Element): boolean => !layout.style(row).display.startsWith("inline");
    rows = places.flatMap((place) => surroundings.of(place).rows.find(isStacked) ?? []);
  }
  const textsOf = (row: Element): string[] => {
    const text = textOf(layout, row, WHOLE_TEXT_LIMIT);
    const values = fields.filter((field) => layout.isWithin(field, row)).map((field) => shownValue(layout, field));
    return [...text.split(/[\n\t]/), text, ...values].map(oneLine).filter((line) => normalise(line).includes(needle));
  };
  return new Map([...new Set(rows)].map((row) => [row, textsOf(row)]));
}

function shownValue(layout: Layout, field: Element): string {
  const isField = isTag(field, "input") || isTag(field, "textarea");
  return isField && field.value && /^(?:text|picker)$/.test(fieldOf(layout, field) ?? "") ? field.value : "";
}
