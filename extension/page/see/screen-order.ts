// Puts elements in the order in which they show, where a style or a script has moved them out of the DOM's order.

import { tagOf } from "../tree.ts";
import { isSizeable } from "./box.ts";
import type { Layout } from "./layout.ts";

/** `elements` are in the DOM's order. Columns are read one after the other, as they are in the DOM. */
export function inScreenOrder(layout: Layout, elements: Element[]): Element[] {
  const lines = new Map(elements.map((element) => [element, layout.ancestry(element).toReversed()]));
  return elements.toSorted((one, other) => {
    const [ones, others] = [lines.get(one) ?? [], lines.get(other) ?? []];
    const depth = ones.findIndex((at, level) => at !== others[level]);
    const [parent, first, second] = [ones[depth - 1], ones[depth], others[depth]];
    return parent && first && second ? compareSiblings(layout, parent, first, second) : 0;
  });
}

function compareSiblings(layout: Layout, parent: Element, first: Element, second: Element): number {
  const styles = [first, second].map((sibling) => layout.style(sibling));
  const isPlaced = ({ position, transform, float, top }: CSSStyleDeclaration): boolean =>
    position === "absolute" || transform !== "none" || float !== "none" || (position === "relative" && top !== "0px");
  const { display, direction, flexDirection, gridAutoFlow } = layout.style(parent);
  const mayHaveMoved = /flex|grid/.test(display) || (tagOf(first) === tagOf(second) && styles.some(isPlaced));
  const [one, other] = [layout.box(first), layout.box(second)];
  if (!mayHaveMoved || !isSizeable(one) || !isSizeable(other)) return 0;
  if (styles.some(({ position }) => position === "fixed")) return 0;
  const down = one.bottom <= other.top + 2 ? -1 : other.bottom <= one.top + 2 ? 1 : 0;
  const right = one.right <= other.left + 2 ? -1 : other.right <= one.left + 2 ? 1 : 0;
  const across = direction === "rtl" ? -right : right;
  const runsDown = /grid/.test(display) && gridAutoFlow.startsWith("column");
  const isRow = /flex/.test(display) && flexDirection.startsWith("row") && layout.style(parent).flexWrap === "nowrap";
  return runsDown || isRow ? across || down : down || across;
}
