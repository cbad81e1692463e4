// Reads a frame's text: all of it or, in a very large frame, the passages around the texts sought.

import { isTag } from "../tree.ts";
import { ContentIndex, normalise } from "./content-index.ts";
import { emptyResult, type FrameResult, frameBoxOf, frameMark, isFrame } from "./frame-result.ts";
import type { Layout } from "./layout.ts";
import { Lines, readInto } from "./text.ts";

const TEXT_LIMIT = 2_000_000;
/** A frame with up to this many elements is read whole. */
const MAX_READ_WHOLE = 4000;

export function readPassages(layout: Layout, texts: string[]): FrameResult {
  const { document } = layout.page;
  const large = texts.length > 0 && document.getElementsByTagName("*")[MAX_READ_WHOLE] !== undefined;
  const kept = large ? holders(layout, texts) : undefined;
  const result = emptyResult();
  const lines = new Lines(layout);
  let skipping = false;
  const skip = (element: Element): boolean => {
    const left = kept !== undefined && !kept.has(element);
    // Mark the gap, so that the text on either side is not read as one phrase.
    if (left && !skipping) lines.addMarker("\n…\n");
    skipping = left;
    if (left || !isFrame(element) || !layout.shows(element)) return left;
    result.items.push({ frameBox: frameBoxOf(layout, element), reach: { kind: "in_view" } });
    lines.addMarker(frameMark(result.items.length - 1));
    return true;
  };
  readInto(lines, document.documentElement, TEXT_LIMIT, skip);
  return { ...result, text: lines.toString(), truncated: lines.length > TEXT_LIMIT };
}

/** The elements to read: those around each text's rarest word, since hidden text may lie between its words. */
function holders(layout: Layout, texts: string[]): Set<Element> {
  const contents = ContentIndex.of(layout.page);
  const found = contents.select("iframe, frame, object");
  const drawn = contents.select('select, option, input[type="button"], input[type="submit"], input[type="reset"]');
  for (const text of texts) {
    const words = text.split(/\s+/).filter(normalise);
    const byWord = (words.length > 0 ? words : [text]).map((word) => contents.occurrences(word));
    const rarest = byWord.reduce((a, b) => (b.length < a.length ? b : a));
    for (const element of contents.around(rarest, 20 + 8 * words.length)) found.push(element);
    for (const { nodes } of rarest) found.push(...nodes.flatMap((node) => layout.parent(node) ?? []));
    for (const element of drawn) {
      const said = isTag(element, "input") ? element.value : (element.textContent ?? "");
      if (words.some((word) => normalise(said).includes(normalise(word)))) found.push(element);
    }
  }
  const kept = new Set<Element>();
  for (const element of found) {
    for (let at: Element | null = element; at && !kept.has(at); at = layout.parent(at)) kept.add(at);
  }
  return kept;
}
