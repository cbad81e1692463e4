// Works out an element's role and field type, and how strong the evidence is that it is interactive.

import { getRole } from "dom-accessibility-api";
import type { Field, Interactivity } from "../../generated/types.ts";
import { LISTENS } from "../hooks/listeners.ts";
import { attribute, isTag, matches, tagOf, unshadowed } from "../tree.ts";
import { isClear, type Layout } from "./layout.ts";

const WIDGETS = [
  ...["button", "link", "checkbox", "radio", "switch", "tab", "option", "treeitem", "slider", "spinbutton"],
  ...["menuitem", "menuitemcheckbox", "menuitemradio", "textbox", "searchbox", "combobox"],
];
const EDITABLE = '[contenteditable]:not([contenteditable="false"])';
const NATIVE = `a[href], button, input:not([type="hidden"]), select, textarea, summary, option, ${EDITABLE}`;
/** Elements that are controls by their tag or their ARIA role. */
export const DECLARED = `${NATIVE}, ${withRole(WIDGETS)}`;
export const FIELDS = [
  'input:not([type="hidden"], [type="button"], [type="submit"], [type="reset"], [type="image"]), select, textarea',
  EDITABLE,
  withRole(["textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "slider", "spinbutton"]),
].join(", ");
export const SUBMIT = 'button:not([type="button"], [type="reset"]), input[type="submit"], input[type="image"]';

const PRESS_ATTRIBUTES =
  '[onclick], [ondblclick], [onmousedown], [ng-click], [data-ng-click], [data-action*="click"], [hx-get], [hx-post], ' +
  '[data-bs-toggle], [data-toggle], [draggable="true"], [aria-haspopup]:not([aria-haspopup="false"]), [aria-expanded]';
const CARD = /cc-(?:number|csc|exp)|card.?(?:num|no\b|code)|credit.?card|ccnum|\bcv[vc]2?\b|\bcsc\b|security.?code/i;
const INPUT_FIELDS: Record<string, Field | null> = {
  ...{
    range: "slider",
    file: "file",
    checkbox: null,
    radio: null,
    button: null,
    submit: null,
    reset: null,
    image: null,
  },
  ...{ date: "picker", time: "picker", month: "picker", week: "picker", color: "picker", "datetime-local": "picker" },
};

export const FORMATS = new Map([
  ["date", "a date such as 2027-03-24"],
  ["time", "a time such as 14:30"],
  ["datetime-local", "a date and time such as 2027-03-24T14:30"],
  ["month", "a month such as 2027-03"],
  ["week", "a week such as 2027-W12"],
  ["color", "a colour such as #33aa55"],
  ["range", "a number"],
]);

/** Fields once seen as passwords. They stay secret after a "show password" button changes their type. */
const passwords = new WeakSet<Element>();

/** The bare `[role]` comes first so that most elements fail at once. */
function withRole(roles: string[]): string {
  return `[role]:is(${roles.map((role) => `[role~="${role}"]`).join(", ")})`;
}

export function isDeclared(element: Element): boolean {
  return matches(element, DECLARED) || isDesignMode(element);
}

export function interactivityOf(layout: Layout, element: Element): Interactivity {
  if (matches(element, NATIVE) || isDesignMode(element)) return "native";
  if (matches(element, DECLARED)) return "role";
  if (/^(?:html|body|form|iframe|slot)$/.test(tagOf(element))) return "plain_text";
  if (isTag(element, "label") && element.control) return "plain_text";
  if (matches(element, PRESS_ATTRIBUTES) || listens(layout, element)) return "listener";
  return hasOwnPointer(layout, element) || isLinkInRow(layout, element) ? "cursor" : "plain_text";
}

/** Whether it is drawn as a link inside something clickable, where its own cursor cannot tell it apart. */
function isLinkInRow(layout: Layout, element: Element): boolean {
  const style = layout.style(element);
  const isAnchor = isTag(element, "a");
  if (!isAnchor && style.cursor !== "pointer") return false;
  const above = layout.ancestry(element).slice(1, 6);
  if (!above[0] || above.some((at) => matches(at, "a, label") || isDeclared(at))) return false;
  if (isAnchor) {
    const isPressed = (at: Element): boolean => matches(at, PRESS_ATTRIBUTES) || listens(layout, at);
    const isRow = (at: Element): boolean => matches(at, 'tr, li, [role="row"]') && isPressed(at);
    return !matches(element, "[name], :empty") && (style.cursor === "pointer" || above.some(isRow));
  }
  if (matches(element, 'tr, li, [role="row"]') || !/\S/.test(element.firstChild?.nodeValue ?? "")) return false;
  if (style.textDecorationLine === "underline" || /(?:^|[\s_-])link(?:$|\s)/.test(attribute(element, "class")))
    return true;
  const [red = 0, green = 0, blue = 0] = style.color.match(/[\d.]+/g)?.map(Number) ?? [];
  const isBlue = blue > red + 90 && blue > green + 20;
  return isBlue && style.color !== layout.style(above[0]).color && isClear(style.backgroundColor);
}

function listens({ page }: Layout, element: Element): boolean {
  return !element.dispatchEvent(new page.window.Event(LISTENS, { cancelable: true }));
}

/** A cursor is inherited, so only the outermost element that has it counts. */
export function hasOwnPointer(layout: Layout, element: Element): boolean {
  const { cursor } = layout.style(element);
  if (!/^(?:pointer|grab|move)$/.test(cursor)) return false;
  const parent = layout.parent(element);
  return !parent || layout.style(parent).cursor !== cursor;
}

function isDesignMode(element: Element): boolean {
  return isTag(element, "body") && element.ownerDocument.designMode === "on";
}

/** The ARIA role, or "" for an element that has none worth saying. */
export function ariaRole(element: Element): string {
  const role = getRole(unshadowed(element)) ?? "";
  return /^(?:generic|presentation|none|document|paragraph)$/.test(role) ? "" : role;
}

export function roleOf(element: Element, interactivity: Interactivity, field: Field | null): string {
  const role = ariaRole(element);
  if (field && !WIDGETS.includes(role) && role !== "listbox") return field === "file" ? "button" : "textbox";
  if (interactivity === "plain_text") return role || "text";
  if (interactivity === "native" || interactivity === "role") return role || (isTag(element, "a") ? "link" : "button");
  if (isTag(element, "canvas")) return "img";
  return role || (isTag(element, "a") ? "link" : "button");
}

export function fieldOf(layout: Layout, element: Element): Field | null {
  if (isTag(element, "select")) return "select";
  if (isTag(element, "textarea")) return "text";
  if (isTag(element, "input")) {
    const special = INPUT_FIELDS[element.type];
    if (special !== undefined) return special;
    const clues = ["autocomplete", "name", "id", "aria-label", "placeholder"].map((name) => attribute(element, name));
    const masked = /disc|circle|square/.test(layout.style(element).getPropertyValue("-webkit-text-security"));
    // Lists ask for a new password only to keep the browser's own suggestions away.
    const isDeclaredSo = clues[0]?.includes("password") && !matches(element, '[role~="combobox"], [aria-autocomplete]');
    if (element.type === "password" || masked || isDeclaredSo) passwords.add(element);
    if (passwords.has(element)) return "password";
    return clues.some(isCardName) ? "card" : "text";
  }
  if (matches(element, EDITABLE) || isDesignMode(element)) return "editor";
  if (matches(element, '[role~="slider"]')) return "slider";
  return matches(element, '[role~="textbox"], [role~="searchbox"]') ? "editor" : null;
}

export function isCardName(name: string): boolean {
  return CARD.test(name.replaceAll("_", "-"));
}

export function isDisabled(layout: Layout, element: Element): boolean {
  if (
    matches(element, "a.disabled, .btn.disabled") ||
    (isTag(element, "label") && element.control?.matches(":disabled"))
  ) {
    return true;
  }
  // A disabled fieldset disables its controls, which `:disabled` knows, but not its links or its legend.
  return layout.ancestry(element).some((at) => matches(at, ':disabled:not(fieldset), [aria-disabled="true"]'));
}
