// Reads the headings and the rows of a table or an ARIA grid.

import type { Column } from "../../../generated/types.ts";
import { attribute, isTag, matches, unshadowed } from "../../tree.ts";
import type { Layout } from "../layout.ts";
import { fieldOf } from "../role.ts";
import { oneLine, textOf } from "../text.ts";
import { elementsIn, outerGrid, TABLE } from "./find.ts";

const ROW = 'tr, [role="row"]';
const CELL = 'td, th, [role="cell"], [role="gridcell"], [role="columnheader"], [role="rowheader"]';
const CELL_LIMIT = 20_000;
const MAX_SPAN = 1000;

export interface Reading {
  columns: Column[];
  rows: { element: Element; index: number | null; cells: string[] }[];
  hasUndrawnColumns: boolean;
}

/** One row, whose parts may be drawn in several panes. Cells are by their column, from 0. */
interface Line {
  element: Element;
  index: number | null;
  isHeading: boolean;
  isOneWideCell: boolean;
  cells: Map<number, string>;
  elements: Map<number, Element>;
}

/** A table whose heading stays in view may be drawn as two. Returns the one that has the rows. */
export function bodyOf(layout: Layout, table: Element): Element {
  const hasOnlyHeadings = isTag(table, "table") && table.tBodies.length === 0;
  return (hasOnlyHeadings && otherHalf(layout, table, (other) => other.tHead === null)) || table;
}

function otherHalf(
  layout: Layout,
  table: HTMLTableElement,
  fits: (other: HTMLTableElement) => boolean,
): Element | undefined {
  const around = layout
    .ancestry(table)
    .slice(1, 7)
    .find((at) => unshadowed(at).querySelectorAll("table")[1]);
  const tables = [...(around ? unshadowed(around).querySelectorAll("table") : [])];
  const others = tables.filter((other) => other !== table && layout.shows(other));
  return others.find((other) => fits(other) && Math.abs(layout.box(other).left - layout.box(table).left) < 20);
}

export function readTable(layout: Layout, table: Element): Reading {
  const lines = linesOf(layout, table).filter((line) => !matches(line.element, "tfoot > tr"));
  const headings = headingsOf(layout, table, lines);
  const body = lines.filter((line) => !line.isHeading && [...line.cells.values()].some(Boolean));
  // One cell across an otherwise empty table is its "No results".
  const data = body.length === 1 && body[0]?.isOneWideCell && headings.length > 0 ? [] : body;

  const places = [...new Set([...headings, ...data].flatMap((line) => [...line.cells.keys()]))].sort((a, b) => a - b);
  const isNumbered = lines.some((line) => line.index !== null);
  const counts = new Map<string, number>();
  const columns = places.map((place) => {
    const heading = headingParts(headings, place).join(" ");
    counts.set(heading, (counts.get(heading) ?? 0) + 1);
    return {
      key: heading ? `${heading} ${counts.get(heading)}` : `#${place}`,
      heading,
      index: isNumbered ? place : null,
    };
  });
  return {
    columns,
    rows: data.map(({ element, index, cells }) => ({ element, index, cells: places.map((at) => cells.get(at) ?? "") })),
    hasUndrawnColumns: data.length > 0 && Number(attribute(table, "aria-colcount")) > places.length,
  };
}

export interface Cell {
  element: Element;
  /** From the top line of the headings down. */
  headings: string[];
  text: string;
}

/** The cells of a row, under each column that they cover. */
export function readCells(layout: Layout, row: Element): Cell[] {
  const around = layout.ancestry(row).find((at) => matches(at, TABLE));
  if (!around) return [];
  const table = outerGrid(layout, around);
  const lines = linesOf(layout, table);
  const index = Number(attribute(row, "aria-rowindex")) || null;
  const line = lines.find((one) => one.element === row || (index !== null && one.index === index));
  const marked = headingsOf(layout, table, lines);
  // Some tables write their headings in ordinary cells.
  const headings = marked.length > 0 ? marked : lines.slice(0, 1);
  if (!line || headings.includes(line)) return [];
  return [...line.elements].map(([place, element]) => ({
    element,
    headings: headingParts(headings, place),
    text: cellText(layout, element),
  }));
}

