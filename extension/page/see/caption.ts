// Guesses the caption of an unlabelled field from the text beside it.

import { attribute, isElement, isTag, isText, matches, tagOf, unshadowed } from "../tree.ts";
import { type Box, centreOf, heightOf, holds } from "./box.ts";
import type { Layout } from "./layout.ts";
import { DECLARED, FIELDS } from "./role.ts";
import { oneLine, readableChildren, textOf } from "./text.ts";

const LEVELS = 5;
const SIBLINGS = 8;
const MAX_NODES = 150;
const LONGEST = 120;
const FAR_PIXELS = 400;

interface Neighbours {
  /** The id of the field whose caption is sought. */
  id: string;
  texts: Text[];
  fields: Box[];
  nodes: number;
}

export interface Caption {
  text: string;
  /** The markup or the wording shows that it is meant as a label. */
  isLabel: boolean;
}

export const NO_CAPTION: Caption = { text: "", isLabel: false };

/** Whether a placeholder is a format or an example, such as `YYYY-MM-DD` or `0.00`, and so names nothing. */
export function isExample(placeholder: string): boolean {
  return /[\d@]|:\/\/|(\p{L})\1[-./: ]?(\p{L})\2[-./: ]|[-./:](\p{L})\3|^\P{L}*$|^e\.g\./iu.test(placeholder);
}

export function captionOf(layout: Layout, field: Element, visibleElement: Element): Caption {
  const box = layout.box(visibleElement);
  const ticked = matches(field, '[type="checkbox"], [type="radio"], [role="checkbox"], [role="radio"]');
  const forward = layout.style(visibleElement).direction !== "rtl";
  const around: Neighbours = { id: attribute(field, "id"), texts: [], fields: [], nodes: 0 };
  let best: { text: Text; cost: number } | undefined;
  for (const at of layout.ancestry(visibleElement).slice(0, LEVELS)) {
    if (isTag(at, "body")) break;
    // In a table with headings, the column's heading names the field; the other cells only identify the row.
    const heading = ticked ? "" : columnHeading(layout, at);
    if (heading) return { text: heading, isLabel: true };
    const texts = siblingsOf(at).flatMap((node) => {
      const fields = around.fields.length;
      gather(layout, node, around);
      // Distant text in a column that has its own fields belongs to those fields.
      return around.texts.splice(0).filter((text) => around.fields.length === fields || !isFar(layout.box(text), box));
    });
    for (const text of texts) {
      const cost = costOf(layout.box(text), box, around.fields, ticked, forward) * (isLabel(layout, text) ? 0.2 : 1);
      if (cost < (best?.cost ?? Infinity)) best = { text, cost };
    }
    if (best && best.cost < UNUSUAL_SIDE_COST) break;
    // In repeated wrappers with captions below, each field would otherwise take the previous field's caption.
    const below = around.fields.length === 0 && texts.find((text) => layout.box(text).top >= centreOf(box).y);
    if (below && !best && isOneOfSeveral(layout.parent(at))) return wholeCaption(layout, below);
  }
  return best
    ? { ...wholeCaption(layout, best.text), ...(best.cost >= UNUSUAL_SIDE_COST && { isLabel: false }) }
    : NO_CAPTION;
}

function isFar(text: Box, field: Box): boolean {
  return Math.max(field.left - text.right, text.left - field.right) > FAR_PIXELS;
}

/** Whether the next or the previous element is a field's wrapper of the same kind. */
function isOneOfSeveral(wrapper: Element | null): boolean {
  if (!wrapper) return false;
  const { previousElementSibling, nextElementSibling } = unshadowed(wrapper);
  const kind = (at: Element): string => `${tagOf(at)}.${attribute(at, "class")}`;
  return [previousElementSibling, nextElementSibling].some(
    (other) => other && kind(other) === kind(wrapper) && unshadowed(other).querySelector(FIELDS),
  );
}

function siblingsOf(element: Element): Node[] {
  const siblings: Node[] = [];
  for (const way of ["previousSibling", "nextSibling"] as const) {
    let node: Node | null = unshadowed(element)[way];
    for (let count = 0; node && count < SIBLINGS * 2; count++, node = unshadowed(node)[way]) siblings.push(node);
  }
  return siblings;
}

