// Walks the elements that make up one widget, through shadow roots and slots.

import { childrenOf, isElement, isText, matches } from "../../tree.ts";
import type { Describer } from "../describe.ts";
import { visibleElementOf } from "../hidden-inputs.ts";
import type { Layout } from "../layout.ts";
import { DECLARED } from "../role.ts";
import { oneLine } from "../text.ts";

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

/** The controls inside `root`. One that merely listens is left out if it holds others. */
export function controlsIn(describer: Describer, root: Element): Element[] {
  const { layout } = describer;
  const all = descendants(layout, root, (element) => matches(element, "button, a[href]")).filter(
    (element) => describer.interactivity(element) !== "plain_text" && visibleElementOf(layout, element),
  );
  const holders = new Set(all.flatMap((element) => layout.ancestry(element).slice(1)));
  return all.filter((element) => matches(element, DECLARED) || !holders.has(element));
}

export function commonAncestor(layout: Layout, elements: Element[]): Element | undefined {
  return layout.ancestry(elements[0] ?? null).find((at) => elements.every((other) => layout.isWithin(other, at)));
}
