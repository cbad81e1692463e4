// Collects an observation's text: a line for each block or row, with a tab between cells. No check reads it.

import { attribute, isTag, matches, unshadowed } from "../tree.ts";
import { type Box, centreOf, widthOf } from "./box.ts";
import { DIALOG } from "./hit-tester.ts";
import type { Layout } from "./layout.ts";
import type { RowKind, Rows } from "./rows.ts";
import { Lines, wouldFuse } from "./text.ts";

const CELL = '[role="cell"], [role="gridcell"], [role="columnheader"], [role="rowheader"]';
const BOLD_MARK = "(bold) ";
const MAX_SPAN = 20;

interface Row {
  element: Element;
  kind: RowKind;
  cells: string[];
  /** The cell that the walk is in, and the box of the one before it. */
  cell?: Element | undefined;
  last?: Box;
  /** Cells of earlier rows that reach into this one. */
  spanning: Tall[];
}

interface Tall {
  box: Box;
  columns: number;
}

/** The page, or something that floats over it. */
interface Layer {
  element: Element;
  lines: Lines;
  lastText?: Text | undefined;
  row?: Row | undefined;
  /** The bold row whose first line is yet to be marked. */
  bold?: Element | undefined;
}

export class ViewText {
  length = 0;
  readonly #done: { layer: Element; text: string }[] = [];
  readonly #outer: Layer[] = [];
  /** Cells that span rows, by the section of the table that they are in. */
  readonly #tall = new Map<Element | null, Tall[]>();
  #layer: Layer;

  constructor(
    readonly layout: Layout,
    readonly rows: Rows,
  ) {
    this.#layer = { element: layout.page.document.documentElement, lines: new Lines(layout) };
  }

  add(text: string, node?: Text): void {
    const { lines, lastText } = this.#layer;
    if (node && lastText && wouldFuse(this.layout, lastText, node)) lines.add(" ");
    lines.add(text, node);
    this.#layer.lastText = node;
    if (node) this.length += text.replace(/\s+/g, " ").length;
  }

  addMarker(marker: string): void {
    this.#layer.lines.addMarker(marker);
  }

  /** An element that is not in view may still be an empty cell, or a row with no box. */
  open(element: Element, inView: boolean): void {
    const { layout } = this;
    if (this.#startsLayer(element)) {
      if (!this.#layer.row) this.#endLine(this.#take());
      this.#outer.push(this.#layer);
      this.#layer = { element, lines: new Lines(layout) };
    }
    const layer = this.#layer;
    if (layer.row) {
      if (!layer.row.cell && this.#isCell(layer.row, element)) this.#openCell(layer.row, element);
    } else if (inView) {
      const kind = this.rows.kindOf(element);
      const isBold = !layer.bold && !layout.style(element).display.startsWith("inline") && this.rows.isBold(element);
      if (kind || isBold) this.#endLine(this.#take());
      if (isBold) layer.bold = element;
      if (kind) layer.row = { element, kind, cells: [], spanning: this.#reaching(element) };
    }
    if (inView) layer.lines.open(element);
  }

  close(element: Element): void {
    const layer = this.#layer;
    const { row } = layer;
    layer.lines.close(element);
    if (row?.cell === element) this.#closeCell(row, element);
    if (row?.element === element) {
      this.#endRow(row);
      layer.row = undefined;
    }
    if (layer.bold === element) {
      this.#endLine(this.#take());
      layer.bold = undefined;
    }
    if (layer.element === element) {
      this.#endLine(this.#take());
      this.#layer = this.#outer.pop() ?? layer;
    }
  }

  /** The text of these dialogs comes first. */
  finish(dialogs: Element[]): string {
    const rank = (layer: Element): number => (dialogs.some((at) => this.layout.isWithin(layer, at)) ? 0 : 1);
    const ranked = this.#done.map(({ layer, text }) => ({ text, rank: rank(layer) }));
    return ranked
      .sort((a, b) => a.rank - b.rank)
      .map(({ text }) => text)
      .join("\n");
  }

  #startsLayer(element: Element): boolean {
    const { position } = this.layout.style(element);
    return position === "fixed" || (position === "absolute" && !this.#layer.row) || matches(element, DIALOG);
  }

  #isCell(row: Row, element: Element): boolean {
    const { layout } = this;
    if (row.kind === "lines") return false;
    if (matches(element, CELL) || layout.style(element).display === "table-cell") return true;
    if (layout.parent(element) !== row.element) return false;
    if (row.kind === "table") return !unshadowed(element).querySelector(CELL);
    return layout.style(element).position !== "absolute" && widthOf(layout.box(element)) > 2;
  }

  #openCell(row: Row, cell: Element): void {
    const { layout } = this;
    const box = layout.box(cell);
    if (row.kind === "grid" && row.last && box.top >= row.last.bottom - 1 && !isAfter(layout, cell, box, row.last))
      this.#endRow(row);
    this.#addLoose(row);
    for (const tall of row.spanning.filter((tall) => isAfter(layout, row.element, box, tall.box))) {
      row.cells.push(...Array<string>(tall.columns).fill(""));
      row.spanning.splice(row.spanning.indexOf(tall), 1);
    }
    [row.cell, row.last] = [cell, box];
  }

  #closeCell(row: Row, cell: Element): void {
    const span = Number(attribute(cell, "colspan") || attribute(cell, "aria-colspan"));
    const columns = Math.min(Math.max(Math.trunc(span) || 1, 1), MAX_SPAN);
    row.cells.push(this.#take().replace(/[\n\t]/g, " "), ...Array<string>(columns - 1).fill(""));
    row.cell = undefined;
    if ((isTag(cell, "td") || isTag(cell, "th")) && cell.rowSpan !== 1)
      this.#tall.set(this.layout.parent(row.element), [
        ...(this.#tall.get(this.layout.parent(row.element)) ?? []),
        { box: this.layout.box(cell), columns },
      ]);
  }

  #reaching(row: Element): Tall[] {
    const tall = this.#tall.get(this.layout.parent(row)) ?? [];
    return tall.filter(({ box }) => box.bottom > centreOf(this.layout.box(row)).y);
  }

  /** Text in a row that is in no cell makes a cell of each of its lines. */
  #addLoose(row: Row): void {
    row.cells.push(
      ...this.#take()
        .split(/[\n\t]/)
        .filter(Boolean),
    );
  }

  #endRow(row: Row): void {
    this.#addLoose(row);
    const cells = row.cells.splice(0);
    // An icon beside one text, as in a menu, makes no table.
    const texts = cells.filter(Boolean);
    this.#endLine((texts.length === 1 && row.kind === "columns" ? texts : cells).join("\t"));
  }

  #take(): string {
    const text = this.#layer.lines.toString();
    this.#layer.lines = new Lines(this.layout);
    this.#layer.lastText = undefined;
    return text;
  }

  #endLine(text: string): void {
    if (!text.trim()) return;
    this.#done.push({ layer: this.#layer.element, text: (this.#layer.bold ? BOLD_MARK : "") + text });
    this.#layer.bold = undefined;
  }
}

/** Whether a box is further along the line than another, in the element's direction of writing. */
function isAfter(layout: Layout, element: Element, box: Box, other: Box): boolean {
  const further = centreOf(box).x - centreOf(other).x;
  return layout.style(element).direction === "rtl" ? further < -1 : further > 1;
}
