// Helpers for walking the composed tree, through shadow roots and slots.

import type { Page } from "./page.ts";

const MAY_HOST = /-|^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

export function isElement(node: Node): node is Element {
  const type = node.nodeType;
  return type === 1 || typeof type === "object";
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

export function tagOf(element: Element): string {
  const tag = element.localName;
  return typeof tag === "object" ? "form" : tag;
}

export function isTag<Tag extends keyof HTMLElementTagNameMap>(
  node: Node | null | undefined,
  tag: Tag,
): node is HTMLElementTagNameMap[Tag] {
  return !!node && tagOf(node as Element) === tag;
}

/** Wraps a form so that its DOM properties are not shadowed by its fields, such as `<input name="children">`. */
export function unshadowed<T extends Node>(node: T): T {
  if (!isTag(node, "form")) return node;
  return new Proxy(node, {
    get(form, key) {
      const value = Reflect.get(Object.getPrototypeOf(form), key, form);
      return typeof value === "function" ? value.bind(form) : value;
    },
  });
}

/** An attribute's value, or "" without it. */
export function attribute(element: Element, name: string): string {
  return unshadowed(element).getAttribute(name) ?? "";
}

export function matches(element: Element, selector: string): boolean {
  return unshadowed(element).matches(selector);
}

/** Asking the host for a closed root is slow, so only elements that can have one are asked about. */
export function shadowOf(page: Page, element: Element): ShadowRoot | null {
  return MAY_HOST.test(tagOf(element)) ? page.shadowRoot(element) : null;
}

export function childrenOf(page: Page, element: Element): ArrayLike<Node> & Iterable<Node> {
  if (isTag(element, "slot")) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  return (shadowOf(page, element) ?? unshadowed(element)).childNodes;
}

/** With `page`, it also finds a slot in a closed root, for which `assignedSlot` is null. */
export function parentOf(node: Node, page?: Page): Element | null {
  const { assignedSlot, parentNode } = unshadowed(node as Element);
  if (assignedSlot || !parentNode) return assignedSlot ?? null;
  if (!isElement(parentNode)) return parentNode.nodeType === 11 ? ((parentNode as ShadowRoot).host ?? null) : null;
  const root = page && shadowOf(page, parentNode);
  if (!root) return parentNode;
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parentNode;
}

/** The element itself, then each one above it. */
export function* ancestry(element: Element | null, page?: Page): Generator<Element> {
  for (let at = element; at; at = parentOf(at, page)) yield at;
}

export function isWithin(element: Element | null, ancestor: Element, page?: Page): boolean {
  for (const at of ancestry(element, page)) if (at === ancestor) return true;
  return false;
}

/** The innermost element at a point of this frame's viewport. */
export function elementAt(page: Page, x: number, y: number): Element | null {
  let element = page.document.elementFromPoint(x, y);
  if (element && page.isOurs(element)) {
    element = page.document.elementsFromPoint(x, y).find((found) => !page.isOurs(found)) ?? null;
  }
  while (element) {
    const inner = shadowOf(page, element)?.elementFromPoint(x, y);
    if (!inner || isWithin(element, inner)) break;
    element = inner;
  }
  return element;
}

/** The innermost element that has the focus. */
export function focusedElement(page: Page): Element | null {
  let element = page.document.activeElement;
  while (element) {
    const inner = shadowOf(page, element)?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}
