// Where the focus goes on a click or a Tab.

import type { Page } from "../page.ts";
import { ancestry, childrenOf, focusedElement, isElement, isTag, matches } from "../tree.ts";

const FOCUSABLE =
  "a[href], area[href], button, input, select, textarea, summary, iframe, audio[controls], video[controls], [tabindex]";

function isEditingHost(element: Element): boolean {
  return (element as HTMLElement).isContentEditable === true && !element.parentElement?.isContentEditable;
}

function isFocusable(element: Element): boolean {
  return (matches(element, FOCUSABLE) || isEditingHost(element)) && !matches(element, ":disabled");
}

export function focusableAround(element: Element): Element | null {
  return [...ancestry(element)].find(isFocusable) ?? null;
}

/**
 * Moves or clears the focus. The browser sends no focus events while the page is unfocused, as when the user is in the
 * panel, so they are then simulated. `leaving` runs first, to send the field's `change`.
 */
export function moveFocus(page: Page, to: Element | null, leaving: () => void): void {
  const active = focusedElement(page);
  if (active === to) return;
  const from = active === page.document.body && !isEditingHost(active) ? null : active;
  const fired = new Set<string>();
  const note = (event: Event): void => void fired.add(event.type);
  // Focus events within one shadow tree do not reach the window.
  const listeners = [page.window, from, to];
  for (const target of listeners) for (const type of ["blur", "focus"]) target?.addEventListener(type, note, true);
  leaving();
  if (to) (to as HTMLElement).focus({ preventScroll: true });
  else (from as HTMLElement | null)?.blur();
  for (const target of listeners) for (const type of ["blur", "focus"]) target?.removeEventListener(type, note, true);

  const now = focusedElement(page);
  if (now === active) return;
  const announce = (target: Element, type: string, bubbling: string, relatedTarget: Element | null): void => {
    target.dispatchEvent(new page.window.FocusEvent(type, { composed: true, relatedTarget }));
    target.dispatchEvent(new page.window.FocusEvent(bubbling, { composed: true, bubbles: true, relatedTarget }));
  };
  if (from && !fired.has("blur")) announce(from, "blur", "focusout", to);
  if (to && now && !fired.has("focus")) announce(now, "focus", "focusin", from);
}

/** The element that Tab, or Shift+Tab, goes to from `from`. */
export function nextTabStop(page: Page, from: Element, backwards: boolean): Element | undefined {
  const stops: Element[] = [];
  const walk = (element: Element): void => {
    if (element.hasAttribute("inert") || page.isOurs(element)) return;
    if (element === from || isTabStop(element, from)) stops.push(element);
    for (const child of childrenOf(page, element)) if (isElement(child)) walk(child);
  };
  walk([...ancestry(from)].find((above) => matches(above, "dialog:modal")) ?? page.document.documentElement);
  const rank = (element: Element): number => Math.max((element as HTMLElement).tabIndex, 0) || 2 ** 15;
  if (from === page.document.body) stops.splice(stops.indexOf(from), 1);
  stops.sort((one, other) => rank(one) - rank(other));
  if (backwards) stops.reverse();
  return stops[(stops.indexOf(from) + 1) % stops.length];
}

function isTabStop(element: Element, from: Element): boolean {
  if (!isFocusable(element) || Number(element.getAttribute("tabindex")) < 0) return false;
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  if (!isTag(element, "input") || element.type !== "radio") return true;
  const group = radioGroup(element);
  return !group.some((radio) => radio === from) && (element.checked || !group.some((radio) => radio.checked));
}

export function radioGroup(radio: HTMLInputElement): HTMLInputElement[] {
  if (radio.name === "") return [radio];
  const radios = (radio.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("input[type=radio]");
  return [...radios].filter((other) => other.name === radio.name && other.form === radio.form && !other.disabled);
}
