// Finds the text that tells similar elements apart: that of the row, card or dialog around each.

import { attribute, isElement, isText, matches, tagOf, unshadowed } from "../tree.ts";
import { DIALOG } from "./hit-tester.ts";
import { type Layout, remember } from "./layout.ts";
import { isDeclared } from "./role.ts";
import { oneLine, readableChildren } from "./text.ts";

export const RECORD = 'tr, li, article, [role="row"], [role="listitem"], [role="article"]';
const MAX_PIECES = 6;
const MAX_NODES = 120;

export class Surroundings {
  readonly #pieces = new Map<Element, Text[]>();
  readonly #records = new Map<Element, boolean>();

  constructor(readonly layout: Layout) {}

  /** The other texts in the element's row, and its ancestors that are repeated rows. */
  of(element: Element): { pieces: string[]; rows: Element[] } {
    const { layout } = this;
    const line = layout.ancestry(element).filter((at) => !matches(at, "html, body"));
    const others = (at: Element): Text[] =>
      this.#piecesIn(at).filter((text) => !layout.isWithin(layout.parent(text), element));
    const worded = line.findIndex((at) => this.#piecesIn(at).length > 0 && !(at === element && isDeclared(at)));
    const rows = worded < 0 ? [] : line.slice(worded).filter((at) => this.#isRecord(at));
    const nearest = line.findIndex((at) => others(at).length > 0);
    const around = nearest < 0 ? [] : line.slice(nearest, nearest + 4);
    const group = around.find((at) => this.#isRecord(at) || matches(at, DIALOG)) ?? around[0];
    const pieces = group ? others(group) : this.#textBefore(element);
    return { pieces: pieces.map((text) => oneLine(text.data).slice(0, 100)), rows };
  }

  /** The pieces of text in the rows on either side of these. */
  beside(rows: Element[]): string[] {
    const others = rows.slice(0, 2).flatMap((row) => {
      const { previousElementSibling, nextElementSibling } = unshadowed(row);
      return [previousElementSibling ?? [], nextElementSibling ?? []].flat();
    });
    return others.flatMap((row) => this.#piecesIn(row)).map((text) => oneLine(text.data).slice(0, 100));
  }

  /** The first visible texts, without those of buttons, which are the same in every row. */
  #piecesIn(root: Element): Text[] {
    return remember(this.#pieces, root, () => {
      const pieces: Text[] = [];
      let nodes = 0;
      const read = (element: Element): void => {
        for (const child of readableChildren(this.layout, element)) {
          if (pieces.length >= MAX_PIECES || nodes++ > MAX_NODES) return;
          this.layout.cacheParent(child, element);
          if (isText(child) && /[\p{L}\p{N}]/u.test(child.data) && this.layout.showsText(child)) pieces.push(child);
          if (isElement(child) && (!isDeclared(child) || isTitleLink(child))) read(child);
        }
      };
      read(root);
      return pieces;
    });
  }

  #textBefore(element: Element): Text[] {
    let node = unshadowed(element).previousSibling;
    for (let count = 0; node && count < 6; count++, node = unshadowed(node).previousSibling) {
      if (isText(node) && node.data.trim()) return [node];
      if (isElement(node) && !isDeclared(node) && this.#piecesIn(node).length > 0) return this.#piecesIn(node);
    }
    return [];
  }

  #isRecord(element: Element): boolean {
    return remember(this.#records, element, () => {
      if (matches(element, RECORD)) return true;
      const { previousElementSibling, nextElementSibling, firstElementChild } = unshadowed(element);
      if (!firstElementChild || matches(element, "td, th")) return false;
      return [previousElementSibling, nextElementSibling].some(
        (other) => other && signatureOf(other) === signatureOf(element),
      );
    });
  }
}

/** A row is often named by a link: in its first cell, or in a heading. */
function isTitleLink(element: Element): boolean {
  return matches(element, "td:first-child > a, td:nth-child(2):not(:last-child) > a, :is(th, h1, h2, h3, h4, h5) a");
}

/** A signature shared by rows made from one template. */
export function signatureOf(element: Element): string {
  const kindOf = (at: Element | null): string => (at ? `${tagOf(at)}.${attribute(at, "class").split(" ")[0]}` : "");
  return `${kindOf(element)} ${kindOf(unshadowed(element).firstElementChild)}`;
}
