// Describes how a line of text is presented: the role, class words and colour of it and its wrappers.

import type { Colour, Notice, NoticeSource } from "../../generated/types.ts";
import { heightOf, widthOf } from "../see/box.ts";
import { remember, type Sight } from "../see/visibility.ts";
import { attribute, tagOf, unshadowed } from "../tree.ts";
import { colourOf } from "./hue.ts";
import { marksOf, namesMessage, selectorOf } from "./marks.ts";

const MAX_WRAPPERS = 7;
/** A wrapper with more elements than this is a part of the page, not of the message. */
const MAX_WRAPPED = 24;
/** A live dialog may carry many hidden parts around few words. */
const MAX_LIVE = { elements: 80, characters: 300 };

export type Dress = Pick<Notice, "source" | "marks" | "colour" | "selector" | "floating" | "inFeed">;

interface Wrapper extends Pick<Notice, "source" | "marks" | "colour"> {
  element: Element;
}

const known = new WeakMap<Sight, Map<Element, Wrapper | null>>();

export function dressOf(sight: Sight, holder: Element): Dress {
  const seen = known.get(sight) ?? new Map<Element, Wrapper | null>();
  known.set(sight, seen);
  const wrappers: Wrapper[] = [];
  for (const element of sight.ancestry(holder).slice(0, MAX_WRAPPERS)) {
    const wrapper = remember(seen, element, () => wrapperOf(sight, element));
    if (!wrapper) break;
    wrappers.push(wrapper);
  }
  const sources = wrappers.map(({ source }) => source);
  const icons = iconsBeside(sight, wrappers);
  const hues = [colourOf(sight.style(holder).color), ...wrappers.map(({ colour }) => colour)];
  const box = wrappers.find(({ source, marks }) => isLive(source) || namesMessage(marks));
  return {
    selector: selectorOf(box?.element ?? holder),
    floating: wrappers.some(({ element }) => sight.style(element).position === "fixed"),
    inFeed: holder.closest("[role=log], [role=feed]") !== null || wrappers.some(({ element }) => hasTwin(element)),
    source: (["alert", "status", "heading"] as const).find((source) => sources.includes(source)) ?? "text",
    marks: [...new Set([...wrappers.flatMap(({ marks }) => marks), ...icons.flatMap(marksOf)])].slice(0, 60),
    colour:
      [...hues, ...icons.flatMap((icon) => iconHues(sight, icon))].find((colour) => colour !== "plain") ?? "plain",
  };
}

/** Whether it has a sibling of the same kind, as a chat message or a comment does. */
function hasTwin(element: Element): boolean {
  const kindOf = (one: Element): string => `${tagOf(one)} ${attribute(one, "class").split(" ")[0]}`;
  const twins = [element.previousElementSibling, element.nextElementSibling];
  return (
    /message|msg|comment|post|bubble|entry|item|card|note|reply|line/i.test(kindOf(element)) &&
    twins.some((twin) => twin?.firstChild && kindOf(twin) === kindOf(element))
  );
}

/** The style facts of one wrapper, or null if it is too large to be part of the message. */
function wrapperOf(sight: Sight, element: Element): Wrapper | null {
  if (/^(?:html|body|main|form)$/.test(tagOf(element))) return null;
  const inside = element.getElementsByTagName("*");
  const source = sourceOf(element);
  const isBrief = (): boolean =>
    !inside.item(MAX_LIVE.elements) && (element.textContent ?? "").replace(/\s+/g, " ").length <= MAX_LIVE.characters;
  if (inside.item(MAX_WRAPPED) && !(isLive(source) && isBrief())) return null;
  const marks = marksOf(element);
  const tinted = isLive(source) || namesMessage(marks) || heightOf(sight.box(element)) < 160;
  return { element, source, marks, colour: tinted ? boxHue(sight.style(element)) : "plain" };
}

/** The icons in or just outside the nearest message box. */
function iconsBeside(sight: Sight, wrappers: Wrapper[]): Element[] {
  const first = wrappers.findIndex(({ source, marks }) => isLive(source) || namesMessage(marks));
  for (const { element } of first < 0 ? [] : wrappers.slice(first, first + 3)) {
    const icons = [...unshadowed(element).getElementsByTagName("*")].filter((inner) => isIcon(sight, inner));
    if (icons.length > 0) return icons.slice(0, 4);
  }
  return [];
}

function sourceOf(element: Element): NoticeSource {
  const role = attribute(element, "role");
  const live = attribute(element, "aria-live");
  if (role === "alert" || role === "alertdialog") return "alert";
  if (role === "status" || tagOf(element) === "output" || live === "polite") return "status";
  if (live === "assertive") return role === "dialog" ? "status" : "alert";
  return role === "heading" || /^h[1-6]$/.test(tagOf(element)) ? "heading" : "text";
}

function isLive(source: NoticeSource): boolean {
  return source === "alert" || source === "status";
}

function boxHue(style: CSSStyleDeclaration): Colour {
  const background = colourOf(style.backgroundColor, "background");
  if (background !== "plain") return background;
  return Number.parseFloat(style.borderLeftWidth) > 0 ? colourOf(style.borderLeftColor) : "plain";
}

function iconHues(sight: Sight, icon: Element): Colour[] {
  const style = sight.style(icon);
  return [colourOf(style.color), colourOf(style.fill), boxHue(style)];
}

function isIcon(sight: Sight, element: Element): boolean {
  if (element.closest("button, a") || sight.isConcealed(element)) return false;
  if (/^(?:svg|i)$/.test(tagOf(element)) || /icon/i.test(attribute(element, "class"))) return true;
  const box = sight.box(element);
  const isDisc = widthOf(box) >= 16 && widthOf(box) <= 48 && Math.abs(widthOf(box) - heightOf(box)) < 2;
  return isDisc && !element.firstChild && tagOf(element) !== "input";
}
