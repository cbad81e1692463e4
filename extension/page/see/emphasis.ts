// Finds how a control stands out from those like it: as the open tab, or as a bold row.

import type { Emphasis } from "../../generated/types.ts";
import { attribute, matches, tagOf, unshadowed } from "../tree.ts";
import { centreOf } from "./box.ts";
import { isClear, type Layout, remember } from "./layout.ts";
import { FIELDS } from "./role.ts";
import { isBoldText, neighboursOf, type Rows } from "./rows.ts";

const SAYS_CURRENT =
  '[aria-current]:not([aria-current="false"], [aria-current=""]), [data-state="active"], ' +
  ':is([data-active], [data-selected]):not([data-active="false"], [data-selected="false"])';
const CURRENT_CLASS = /(?:^|[-_])(?<!(?:not|non|in|un)[-_])(?:active|selected|current)(?:$|_|-(?:tab|item|link|page))/i;
const MAX_SERIES = 12;

interface Look {
  bold: boolean;
  underline: string;
  background: string;
}

export class Emphases {
  readonly #looks = new Map<Element, Look>();

  constructor(
    readonly layout: Layout,
    readonly rows: Rows,
  ) {}

  of(element: Element): Emphasis | null {
    if (matches(element, FIELDS)) return null;
    const wrapped = this.#withWrappers(element);
    if (wrapped.some((at) => matches(at, SAYS_CURRENT))) return "current";
    const item = wrapped.at(-1) ?? element;
    const hasState = matches(element, "[aria-selected], [aria-pressed], [aria-checked], option");
    const others = hasState
      ? []
      : neighboursOf(item, MAX_SERIES).filter((at) => at !== item && tagOf(at) === tagOf(item));
    const isBold = this.rows.isBoldPart(element);
    // On a table's row, such a class is as likely to describe the record.
    const isMarked = !matches(item, "tr, td") && wrapped.some(hasCurrentClass);
    if (isMarked && others.some((other) => !partsOf(other).some(hasCurrentClass))) return "current";
    return this.#byLook(item, others) ?? (isBold ? "bold" : null);
  }

  /** The element, and the ancestors that hold nothing else. */
  #withWrappers(element: Element): Element[] {
    const line = this.layout.ancestry(element).slice(0, 3);
    const end = line.findIndex((at) => at !== element && unshadowed(at).childElementCount !== 1);
    return end < 0 ? line : line.slice(0, end);
  }

  /** Compares it with the others on its line, which must all look alike. */
  #byLook(item: Element, siblings: Element[]): Emphasis | null {
    const { layout } = this;
    if (siblings.length === 0 || matches(item, "td, th") || !/\S/.test(item.textContent ?? "")) return null;
    const { y } = centreOf(layout.box(item));
    const level = siblings.filter((at) => Math.abs(centreOf(layout.box(at)).y - y) < 6 && at.textContent?.trim());
    // What the pointer rests on looks different for that reason alone.
    const others = level.filter((at) => !matches(at, ":hover")).map((at) => this.#lookOf(at));
    const [own, [usual]] = [this.#lookOf(item), others];
    const differs = (key: keyof Look): boolean =>
      !!usual && own[key] !== usual[key] && others.every((other) => other[key] === usual[key]);
    if (own.underline && differs("underline") && (others.length > 1 || !usual?.underline)) return "current";
    if (others.length < 2) return null;
    if (own.bold && differs("bold")) return "current";
    return differs("background") && !matches(item, ":hover") ? "highlighted" : null;
  }

  #lookOf(item: Element): Look {
    return remember(this.#looks, item, () => {
      const parts = partsOf(item);
      const styles = parts.map((at) => this.layout.style(at));
      return {
        bold: isBoldText(this.layout, parts.at(-1) ?? item),
        underline: styles.map(underlineOf).join(""),
        background: styles.map(({ backgroundColor }) => (isClear(backgroundColor) ? "" : backgroundColor)).join(""),
      };
    });
  }
}

/** The item, and what it merely wraps. */
function partsOf(item: Element): Element[] {
  const { childElementCount, firstElementChild } = unshadowed(item);
  const wraps = childElementCount === 1 && firstElementChild?.textContent?.trim() === item.textContent?.trim();
  return wraps && firstElementChild ? [item, ...partsOf(firstElementChild)] : [item];
}

function hasCurrentClass(element: Element): boolean {
  const names = attribute(element, "class").replace(/([a-z])([A-Z])/g, "$1-$2");
  // A name with a colon is a style for some state, as in `hover:bg-active`.
  return names.split(/\s+/).some((name) => !name.includes(":") && CURRENT_CLASS.test(name));
}

/** The colour of a line that is drawn under it and not around it. */
function underlineOf(style: CSSStyleDeclaration): string {
  const isUnder = Number.parseFloat(style.borderBottomWidth) > Number.parseFloat(style.borderLeftWidth);
  if (isUnder && !isClear(style.borderBottomColor)) return style.borderBottomColor;
  return / 0px -\d+px 0px 0px inset$/.test(style.boxShadow) ? style.boxShadow : "";
}
