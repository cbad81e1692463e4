// Walks the elements that make up one widget, through shadow roots and slots.

import { childrenOf, isElement, isText, matches } from "../../tree.ts";
import type { Describer } from "../describe.ts";
import { visibleElementOf } from "../hidden-inputs.ts";
import type { Layout } from "../layout.ts";
import { DECLARED, FIELDS } from "../role.ts";
import { oneLine, textOf } from "../text.ts";

/** No widget has more elements than this. */
const MAX_VISITS = 6000;

export const TICKS =
  'input[type="radio"], input[type="checkbox"], [role~="radio"], [role~="checkbox"], [aria-pressed], [aria-checked]';

/** The elements inside `root` that are displayed, in reading order. Nothing inside a `leaf` is listed. */
export function descendants(layout: Layout, root: Element, leaf?: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  const visit = (parent: Element): void => {
    for (const child of childrenOf(layout.page, parent)) {
      if (!isElement(child) || found.length >= MAX_VISITS || layout.style(child).display === "none") continue;
      found.push(child);
      if (!matches(child, "svg, select") && !leaf?.(child)) visit(child);
    }
  };
  visit(root);
  return found;
}

/** The text that shows directly in the element, not in its children. */
export function ownText(layout: Layout, element: Element): string {
  const texts = [...childrenOf(layout.page, element)].filter(isText).filter((node) => /\S/.test(node.data));
  return texts.some((node) => layout.showsText(node)) ? oneLine(texts.map((node) => node.data).join("")) : "";
}

/** The controls inside `root`. One that merely listens is left out if it holds others, apart from icons. */
export function controlsIn(describer: Describer, root: Element): Element[] {
  const { layout } = describer;
  const all = descendants(layout, root, (element) => matches(element, "button, a[href]")).filter(
    (element) => describer.interactivity(element) !== "plain_text" && visibleElementOf(layout, element),
  );
  const worded = all.filter((element) => matches(element, FIELDS) || textOf(layout, element, 2).length > 1);
  const holders = new Set(worded.flatMap((element) => layout.ancestry(element).slice(1)));
  const isIconHolder = (element: Element): boolean =>
    !worded.includes(element) && all.some((other) => other !== element && layout.isWithin(other, element));
  return all.filter((element) => matches(element, DECLARED) || !(holders.has(element) || isIconHolder(element)));
}

export function commonAncestor(layout: Layout, elements: Element[]): Element | undefined {
  return layout.ancestry(elements[0] ?? null).find((at) => elements.every((other) => layout.isWithin(other, at)));
}

/** Whether it holds a control with no words, as a chip holds its cross. */
export function isChip(describer: Describer, element: Element): boolean {
  const isCross = (at: Element): boolean =>
    describer.interactivity(at) !== "plain_text" && textOf(describer.layout, at, 2).length < 2;
  return !matches(element, DECLARED) && descendants(describer.layout, element).some(isCross);
}