function gather(layout: Layout, node: Node, around: Neighbours): void {
  if (around.nodes++ > MAX_NODES) return;
  if (isText(node) && /[\p{L}\p{N}]/u.test(node.data) && layout.showsText(node)) around.texts.push(node);
  if (!isElement(node) || layout.isHidden(node)) return;
  if (matches(node, FIELDS)) around.fields.push(layout.box(node));
  if (matches(node, DECLARED) && !isTag(node, "a")) return;
  // Another field's label is no caption, unless that field only came first with the same id.
  const other = isTag(node, "label") && node.htmlFor && node.htmlFor !== around.id ? node.control : null;
  if (other && layout.shows(other)) return;
  for (const child of readableChildren(layout, node)) {
    if (around.nodes > MAX_NODES) return;
    gather(layout, child, around);
  }
}

/** The penalty for text on the unusual side, which is more often a unit or a remark than a caption. */
const UNUSUAL_SIDE_COST = 1000;

function costOf(text: Box, field: Box, others: Box[], ticked: boolean, forward: boolean): number {
  if (holds(field, centreOf(text))) return 60;
  const { y } = centreOf(text);
  const level = (box: Box): boolean =>
    (y > box.top && y < box.bottom) || holds(text, { x: text.left, y: centreOf(box).y });
  if (level(field)) {
    const onLeft = text.left < field.left;
    const [from, to] = onLeft ? [text.right, field.left] : [field.right, text.left];
    if (others.some((other) => level(other) && other.left >= from - 2 && other.right <= to + 2)) return Infinity;
    const usual = (onLeft === forward) !== ticked;
    return Math.max(0, to - from) / 20 + (usual ? 0 : UNUSUAL_SIDE_COST);
  }
  const gap = field.top - text.bottom;
  const aligned = text.left < field.right && text.right > field.left - 8;
  if (!aligned || gap < -heightOf(text) / 2 || gap > 48) return Infinity;
  const claimed = others.some((other) => level(other) || (other.top >= text.bottom && other.bottom <= field.top));
  return claimed ? Infinity : Math.max(0, gap) + (ticked ? 2 * UNUSUAL_SIDE_COST : 30);
}

function isLabel(layout: Layout, text: Text): boolean {
  return layout.ancestry(layout.parent(text)).some((at) => isTag(at, "label"));
}

/** Extends a text node to its whole run of text, stopping at any field. */
function wholeCaption(layout: Layout, text: Text): Caption {
  let whole: Element | undefined;
  for (const at of layout.ancestry(layout.parent(text))) {
    if (unshadowed(at).querySelector(FIELDS)) break;
    whole = at;
    if (isTag(at, "label") || !layout.style(at).display.startsWith("inline")) break;
  }
  const lines = whole ? textOf(layout, whole, LONGEST).split("\n") : [];
  const piece = oneLine(text.data);
  const caption = oneLine(lines.find((line) => line.includes(piece)) ?? piece);
  if (caption.length > LONGEST) return NO_CAPTION;
  const above = layout.ancestry(layout.parent(text)).slice(0, 3);
  const isMarkedUp = above.some((at) => matches(at, 'label, th, dt, [class*="label" i]'));
  const isInFieldGroup = above.some((at) => isOneOfSeveral(at) && unshadowed(at).querySelectorAll(FIELDS).length === 1);
  return { text: caption, isLabel: isMarkedUp || isInFieldGroup || /[:：*]$/.test(caption) };
}

function columnHeading(layout: Layout, cell: Element): string {
  if (!isTag(cell, "td")) return "";
  const first = cell.closest("table")?.querySelector("tr");
  if (!first || first === cell.parentElement || [...first.cells].filter((at) => tagOf(at) === "th").length < 2)
    return "";
  const heading = first.cells[cell.cellIndex];
  return heading && !first.querySelector("td input") ? oneLine(textOf(layout, heading, LONGEST)) : "";
}
