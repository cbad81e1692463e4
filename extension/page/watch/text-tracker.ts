// Keeps the visible lines of text up to date by re-reading only what changed. Each pass has a budget of elements, so
// its cost does not depend on the size of the page.

import type { Page } from "../page.ts";
import type { Layout } from "../see/layout.ts";
import { areApart, oneLine, readableChildren } from "../see/text.ts";
import { childrenOf, isElement, isText, matches, tagOf } from "../tree.ts";
import { mayHoldMessage } from "./class-words.ts";
import { colourOf } from "./colour.ts";
import { asText } from "./hooks-client.ts";

const MAX_LINES = 5000;
const MAX_LINE = 500;
/** Of a longer list of children, only the start and the end are read. */
const [HEAD, TAIL] = [160, 40];
/** Blocks more screens than this from the viewport are read only when they change. */
const NEAR_SCREENS = 2;
export const CONTROL =
  "a[href], button, summary, select, [role=button], [role=link], [role=tab], [role=option], [role^=menuitem]";

export interface Line {
  readonly block: Element;
  readonly text: string;
  /** The element that holds most of the line's text outside controls. */
  readonly holder: Element | null;
  /** It is a highlighted part of another line, which includes its text too. */
  readonly part: boolean;
}

export class TextDiff {
  readonly came: Line[] = [];
  readonly went: Line[] = [];
  /** Lines read for the first time, which may have been visible for long. */
  readonly found: Line[] = [];
  readonly kept: Line[] = [];
  /** A control or a field appeared too. */
  offersControl = false;
}

/** One pass of reading, in which no element is read twice. */
export interface ReadPass {
  readonly layout: Layout;
  readonly read: Set<Element>;
  budget: number;
}

interface Draft {
  text: string;
  holder: Element | null;
  held: number;
  last?: Text;
}

interface Walk {
  readonly pass: ReadPass;
  readonly diff: TextDiff;
  readonly deep: boolean;
}

export class TextTracker {
  readonly #lines = new Map<Element, Line>();
  readonly #showed = new WeakMap<Element, boolean>();
  readonly #added = new WeakSet<Element>();
  /** Inline elements whose nested blocks must be read again. */
  readonly #deepen = new WeakSet<Element>();

  /** `onElement` is called for each element that is read, visible or not. */
  constructor(
    private readonly page: Page,
    private readonly inspect: (element: Element) => void,
  ) {}

  /** Marks an element as just added, so that its text counts as new. */
  expect(element: Element): void {
    this.#added.add(element);
  }