function headingsOf(layout: Layout, table: Element, lines: Line[]): Line[] {
  const isHeadless = isTag(table, "table") && !lines[0]?.isHeading;
  const head = isHeadless && otherHalf(layout, table, (other) => other.tBodies.length === 0);
  return (head ? linesOf(layout, head) : lines).filter((line) => line.isHeading);
}

function headingParts(headings: Line[], place: number): string[] {
  const parts = headings.map((line) => oneLine((line.cells.get(place) ?? "").replace(/[▲▼△▽▴▾↑↓⇅↕]/g, "")));
  return [...new Set(parts)].filter(Boolean);
}

function linesOf(layout: Layout, table: Element): Line[] {
  const lines: Line[] = [];
  const numbered = new Map<number, Line>();
  /** For each column, a cell of an earlier row that covers more rows. */
  const tall = new Map<number, { element: Element; text: string; rows: number }>();
  for (const element of descendants(layout, table, ROW)) {
    const cells = descendants(layout, element, CELL);
    const index = Number(attribute(element, "aria-rowindex")) || null;
    const isHeading =
      matches(element, "thead > tr") ||
      cells.some((cell) => matches(cell, '[role="columnheader"]')) ||
      (cells.length > 0 && cells.every((cell) => isTag(cell, "th")) && lines.every((line) => line.isHeading));
    const isOneWideCell = cells.length === 1 && spanOf(cells[0] as Element, "col") > 1;
    const known = index === null ? undefined : numbered.get(index);
    const line = known ?? { element, index, isHeading, isOneWideCell, cells: new Map(), elements: new Map() };
    if (!known) lines.push(line);
    if (index !== null) numbered.set(index, line);
    for (const [place, cell] of tall) {
      if (cell.rows-- <= 0) continue;
      line.cells.set(place, cell.text);
      line.elements.set(place, cell.element);
    }
    let place = 0;
    for (const cell of cells) {
      while (line.cells.has(place)) place++;
      place = (Number(attribute(cell, "aria-colindex")) || place + 1) - 1;
      const text = cellText(layout, cell);
      for (let covered = 0; covered < spanOf(cell, "col"); covered++, place++) {
        line.cells.set(place, covered === 0 || isHeading ? text : "");
        line.elements.set(place, cell);
        tall.set(place, { element: cell, text: line.cells.get(place), rows: spanOf(cell, "row") - 1 });
      }
    }
  }
  return lines;
}

function spanOf(cell: Element, way: "col" | "row"): number {
  const span = Number(attribute(cell, `${way}span`) || attribute(cell, `aria-${way}span`));
  return Math.min(Math.max(Math.trunc(span) || 1, 1), MAX_SPAN);
}

/** The outermost descendants that match. A row inside a cell belongs to another table, and is never reached. */
function descendants(layout: Layout, root: Element, selector: string): Element[] {
  return elementsIn(layout, root).flatMap((child) => {
    if (matches(child, selector)) return [child];
    return selector === CELL && matches(child, TABLE) ? [] : descendants(layout, child, selector);
  });
}

/** A cell with no text may show a value in a field. */
function cellText(layout: Layout, cell: Element): string {
  const text = textOf(layout, cell, CELL_LIMIT).replaceAll("\t", " ");
  if (text || cell.childElementCount === 0) return text;
  const fields = [...unshadowed(cell).querySelectorAll<HTMLInputElement>("input, textarea")];
  const shown = fields.filter((field) => layout.shows(field) && /^(?:text|picker)$/.test(fieldOf(layout, field) ?? ""));
  return shown.map((field) => field.value).join(" ");
}
