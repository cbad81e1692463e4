// Finds the rows of tables and lists, which of them are bold, and the texts that name each.

import { isElement, isText, matches, tagOf, unshadowed } from "../tree.ts";
import { heightOf, widthOf } from "./box.ts";
import { type Layout, remember } from "./layout.ts";
import { FIELDS } from "./role.ts";
import { oneLine, readableChildren } from "./text.ts";

const ITEM = 'li, [role="listitem"]';
const ROW = 'tr, [role="row"]';
const BUTTON = 'button, [role="button"]';
/** In pixels. Anything taller is a part of the page's layout. */
const TALLEST_ROW = 300;
const TALLEST_ITEM = 130;
const TALLEST_GRID_CELL = 60;
const MAX_TEXTS = 16;
const MAX_NODES = 150;
const MAX_TITLES = 5;
/** How many rows on each side are compared to tell whether one is bold. */
const COMPARED = 40;

/** `table` has cells by its markup, `columns` and `grid` by their layout, and `lines` is a list item without cells. */
export type RowKind = "table" | "columns" | "grid" | "lines";

interface Piece {
  node: Text;
  holder: Element;
  /** Where it stands in its row. Rows from one template have the same places. */
  place: string;
}

export function isBoldText(layout: Layout, element: Element): boolean {
  return Number(layout.style(element).fontWeight) >= 600;
}

export class Rows {
  readonly #pieces = new Map<Element, Piece[]>();
  readonly #plainPlaces = new Map<Element, Set<string>>();
  readonly #bold = new Map<Element, boolean>();
  readonly #titles = new Map<Element, Piece[]>();

  constructor(readonly layout: Layout) {}

