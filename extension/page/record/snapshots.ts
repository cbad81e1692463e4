// Takes snapshots of a frame for the recorder. They are taken before the page's handlers run, because the element,
// similar ones or the whole document may be gone a moment later.

import type {
  Element as Described,
  ElementQuery,
  FrameSnapshot,
  QueryResult,
  RecordedCell,
  RecordedElement,
} from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { type QueryCalls, queryCalls } from "../see/calls.ts";
import { FRAME_MARK } from "../see/frame-result.ts";
import { oneLine, visibleText } from "../see/text.ts";

/** How many nearby texts are tried for telling an element from similar ones. */
const NEIGHBOURS = 4;
const MAX_PIECE_LENGTH = 80;
const MAX_TEXT = 100_000;

export class Snapshots {
  readonly #see: QueryCalls;

  constructor(
    readonly page: Page,
    signal: AbortSignal,
  ) {
    this.#see = queryCalls(page, signal);
  }

  query(elementQuery: ElementQuery): QueryResult {
    const { items, ...rest } = this.#see.query(elementQuery, null);
    return { ...rest, elements: items.flatMap((item) => ("element" in item ? [item.element] : [])), unreadFrames: [] };
  }

  glimpse(): FrameSnapshot {
    const { document, registry } = this.page;
    const text = this.query({ kind: "passages", texts: [] }).text.replaceAll(FRAME_MARK, "");
    const texts = (selector: string): string[] =>
      [...document.querySelectorAll(selector)].slice(0, 20).map((element) => visibleText(this.page, element, 200));
    return {
      document: registry.document,
      url: document.URL,
      title: document.title,
      text: { text: text.slice(0, MAX_TEXT), truncated: text.length > MAX_TEXT, unreadFrames: [] },
      headings: texts("h1, h2, h3"),
      messages: texts("[role=status], [role=alert], [aria-live], output"),
    };
  }

  /** The element that the query finds, and the other elements that a description of it could match. */
  locate(elementQuery: ElementQuery): RecordedElement | null {
    const [element] = this.query(elementQuery).elements;
    if (!element) return null;
    const like = element.name ? { role: null, name: element.name } : { role: element.role, name: null };
    const find = (wanted: { role: string | null; name: string | null; near: string | null }) => {
      const elementQuery: ElementQuery = { kind: "wanted", ...wanted };
      return { query: elementQuery, here: this.query(elementQuery), elsewhere: [] };
    };
    const look = (near: string | null) => find({ ...like, near });
    const alike = look(null);
    const neighbours = alike.here.elements.length > 1 || !element.name ? element.surroundings.slice(0, NEIGHBOURS) : [];
    const byWords = wordsBetweenNumbers(element.name).map((near) => find({ role: element.role, name: null, near }));
    const byPieces = piecesOf(element.text).map((name) => find({ role: null, name, near: null }));
    return { element, rivals: [alike, ...neighbours.map(look), ...byWords, ...byPieces], cell: null };
  }

  /** The cell that an element is in, if its column has a heading of its own. */
  cellOf({ id, ancestors }: Described): RecordedCell | null {
    const row = this.page.registry.element(id)?.closest('tr, [role="row"]');
    const cells = row ? this.query({ kind: "cells", id: this.page.registry.id(row) }).elements : [];
    const own = cells.find((cell) => cell.id === id || ancestors.includes(cell.id));
    if (!own?.name || cells.filter(({ name }) => name === own.name).length > 1) return null;
    const texts = cells.filter((cell) => cell !== own).map(({ text }) => oneLine(text));
    const isOwn = (name: string): boolean =>
      name !== "" &&
      name.length <= MAX_PIECE_LENGTH &&
      this.query({ kind: "wanted", role: "row", name, near: null }).elements.length === 1;
    return { column: own.name, text: oneLine(own.text), names: texts.slice(0, NEIGHBOURS).filter(isOwn) };
  }
}

/** The longest runs of words in a name that has a number. The core may describe the element by one of them. */
function wordsBetweenNumbers(name: string): string[] {
  const runs = name.split(/\p{N}+/u).map((run) => run.replace(/^\P{Alphabetic}+|\P{Alphabetic}+$/gu, ""));
  return runs.length > 1 ? longest(runs) : [];
}

/** The longest lines and cells of a text that has several. */
function piecesOf(text: string): string[] {
  const pieces = text.split(/[\n\t]/).map((piece) => piece.trim());
  return pieces.length > 1 ? longest(pieces.filter((piece) => piece.length <= MAX_PIECE_LENGTH)) : [];
}

function longest(texts: string[]): string[] {
  const sorted = texts.filter(Boolean).sort((one, other) => other.length - one.length);
  return sorted.slice(0, 2);
}
