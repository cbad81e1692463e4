// An index of a frame's elements and text. It reads no style or layout, which is what is slow on a large page.

import type { Page } from "../page.ts";
import { isElement, isTag, isText, matches, shadowOf, tagOf, unshadowed } from "../tree.ts";
import { OPAQUE } from "./text.ts";

/** One occurrence of the words, which may span several text nodes. */
export interface TextMatch {
  nodes: Text[];
  /** The nodes hold nothing but the words. */
  whole: boolean;
  /** How many elements come before it. */
  position: number;
}

/**
 * Lower-cases text and strips spaces, quotes, colons and asterisks. Texts that the core matches loosely come out equal.
 */
export function normalise(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s\p{Cf}:*'"‘’“”]+/gu, "")
    .replaceAll("ς", "σ");
}

/** A change that no observer reports, such as a script assigning a slot, is missed for at most this long. */
const KEPT_MS = 500;
const CHANGES = { subtree: true, childList: true, characterData: true, attributeFilter: ["slot", "name"] };

const kept = new WeakMap<Page, { index: ContentIndex; observer: MutationObserver; life: AbortController }>();

export class ContentIndex {
  /** In reading order. */
  readonly elements: Element[] = [];
  readonly #roots: ParentNode[];
  readonly #texts: Text[] = [];
  /** For each text, how many elements come before it. */
  readonly #positions: number[] = [];
  #joined: { text: string; starts: number[] } | undefined;

  /** The index of the whole frame. One step asks for it several times, so it is kept until the content changes. */
  static of(page: Page): ContentIndex {
    const last = kept.get(page);
    if (last?.observer.takeRecords().length === 0) return last.index;
    last?.life.abort();
    const [index, life] = [new ContentIndex(page), new AbortController()];
    const forget = (): void => life.abort();
    const observer = new page.window.MutationObserver(forget);
    for (const root of index.#roots) observer.observe(root, CHANGES);
    page.bridge.on("shadow", forget, life.signal);
    AbortSignal.timeout(KEPT_MS).onabort = forget;
    life.signal.onabort = () => {
      observer.disconnect();
      kept.delete(page);
    };
    kept.set(page, { index, observer, life });
    return index;
  }

  /** With `parts`, it has only those elements and what is in them. */
  constructor(
    page: Page,
    private readonly parts?: Element[],
  ) {
    this.#roots = parts?.map(unshadowed) ?? [page.document];
    const visit = (node: Node): void => {
      if (isText(node)) {
        this.#texts.push(node);
        this.#positions.push(this.elements.length);
      }
      if (!isElement(node)) return;
      this.elements.push(node);
      if (OPAQUE.test(tagOf(node))) return;
      const assigned = isTag(node, "slot") ? node.assignedNodes() : [];
      for (const child of assigned) visit(child);
      if (assigned.length > 0) return;
      const root = shadowOf(page, node);
      if (root) this.#roots.push(root);
      for (let child = (root ?? unshadowed(node)).firstChild; child; child = unshadowed(child).nextSibling)
        visit(child);
    };
    (parts ?? [page.document.documentElement]).forEach(visit);
  }

  /** Throws if the selector is not valid. */
  select(selector: string): Element[] {
    const own = this.parts?.filter((part) => matches(part, selector)) ?? [];
    return [...own, ...this.#roots.flatMap((root) => [...root.querySelectorAll(selector)])];
  }

  inOrder(elements: Iterable<Element>): Element[] {
    const wanted = new Set(elements);
    return wanted.size < 2 ? [...wanted] : this.elements.filter((element) => wanted.has(element));
  }

  occurrences(words: string): TextMatch[] {
    const needle = normalise(words);
    const { text, starts } = this.#join();
    const found = [];
    let first = 0;
    for (let at = needle ? text.indexOf(needle) : -1; at >= 0; at = text.indexOf(needle, at + 1)) {
      while ((starts[first + 1] ?? Infinity) <= at) first++;
      let last = first;
      while ((starts[last + 1] ?? Infinity) < at + needle.length) last++;
      const whole = starts[first] === at && starts[last + 1] === at + needle.length;
      found.push({ nodes: this.#texts.slice(first, last + 1), whole, position: this.#positions[first] ?? 0 });
      if (last === first) at = Math.max(at, (starts[first + 1] ?? 0) - needle.length);
    }
    return found;
  }

  /** The elements within `span` positions of a match, in document order. */
  around(occurrences: TextMatch[], span: number): Element[] {
    let end = 0;
    return occurrences.flatMap(({ position }) => {
      const start = Math.max(end, position - span);
      end = position + span;
      return this.elements.slice(start, end);
    });
  }

  #join(): { text: string; starts: number[] } {
    if (this.#joined) return this.#joined;
    const pieces = this.#texts.map((node) => normalise(node.data));
    const starts = [0];
    let length = 0;
    for (const piece of pieces) {
      length += piece.length;
      starts.push(length);
    }
    this.#joined = { text: pieces.join(""), starts };
    return this.#joined;
  }
}
