// Finds the elements that make up a container: a title's section, or all the parts of a row.

import { attribute, matches, tagOf, unshadowed } from "../tree.ts";
import type { Layout } from "./layout.ts";
import { RECORD, signatureOf } from "./surroundings.ts";
import { elementsIn, HEADING, TABLE } from "./tables/find.ts";

/** A grid with pinned columns draws each row in several panes. */
export function partsOf(layout: Layout, container: Element): Element[] {
  const index = Number(attribute(container, "aria-rowindex"));
  const gridOf = (row: Element): Element | undefined => layout.ancestry(row).find((at) => matches(at, TABLE));
  const grid = index > 0 && matches(container, 'tr, [role="row"]') && gridOf(container);
  if (!grid) return [container];
  const parts = unshadowed(grid).querySelectorAll(`:is(tr, [role="row"])[aria-rowindex="${index}"]`);
  return [...new Set([...parts, container])].filter((part) => gridOf(part) === grid);
}

/** The title and what stands under it, up to the next title of its rank. */
export function sectionOf(layout: Layout, title: Element): Element[] {
  const line = layout.ancestry(title).filter((at) => !matches(at, "html, body"));
  const heading = line.find((at) => matches(at, HEADING));
  const rank = heading ? rankOf(heading) : 6;
  for (const at of line.slice(heading ? line.indexOf(heading) : 0)) {
    const siblings = elementsIn(layout, layout.parent(at) ?? at);
    const isTwin = (other: Element): boolean => other !== at && signatureOf(other) === signatureOf(at);
    const isWrapper = at !== title && at !== heading && !matches(at, "td, th");
    if (matches(at, `${RECORD}, section, fieldset, dialog, details`)) return partsOf(layout, at);
    if (isWrapper && at.childElementCount > 1 && siblings.some(isTwin)) return [at];
    const isTitle = (other: Element): boolean =>
      [other, ...unshadowed(other).querySelectorAll(HEADING)].some(
        (one) => matches(one, HEADING) && rankOf(one) <= rank && layout.shows(one),
      );
    const later = siblings.slice(siblings.indexOf(at) + 1);
    const end = later.findIndex((other) => isTitle(other) || (attribute(at, "class") !== "" && isTwin(other)));
    const under = end < 0 ? later : later.slice(0, end);
    // What stands beside a title is the rest of a header, and the section goes on below that.
    const isBelow = (other: Element): boolean => layout.box(other).top >= layout.box(at).bottom - 2;
    if (!matches(at, "td, th") && (end >= 0 || under.some(isBelow))) return [at, ...under];
  }
  return line.slice(-1);
}

function rankOf(heading: Element): number {
  return Number(attribute(heading, "aria-level")) || Number(tagOf(heading).slice(1)) || 2;
}
