// Closed shadow roots. Those made after the library loaded can be read; earlier ones can only be suspected.

import { wrapMethod } from "../../extension/page/hooks/wrap.ts";

const closedRoots = new WeakMap<Element, ShadowRoot>();
const watched = new WeakSet<object>();

export function watchClosedRoots({ Element }: Window & typeof globalThis): void {
  if (watched.has(Element)) return;
  watched.add(Element);
  wrapMethod(Element.prototype, "attachShadow", (native, args, host) => {
    const root = native(...args) as ShadowRoot;
    closedRoots.set(host, root);
    return root;
  });
}

export function shadowRoot(element: Element): ShadowRoot | null {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/** Elements that take up room with nothing readable inside to account for it. */
export function suspectedRoots(): string[] {
  const empty = [...document.querySelectorAll(":empty")].filter((element) => !shadowRoot(element));
  return empty.filter(hidesContent).map(({ localName }) => `<${localName}> (a closed shadow root)`);
}

function hidesContent(element: Element): boolean {
  const isCustom = element.localName.includes("-") && element.matches(":defined");
  if (!(isCustom || /^(div|span|section|p)$/.test(element.localName))) return false;
  if (element.getBoundingClientRect().height === 0 || !element.checkVisibility()) return false;
  if (["::before", "::after"].some((part) => getComputedStyle(element, part).content !== "none")) return false;
  if (isCustom) return true;
  const { position, minHeight, paddingBlock, aspectRatio, display } = getComputedStyle(element);
  const inFlow = /^(static|relative)$/.test(position) && display === "block" && aspectRatio === "auto";
  const unsized = element.computedStyleMap?.().get("height")?.toString() === "auto" && minHeight === "0px";
  return inFlow && unsized && paddingBlock === "0px" && element.clientHeight > 0;
}
