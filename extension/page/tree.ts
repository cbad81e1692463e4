// The composed tree: what is rendered, through shadow roots and slots.

import type { Page } from "./page.ts";

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

export function isTag<Tag extends keyof HTMLElementTagNameMap>(
  node: Node | null | undefined,
  tag: Tag,
): node is HTMLElementTagNameMap[Tag] {
  return (node as Element | null | undefined)?.localName === tag;
}

export function childrenOf(page: Page, element: Element): Iterable<Node> {
  if (isTag(element, "slot")) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  return (page.shadowRoot(element) ?? element).childNodes;
}

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  return parent && (isElement(parent) ? parent : ((parent as ShadowRoot).host ?? null));
}

/** The element itself, then each one above it. */
export function* ancestry(element: Element | null): Generator<Element> {
  for (let at = element; at; at = parentOf(at)) yield at;
}

export function isWithin(element: Element | null, ancestor: Element): boolean {
  for (const at of ancestry(element)) if (at === ancestor) return true;
  return false;
}

/** The innermost element at a point of this frame's viewport. */
export function elementAt(page: Page, x: number, y: number): Element | null {
  let element = page.document.elementsFromPoint(x, y).find((found) => !page.isOurs(found)) ?? null;
  while (element) {
    const inner = page.shadowRoot(element)?.elementFromPoint(x, y);
    if (!inner || isWithin(element, inner)) break;
    element = inner;
  }
  return element;
}

/** The innermost element that has the focus. */
export function focusedElement(page: Page): Element | null {
  let element = page.document.activeElement;
  while (element) {
    const inner = page.shadowRoot(element)?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}
