// Finds fields marked invalid by ARIA, a class or a red border, and their messages.

import type { Notice } from "../../generated/types.ts";
import type { Layout } from "../see/layout.ts";
import { oneLine, textOf } from "../see/text.ts";
import { attribute } from "../tree.ts";
import { selectorOf } from "./class-words.ts";
import { colourOf } from "./colour.ts";
import { asText } from "./hooks-client.ts";

const MAX_INVALID = 20;
/** Reading a field's style is not free. */
const MAX_STYLED = 40;
/** Angular has `ng-invalid` on a required field from the start, and `invalid:` is a style for a state. */
const INVALID_CLASS = /(?:^|\s)(?!ng-|no-|not-)(?:[\w-]*[-_])?(?:invalid|error|has-danger|is-danger)(?:\s|$)/i;

/** Each invalid field with its message, which may be empty. A focused field may be red for its focus alone. */
export function invalidFields(layout: Layout, fields: Element[], focus: Element | null): Map<Element, string> {
  const isMarked = (field: Element, index: number): boolean =>
    attribute(field, "aria-invalid") === "true" ||
    [field, field.parentElement].some((one) => one && INVALID_CLASS.test(attribute(one, "class"))) ||
    (index < MAX_STYLED && field !== focus && hasRedBorder(layout, field));
  const shown = fields.filter((field, index) => field.isConnected && isMarked(field, index)).slice(0, MAX_INVALID);
  return new Map(shown.filter((field) => layout.shows(field)).map((field) => [field, messageOf(layout, field)]));
}

export function validationNotice(field: Element, text: string, beforeBaseline: boolean, cameAt: number): Notice {
  const age = { beforeBaseline, again: false, byItself: false, cameAt, gone: false, wentAt: null };
  const look = {
    marks: isFilled(field) ? ["filled"] : [],
    selector: selectorOf(field),
    floating: false,
    inFeed: false,
  };
  return { text: asText(oneLine(text), 300), source: "validation", colour: "plain", ...look, ...age };
}

export function isFilled(field: Element): boolean {
  const { type, value } = field as HTMLInputElement;
  return type !== "checkbox" && type !== "radio" && Boolean(value);
}

export function captionOf(field: Element): string {
  const { labels, placeholder, name } = field as HTMLInputElement;
  const label = attribute(field, "aria-label") || labels?.[0]?.textContent?.slice(0, 60).trim();
  return label || placeholder || name || "A field";
}

function hasRedBorder(layout: Layout, field: Element): boolean {
  if (/^(?:checkbox|radio|submit|button|reset|hidden|color|range)$/.test((field as HTMLInputElement).type))
    return false;
  const style = layout.style(field);
  if (style.borderBottomWidth === "0px") return false;
  // A border that is fading to red counts by where it will end.
  const fading = style.transitionDuration === "0s" ? [] : field.getAnimations();
  const ends = fading.map(({ effect }) => (effect as KeyframeEffect | null)?.getKeyframes().at(-1)?.borderBottomColor);
  return colourOf(String(ends.find(Boolean) ?? style.borderBottomColor)) === "red";
}

function messageOf(layout: Layout, field: Element): string {
  if (attribute(field, "aria-invalid") !== "true") return "";
  const ids = attribute(field, "aria-errormessage") || attribute(field, "aria-describedby");
  const root = field.getRootNode() as Document;
  const parts = ids.split(/\s+/).flatMap((id) => (id ? (root.getElementById(id) ?? []) : []));
  return oneLine(parts.map((part) => textOf(layout, part, 200)).join(" "));
}