  /** Reads the block that contains the element. Nested blocks that were read before are skipped unless `deep`. */
  read(pass: ReadPass, element: Element, deep: boolean, diff: TextDiff): void {
    if (!element.isConnected || pass.read.has(element)) return;
    const { layout } = pass;
    let block = element;
    for (let up = layout.parent(block); up && isInline(layout, block); up = layout.parent(block)) block = up;
    const inControl = layout.ancestry(block).some(isControl);
    if (block !== element && deep && !this.#added.has(element)) this.#deepen.add(element);
    this.#visit({ pass, diff, deep: deep && block === element }, block, [], !deep, inControl, true);
  }

  /** Drops the lines of what has been removed or hidden. */
  drop(root: Node, diff: TextDiff): void {
    const queue = [root];
    for (let left = MAX_LINES, node = queue.pop(); node && left > 0; left--, node = queue.pop()) {
      if (!isElement(node) || this.#showed.get(node) !== true) continue;
      this.#showed.set(node, false);
      this.#commit(node, undefined, true, diff);
      const children = childrenOf(this.page, node);
      for (let index = Math.min(children.length, left) - 1; index >= 0; index--) queue.push(children[index] as Node);
    }
  }

  /** Forgets lines whose removal from the document was not seen. */
  sweep(): void {
    for (const block of this.#lines.keys()) if (!block.isConnected) this.#lines.delete(block);
  }

  has(line: Line): boolean {
    return this.#lines.get(line.block)?.text === line.text;
  }

  #visit(walk: Walk, element: Element, outer: Draft[], wasNew: boolean, wasInControl: boolean, isRoot = false): void {
    const { pass, diff } = walk;
    const { layout } = pass;
    const showed = this.#showed.get(element);
    const added = this.#added.delete(element);
    pass.budget--;
    if (layout.isHidden(element)) {
      if (showed === undefined) this.inspect(element);
      this.drop(element, diff);
      this.#showed.set(element, false);
      return;
    }
    const inline = !isRoot && isInline(layout, element);
    const arrived = added || showed === false;
    const isNew = wasNew || arrived;
    if (!inline && !isRoot) {
      for (const draft of outer) draft.text += " ";
      if (!arrived && (!walk.deep || pass.read.has(element) || (!isNew && isFar(layout, element)))) return;
    }
    const within = !walk.deep && (arrived || this.#deepen.delete(element)) ? { ...walk, deep: true } : walk;
    if (within.deep) pass.read.add(element);
    this.#showed.set(element, true);
    this.inspect(element);

    const inControl = wasInControl || isControl(element);
    if (arrived || (isNew && showed === undefined)) diff.offersControl ||= inControl || isField(element);
    const draft = !inline || standsOut(layout, element) ? { text: "", holder: null, held: 0 } : undefined;
    const drafts = [...(inline ? outer : []), ...(draft ? [draft] : [])];
    if (tagOf(element) === "br") for (const each of drafts) each.text += " ";

    for (const child of sample(readableChildren(layout, element))) {
      // A line that was only partly read would seem to have changed.
      if (pass.budget <= 0) return;
      layout.cacheParent(child, element);
      if (isElement(child)) this.#visit(within, child, drafts, isNew, inControl);
      else if (isText(child)) addText(layout, child, drafts, inControl ? null : element);
    }
    const text = draft ? asText(oneLine(draft.text), MAX_LINE) : "";
    const line = draft && text ? { block: element, text, holder: draft.holder, part: inline } : undefined;
    this.#commit(element, line, isNew || showed === true, diff);
  }

  #commit(block: Element, line: Line | undefined, isNew: boolean, diff: TextDiff): void {
    const old = this.#lines.get(block);
    if (old && old.text !== line?.text) diff.went.push(old);
    if (!line) {
      this.#lines.delete(block);
      return;
    }
    if (old?.text === line.text) diff.kept.push(line);
    else (isNew ? diff.came : diff.found).push(line);
    this.#lines.set(block, line);
    if (this.#lines.size <= MAX_LINES) return;
    const [oldest] = this.#lines.keys();
    this.#lines.delete(oldest as Element);
    this.#showed.delete(oldest as Element);
  }
}

function addText(layout: Layout, node: Text, drafts: Draft[], holder: Element | null): void {
  const data = node.data.slice(0, 2 * MAX_LINE);
  const length = data.trim().length;
  const shows = length > 0 && layout.showsText(node);
  for (const draft of drafts.filter(({ text }) => text.length < 4 * MAX_LINE)) {
    const adjoins = shows && /[\p{L}\p{N}]$/u.test(draft.text.slice(-2)) && /^[\p{L}\p{N}]/u.test(data);
    if (adjoins && draft.last && areApart(layout, draft.last, node)) draft.text += " ";
    draft.text += shows ? data : " ";
    draft.last = node;
  }
  const innermost = drafts.at(-1);
  if (shows && holder && innermost && length > innermost.held) Object.assign(innermost, { holder, held: length });
}

function sample(children: ArrayLike<Node> & Iterable<Node>): Iterable<Node> {
  const { length } = children;
  if (length <= HEAD + TAIL) return children;
  const at = (index: number): Node => children[index < HEAD ? index : length - (HEAD + TAIL - index)] as Node;
  return Array.from({ length: HEAD + TAIL }, (_, index) => at(index));
}

function isInline(layout: Layout, element: Element): boolean {
  return /^(?:inline$|contents|ruby)/.test(layout.style(element).display);
}

function isFar(layout: Layout, element: Element): boolean {
  const { top, bottom } = layout.box(element);
  const screen = layout.viewport.bottom;
  return bottom > top && (top > (1 + NEAR_SCREENS) * screen || bottom < -NEAR_SCREENS * screen);
}

function isControl(element: Element): boolean {
  return matches(element, CONTROL);
}

export function isField(element: Element): boolean {
  return /^(?:input|textarea|select)$/.test(tagOf(element));
}

function standsOut(layout: Layout, element: Element): boolean {
  if (mayHoldMessage(element)) return true;
  const { color } = layout.style(element);
  const parent = layout.parent(element);
  return parent !== null && color !== layout.style(parent).color && colourOf(color) !== "plain";
}
