// Reads a frame's text: all of it or, in a very large frame, the passages around the texts sought.

import { isTag } from "../tree.ts";
import { Contents, squash } from "./contents.ts";
import { type Findings, FRAME_MARK, isFrame, noFindings, portalOf } from "./findings.ts";
import { Lines, readInto } from "./text.ts";
import type { Sight } from "./visibility.ts";

const TEXT_LIMIT = 2_000_000;
/** A frame with up to this many elements is read whole. */
const READ_WHOLE = 4000;

export function readPassages(sight: Sight, texts: string[]): Findings {
  const { document } = sight.page;
  const large = texts.length > 0 && document.getElementsByTagName("*")[READ_WHOLE] !== undefined;
  const kept = large ? holders(sight, texts) : undefined;
  const findings = noFindings();
  const lines = new Lines(sight);
  let skipping = false;
  const skip = (element: Element): boolean => {
    const left = kept !== undefined && !kept.has(element);
    // Mark the gap, so that the text on either side is not read as one phrase.
    if (left && !skipping) lines.mark("\n…\n");
    skipping = left;
    if (left || !isFrame(element) || !sight.shows(element)) return left;
    findings.items.push({ portal: portalOf(sight, element), reach: { kind: "in_view" } });
    lines.mark(FRAME_MARK);
    return true;
  };
  readInto(lines, document.documentElement, TEXT_LIMIT, skip);
  return { ...findings, text: lines.toString(), truncated: lines.length > TEXT_LIMIT };
}

/** The elements to read: those around each text's rarest word, since hidden text may lie between its words. */
function holders(sight: Sight, texts: string[]): Set<Element> {
  const contents = new Contents(sight.page);
  const found = contents.select("iframe, frame, object");
  const drawn = contents.select('select, option, input[type="button"], input[type="submit"], input[type="reset"]');
  for (const text of texts) {
    const words = text.split(/\s+/).filter(squash);
    const byWord = (words.length > 0 ? words : [text]).map((word) => contents.mentions(word));
    const rarest = byWord.reduce((a, b) => (b.length < a.length ? b : a));
    for (const element of contents.around(rarest, 20 + 8 * words.length)) found.push(element);
    for (const { nodes } of rarest) found.push(...nodes.flatMap((node) => sight.parent(node) ?? []));
    for (const element of drawn) {
      const said = isTag(element, "input") ? element.value : (element.textContent ?? "");
      if (words.some((word) => squash(said).includes(squash(word)))) found.push(element);
    }
  }
  const kept = new Set<Element>();
  for (const element of found) {
    for (let at: Element | null = element; at && !kept.has(at); at = sight.parent(at)) kept.add(at);
  }
  return kept;
}
