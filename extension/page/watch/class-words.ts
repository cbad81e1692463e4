// Extracts the words in an element's tag, classes, id and data attributes, which hint at its purpose.

import { attribute, tagOf } from "../tree.ts";

const NAMING = ["class", "id", "role", "type", "variant", "status", "severity", "intent", "kind", "appearance"];
const DATA = ["type", "variant", "status", "state", "severity", "testid", "slot"].map((name) => `data-${name}`);
const MESSAGE =
  /alert|status|error|danger|invalid|fail|success|warn|toast|snack|notif|notice|flash|message|feedback|empty/i;
const MAX_WORDS = 24;

/** Lower-case words from its tag, classes, id and data attributes: `MuiAlert-colorError` gives `alert` and `error`. */
export function classWordsOf(element: Element): string[] {
  const naming = [...NAMING, ...DATA].filter((name) => name !== "id" || !isAnchor(element));
  const names = naming.flatMap((name) => attribute(element, name).slice(0, 600).split(/\s+/));
  // Skip variants such as `invalid:border-red`, which style a state that the element need not be in.
  const spelt = [tagOf(element), ...names.filter((name) => !/[:[]/.test(name))].join(" ");
  const words = spelt
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z]{2,20}/g);
  return [...new Set(words)].slice(0, MAX_WORDS);
}

/** Whether it is a heading that links to itself. Its id only repeats its text, so is no hint. */
function isAnchor(element: Element): boolean {
  const heading = tagOf(element) === "section" ? element.firstElementChild : element;
  if (!heading || !/^h[1-6]$/.test(tagOf(heading))) return false;
  return [...heading.querySelectorAll("a")].some((link) => attribute(link, "href") === `#${attribute(element, "id")}`);
}

/** The element as a selector would name it, so that a person can find it: `div#note.alert.alert-danger`. */
export function selectorOf(element: Element): string {
  const id = attribute(element, "id");
  const classes = attribute(element, "class").match(/\S+/g) ?? [];
  return `${tagOf(element)}${id && `#${id}`}${classes
    .slice(0, 3)
    .map((name) => `.${name}`)
    .join("")}`
    .slice(0, 80)
    .toWellFormed();
}

/** A quick test, with false positives, of whether the element may hold a message. */
export function mayHoldMessage(element: Element): boolean {
  if (!element.hasAttributes()) return false;
  const said = `${attribute(element, "class")} ${attribute(element, "id")} ${attribute(element, "role")}`;
  return MESSAGE.test(said) || attribute(element, "aria-live") !== "";
}

export function hasMessageWord(words: string[]): boolean {
  return words.some((word) => MESSAGE.test(word));
}