  /** How the element's text makes one line, if it does. A `grid` has no element for each row, and makes several. */
  kindOf(element: Element): RowKind | null {
    const { layout } = this;
    const { display, flexDirection } = layout.style(element);
    const own = unshadowed(element);
    const fits = (tallest: number, nested: string): boolean =>
      heightOf(layout.box(element)) <= tallest && !own.querySelector(nested);
    if (display === "table-row" || matches(element, ROW))
      return heightOf(layout.box(element)) <= TALLEST_ROW && !own.querySelector("tr + tr") ? "table" : null;
    if (display === "grid" && this.#isFlatGrid(element)) return "grid";
    const across = /^(?:grid|contents)$/.test(display) || (display === "flex" && flexDirection.startsWith("row"));
    if (across && own.childElementCount > 1 && this.#isRepeated(element) && fits(TALLEST_ITEM, `${ROW}, h1`))
      return display === "contents" && !/grid/.test(layout.style(layout.parent(element) ?? element).display)
        ? null
        : "columns";
    const isPlainItem = matches(element, ITEM) && own.childElementCount > 1 && !display.startsWith("inline");
    return isPlainItem && fits(TALLEST_ITEM, `${ITEM}, ${ROW}`) ? "lines" : null;
  }

  /** Whether it is a row with bold text where other rows have plain text, or a table's row that is all bold. */
  isBold(row: Element): boolean {
    return remember(this.#bold, row, () => {
      const { layout } = this;
      const parent = layout.parent(row);
      if (!parent || !this.#isOneOfSeveral(row) || heightOf(layout.box(row)) > TALLEST_ITEM) return false;
      if (unshadowed(row).querySelector(`tr, li, [role="columnheader"]`) || isHeadingRow(row)) return false;
      const places = [...this.#weights(row)];
      const bold = places.filter(([, isBold]) => isBold);
      if (bold.length === 0) return false;
      if (bold.length === places.length && matches(row, ROW)) return true;
      const plain = remember(this.#plainPlaces, parent, () => {
        const weights = neighboursOf(row, COMPARED).flatMap((other) => [...this.#weights(other)]);
        return new Set(weights.flatMap(([place, isBold]) => (isBold ? [] : [place])));
      });
      return bold.some(([place]) => plain.has(place));
    });
  }

  /** Whether it is a bold row, or shows bold text in one. */
  isBoldPart(element: Element): boolean {
    if (this.isBold(element)) return true;
    const [first] = matches(element, `${FIELDS}, ${BUTTON}`) ? [] : this.#piecesIn(element);
    if (!first || !isBoldText(this.layout, first.holder)) return false;
    const above = this.layout.ancestry(element).slice(1, 6);
    return above.some((at) => this.isBold(at));
  }

  /** The texts of the element's nearest rows, the most prominent first, without its own and an avatar's initials. */
  titles(element: Element, rows: Element[]): string[] {
    const { layout } = this;
    const near = rows.slice(0, 3).filter((row) => heightOf(layout.box(row)) <= TALLEST_ROW);
    // A table's row or a list's item is the record, whatever repeats inside it.
    const record = near.find((row) => matches(row, `${ROW}, ${ITEM}, article`));
    const pieces = [...(record ? [record] : []), ...near].flatMap((row) => this.#ranked(row));
    const others = pieces.filter(({ holder }) => !layout.isWithin(holder, element));
    return [...new Set(others.map(({ node }) => oneLine(node.data).slice(0, 100)))].slice(0, MAX_TITLES);
  }

  #ranked(row: Element): Piece[] {
    return remember(this.#titles, row, () => {
      const { layout } = this;
      const prominence = ({ holder }: Piece): number =>
        Number.parseFloat(layout.style(holder).fontSize) +
        (unshadowed(holder).closest('h1, h2, h3, h4, h5, h6, th, [role="heading"]') ? 4 : 0) +
        (isBoldText(layout, holder) ? 0.5 : 0);
      const shown = this.#piecesIn(row).filter((piece) => layout.showsText(piece.node) && !this.#isPicture(piece));
      return shown.sort((a, b) => prominence(b) - prominence(a));
    });
  }

  /** Whether the text is an avatar's initials, or the name of an icon in an icon font. */
  #isPicture({ node, holder }: Piece): boolean {
    const { layout } = this;
    const text = oneLine(node.data);
    if (/icon|symbols/i.test(layout.style(holder).fontFamily) || /^\p{Lu}{1,2}$/u.test(text)) return true;
    const isBadge = (at: Element): boolean => {
      const [box, { backgroundColor, borderRadius }] = [layout.box(at), layout.style(at)];
      const isDrawn = borderRadius !== "0px" || backgroundColor !== "rgba(0, 0, 0, 0)";
      return isDrawn && Math.abs(widthOf(box) - heightOf(box)) <= 0.25 * heightOf(box);
    };
    return [...text].length <= 3 && layout.ancestry(holder).slice(0, 2).some(isBadge);
  }

  /** For each place in the row, whether most of its text is bold. */
  #weights(row: Element): Map<string, boolean> {
    const sums = new Map<string, number>();
    for (const { node, holder, place } of this.#piecesIn(row)) {
      const { length } = node.data.trim();
      sums.set(place, (sums.get(place) ?? 0) + (isBoldText(this.layout, holder) ? length : -length));
    }
    return new Map([...sums].map(([place, sum]) => [place, sum > 0]));
  }

  #piecesIn(row: Element): Piece[] {
    return remember(this.#pieces, row, () => {
      const pieces: Piece[] = [];
      let nodes = 0;
      const read = (holder: Element, place: string): void => {
        const counts = new Map<string, number>();
        for (const node of readableChildren(this.layout, holder)) {
          if (pieces.length >= MAX_TEXTS || nodes++ > MAX_NODES) return;
          this.layout.cacheParent(node, holder);
          if (isText(node) && /[\p{L}\p{N}]/u.test(node.data)) pieces.push({ node, holder, place });
          if (!isElement(node) || matches(node, BUTTON) || this.layout.style(node).display === "none") continue;
          // A row may be made bold by a `<b>` around its text, or in place of a `<span>`.
          if (matches(node, "b, strong, span") && this.layout.style(node).display === "inline") {
            read(node, place);
            continue;
          }
          const tag = matches(node, "b, strong") ? "span" : tagOf(node);
          counts.set(tag, (counts.get(tag) ?? 0) + 1);
          read(node, `${place}/${tag}${counts.get(tag)}`);
        }
      };
      read(row, "");
      return pieces;
    });
  }

  /** Whether it is a row by its markup, or a block like the one above or below it. */
  #isOneOfSeveral(element: Element): boolean {
    if (matches(element, `${ROW}, ${ITEM}`)) return true;
    const { layout } = this;
    if (/^(?:inline|table-)/.test(layout.style(element).display) || matches(element, "p, label")) return false;
    const own = unshadowed(element);
    const classes = [...own.classList];
    return neighboursOf(element, 1).some((other) => {
      if (other === element || tagOf(other) !== tagOf(element)) return false;
      const theirs = unshadowed(other);
      const sameClass = classes.some((name) => theirs.classList.contains(name));
      const sameShape = own.childElementCount > 1 && own.childElementCount === theirs.childElementCount;
      const [a, b] = [layout.box(element), layout.box(other)];
      return (sameClass || sameShape) && Math.abs(a.left - b.left) < 8 && Math.abs(widthOf(a) - widthOf(b)) < 8;
    });
  }

  /** Whether it, or a wrapper that holds nothing else, is one of several rows. */
  #isRepeated(element: Element): boolean {
    for (const at of this.layout.ancestry(element).slice(0, 3)) {
      if (this.#isOneOfSeveral(at)) return true;
      if (unshadowed(at).previousElementSibling || unshadowed(at).nextElementSibling) return false;
    }
    return false;
  }

  #isFlatGrid(element: Element): boolean {
    const { layout } = this;
    const columns = layout.style(element).gridTemplateColumns.match(/[\d.]+px/g)?.length ?? 0;
    const { children } = unshadowed(element);
    if (columns < 3 || !children[2 * columns - 1]) return false;
    const [first, second] = [children[0], children[1]].map((cell) => layout.box(cell as Element));
    return !!first && !!second && first.left !== second.left && heightOf(first) <= TALLEST_GRID_CELL;
  }
}

function isHeadingRow(row: Element): boolean {
  return matches(row, "thead > tr") || (matches(row, "tr") && !unshadowed(row).querySelector("td"));
}

/** The element with up to `count` of its siblings on each side. */
export function neighboursOf(element: Element, count: number): Element[] {
  const found = [element];
  for (const way of ["previousElementSibling", "nextElementSibling"] as const) {
    let at = unshadowed(element)[way];
    for (let taken = 0; at && taken < count; taken++, at = unshadowed(at)[way]) found.push(at);
  }
  return found;
}
