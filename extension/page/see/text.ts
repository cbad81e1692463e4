// Extracts visible text: a line for each block, with a tab between the cells of a row.

import type { Page } from "../page.ts";
import { childrenOf, isElement, isTag, isText, tagOf } from "../tree.ts";
import { Layout } from "./layout.ts";

/** Elements whose children are not drawn as text. */
export const OPAQUE = /^(?:head|script|style|template|noscript|textarea|iframe|frame|canvas|video|audio|option|defs)$/;

/** White space, except the no-break space that groups the digits of `1 500`. */
const SPACES = /(?!(?<=\d)[\u00a0\u2009\u202f]\d{3})\s+/g;
const WORD_START = /^[\p{L}\p{N}]/u;
const WORD_END = /[\p{L}\p{N}]$/u;
/** The least gap that reads as a space. */
const GAP_PIXELS = 2.5;

/** The visible text of an element, to about `limit` characters. What is typed into fields is not part of it. */
export function visibleText(page: Page, root: Element, limit = 2000): string {
  return textOf(new Layout(page), root, limit);
}

export function textOf(layout: Layout, root: Element, limit: number, skip?: (element: Element) => boolean): string {
  const lines = new Lines(layout);
  readInto(lines, root, limit, skip);
  return lines.toString().slice(0, limit + 1);
}

export function readInto(lines: Lines, root: Element, limit: number, skip?: (element: Element) => boolean): void {
  const { layout } = lines;
  const read = (element: Element): void => {
    if ((element !== root && skip?.(element)) || layout.isHidden(element)) return;
    lines.open(element);
    for (const child of readableChildren(layout, element)) {
      if (lines.length > limit) return;
      layout.cacheParent(child, element);
      if (isElement(child)) read(child);
      else if (isText(child)) lines.add(!child.data.trim() || layout.showsText(child) ? child.data : " ", child);
    }
    lines.close(element);
  };
  read(root);
}

export function readableChildren(layout: Layout, element: Element): ArrayLike<Node> & Iterable<Node> {
  const shut = OPAQUE.test(tagOf(element)) || (isTag(element, "select") && isDropDown(element));
  return shut ? [] : childrenOf(layout.page, element);
}

function isDropDown(select: HTMLSelectElement): boolean {
  return !select.multiple && select.size <= 1;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The words that a style sheet puts before or after an element. Icon fonts' private characters are left out. */
export function generatedText(layout: Layout, element: Element, side: "::before" | "::after"): string {
  const style = layout.page.window.getComputedStyle(element, side);
  const quoted = /^"((?:[^"\\]|\\.)*)"$/.exec(style.content)?.[1];
  if (!quoted || style.display === "none" || style.visibility !== "visible" || style.opacity === "0") return "";
  return quoted.replace(/\\[\da-f]+ ?/g, " ").replace(/\\|\p{Co}/gu, "");
}

/** Collects text during a walk of the tree. */
export class Lines {
  length = 0;
  readonly #parts: string[] = [];
  #lastNode: Text | undefined;

  constructor(readonly layout: Layout) {}

  add(text: string, node?: Text): void {
    if (text === "") return;
    const spaced = text.replaceAll("\ufdd0", " ").replace(SPACES, " ");
    const touches = WORD_START.test(spaced) && WORD_END.test(this.#parts.at(-1)?.slice(-2) ?? "");
    if (touches && node && this.#lastNode && areApart(this.layout, this.#lastNode, node)) this.#parts.push(" ");
    this.#lastNode = node;
    this.#parts.push(spaced);
    if (spaced !== " ") this.length += spaced.length;
  }

  /** Appends a marker as it is, without normalising it. */
  addMarker(marker: string): void {
    this.#parts.push(marker);
  }

  open(element: Element): void {
    this.close(element);
    const drawn = drawnText(this.layout, element);
    if (drawn && this.layout.shows(element)) this.add(drawn);
  }

  close(element: Element): void {
    const { display } = this.layout.style(element);
    const tag = tagOf(element);
    if (display === "table-cell") this.#parts.push("\t");
    else if (tag === "br" || !/^(?:inline|contents|ruby)/.test(display)) this.#parts.push("\n");
    else if (/^(?:button|input|select|textarea|img)$/.test(tag)) this.#parts.push(" ");
  }

  toString(): string {
    const gap = (space: string): string => (space.includes("\n") ? "\n" : space.includes("\t") ? "\t" : " ");
    return this.#parts.join("").replace(SPACES, gap).trim();
  }
}

/** Whether a word meets a sign that begins or ends another, as in `Crash#17` or `(3)Inbox`. */
function meetAtSign(before: string, after: string): boolean {
  const [end, start] = [before.slice(-2), after.slice(0, 2)];
  const closes = /[)\]%:.!?\p{Sc}]$/u.test(end);
  return /^[#@([+\p{Sc}]/u.test(start) ? closes || WORD_END.test(end) : closes && WORD_START.test(start);
}

/** Whether two texts would read as one word if they were joined, although they are drawn apart. */
export function wouldFuse(layout: Layout, first: Text, second: Text): boolean {
  const areWords = WORD_END.test(first.data.slice(-2)) && WORD_START.test(second.data);
  return (areWords || meetAtSign(first.data, second.data)) && areApart(layout, first, second);
}

/** Whether two texts with no space between them in the markup are still drawn as two words. */
export function areApart(layout: Layout, first: Text, second: Text): boolean {
  const [one, other] = [layout.parent(first), layout.parent(second)];
  // A highlight may have padding in the middle of a word.
  if (!one || !other || isTag(one, "mark") || isTag(other, "mark")) return false;
  // A change of font suggests an icon ligature, and a superscript after a word is a footnote or a count.
  if (layout.style(one).fontFamily !== layout.style(other).fontFamily) return true;
  if (isTag(other, "sup") && /\p{L}{3}$/u.test(first.data)) return true;
  const [a, b] = [layout.lines(first).at(-1), layout.lines(second)[0]];
  if (!a || !b) return false;
  const isOnNextLine = one !== other && b.top >= a.bottom;
  return isOnNextLine || (b.top < a.bottom && Math.max(b.left - a.right, a.left - b.right) >= GAP_PIXELS);
}

/** Text that shows without being a text node. */
function drawnText(layout: Layout, element: Element): string {
  if (isTag(element, "input")) return /^(?:button|submit|reset)$/.test(element.type) ? element.value : "";
  if (isTag(element, "select")) return isDropDown(element) ? (element.selectedOptions[0]?.label ?? "") : "";
  if (isTag(element, "option")) return element.label;
  if (element.firstChild || !element.hasAttributes()) return "";
  return generatedText(layout, element, "::before") + generatedText(layout, element, "::after");
}
