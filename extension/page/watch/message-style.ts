// Describes how a line of text is presented: the role, class words and colour of it and its wrappers.

import type { Colour, Notice, NoticeSource } from "../../generated/types.ts";
import { heightOf, widthOf } from "../see/box.ts";
import { type Layout, remember } from "../see/layout.ts";
import { attribute, tagOf, unshadowed } from "../tree.ts";
import { classWordsOf, hasMessageWord, selectorOf } from "./class-words.ts";
import { colourOf } from "./colour.ts";

const MAX_WRAPPERS = 7;
/** A wrapper with more elements than this is a part of the page, not of the message. */
const MAX_WRAPPED = 24;
/** A live dialog may carry many hidden parts around few words. */
const MAX_LIVE = { elements: 80, characters: 300 };

export type MessageStyle = Pick<Notice, "source" | "marks" | "colour" | "selector" | "floating" | "inFeed">;

interface Wrapper extends Pick<Notice, "source" | "marks" | "colour"> {
  element: Element;
}

const known = new WeakMap<Layout, Map<Element, Wrapper | null>>();

export function messageStyleOf(layout: Layout, holder: Element): MessageStyle {
  const seen = known.get(layout) ?? new Map<Element, Wrapper | null>();
  known.set(layout, seen);
  const wrappers: Wrapper[] = [];
  for (const element of layout.ancestry(holder).slice(0, MAX_WRAPPERS)) {
    const wrapper = remember(seen, element, () => wrapperOf(layout, element));
    if (!wrapper) break;
    wrappers.push(wrapper);
  }
  const sources = wrappers.map(({ source }) => source);
  const icons = iconsBeside(layout, wrappers);
  const colours = [colourOf(layout.style(holder).color), ...wrappers.map(({ colour }) => colour)];
  const box = wrappers.find(({ source, marks }) => isLive(source) || hasMessageWord(marks));
  return {
    selector: selectorOf(box?.element ?? holder),
    floating: wrappers.some(({ element }) => layout.style(element).position === "fixed"),
    inFeed:
      holder.closest("[role=log], [role=feed]") !== null || wrappers.some(({ element }) => hasSimilarSibling(element)),
    source: (["alert", "status", "heading"] as const).find((source) => sources.includes(source)) ?? "text",
    marks: [...new Set([...wrappers.flatMap(({ marks }) => marks), ...icons.flatMap(classWordsOf)])].slice(0, 60),
    colour:
      [...colours, ...icons.flatMap((icon) => iconColours(layout, icon))].find((colour) => colour !== "plain") ??
      "plain",
  };
}

/** Whether it has a sibling of the same kind, as a chat message or a comment does. */
function hasSimilarSibling(element: Element): boolean {
  const kindOf = (one: Element): string => `${tagOf(one)} ${attribute(one, "class").split(" ")[0]}`;
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  return (
    /message|msg|comment|post|bubble|entry|item|card|note|reply|line/i.test(kindOf(element)) &&
    siblings.some((sibling) => sibling?.firstChild && kindOf(sibling) === kindOf(element))
  );
}

/** The style facts of one wrapper, or null if it is too large to be part of the message. */
function wrapperOf(layout: Layout, element: Element): Wrapper | null {
  if (/^(?:html|body|main|form)$/.test(tagOf(element))) return null;
  const inside = element.getElementsByTagName("*");
  const source = sourceOf(element);
  const isBrief = (): boolean =>
    !inside.item(MAX_LIVE.elements) && (element.textContent ?? "").replace(/\s+/g, " ").length <= MAX_LIVE.characters;
  if (inside.item(MAX_WRAPPED) && !(isLive(source) && isBrief())) return null;
  const marks = classWordsOf(element);
  const tinted = isLive(source) || hasMessageWord(marks) || heightOf(layout.box(element)) < 160;
  return { element, source, marks, colour: tinted ? boxColour(layout.style(element)) : "plain" };
}

/** The icons in or just outside the nearest message box. */
function iconsBeside(layout: Layout, wrappers: Wrapper[]): Element[] {
  const first = wrappers.findIndex(({ source, marks }) => isLive(source) || hasMessageWord(marks));
  for (const { element } of first < 0 ? [] : wrappers.slice(first, first + 3)) {
    const icons = [...unshadowed(element).getElementsByTagName("*")].filter((inner) => isIcon(layout, inner));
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

function boxColour(style: CSSStyleDeclaration): Colour {
  const background = colourOf(style.backgroundColor, "background");
  if (background !== "plain") return background;
  return Number.parseFloat(style.borderLeftWidth) > 0 ? colourOf(style.borderLeftColor) : "plain";
}

function iconColours(layout: Layout, icon: Element): Colour[] {
  const style = layout.style(icon);
  return [colourOf(style.color), colourOf(style.fill), boxColour(style)];
}

function isIcon(layout: Layout, element: Element): boolean {
  if (element.closest("button, a") || layout.isHidden(element)) return false;
  if (/^(?:svg|i)$/.test(tagOf(element)) || /icon/i.test(attribute(element, "class"))) return true;
  const box = layout.box(element);
  const isDisc = widthOf(box) >= 16 && widthOf(box) <= 48 && Math.abs(widthOf(box) - heightOf(box)) < 2;
  return isDisc && !element.firstChild && tagOf(element) !== "input";
}
