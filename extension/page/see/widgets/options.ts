// Finds the options that lists offer, whatever their markup, and the icons of an option or a chip.

import type { Element as Described } from "../../../generated/types.ts";
import { attribute, matches, unshadowed } from "../../tree.ts";
import { heightOf, widthOf } from "../box.ts";
import type { ContentIndex } from "../content-index.ts";
import type { Describer } from "../describe.ts";
import type { Layout } from "../layout.ts";
import { FIELDS, hasOwnPointer } from "../role.ts";
import { textOf } from "../text.ts";
import { popupOf } from "./popup.ts";
import { controlsIn, descendants, isChip, ownText, TICKS } from "./walk.ts";

const OPTION = '[role~="option"], [role^="menuitem"], [role~="treeitem"]';
export const MAX_OPTIONS = 1000;
/** The longest side of an icon, in pixels. */
const ICON_SIZE = 44;

/** The options of every open list, and the choices in `list` or in its popup even if they have no such role. */
export function findOptions(describer: Describer, contents: ContentIndex, list: Element | undefined): Element[] {
  const { layout } = describer;
  const declared = [...contents.select(OPTION), ...unmarkedOptions(describer, contents)];
  const isGroup = list && !matches(list, `${FIELDS}, [aria-haspopup], [aria-expanded]`);
  const places = list ? [isGroup ? list : [], popupOf(layout, list) ?? []].flat() : [];
  const holdsDeclared = (place: Element): boolean =>
    declared.some((at) => layout.isWithin(at, place) && layout.shows(at));
  const others = places
    .filter((place) => !holdsDeclared(place))
    .flatMap((place) => choicesIn(describer, place, place !== list));
  return contents.inOrder([...declared, ...others]);
}

/** Reads which options are chosen where ARIA does not say, or says it in a way that may also mean "highlighted". */
export function addStates(layout: Layout, options: Described[], list: Element | undefined): void {
  const marked = options.map((option) => {
    const element = layout.page.registry.element(option.id);
    if (!element) return false;
    option.disabled ||= /(?:^|[\s_-])disabled(?:$|\s)/.test(attribute(element, "class"));
    const marks = `${attribute(element, "class")} ${attribute(element, "data-state")}`;
    // In a list that opens, "active" is the row under the pointer.
    const isInGroup = !!list && layout.isWithin(element, list) && !matches(list, FIELDS);
    return (
      /(?:^|[\s_-])(?:selected|checked|chosen)(?:$|\s)/.test(marks) ||
      (isInGroup && /(?:^|[\s_-])(?:active|on|current)(?:$|\s)/.test(marks))
    );
  });
  for (const [at, option] of options.entries()) {
    if (marked.includes(true) && option.checked === null) option.selected ||= marked[at] ?? false;
    const line = layout.ancestry(layout.page.registry.element(option.id) ?? null).slice(0, 8);
    if (line.some((above) => matches(above, '[aria-multiselectable="true"]'))) option.checked ??= option.selected;
  }
}

function choicesIn(describer: Describer, place: Element, isPopup: boolean): Element[] {
  const controls = controlsIn(describer, place);
  const ticks = controls.filter((control) => matches(control, TICKS));
  if (ticks.length > 0) return ticks;
  const worded = controls.filter((control) => !matches(control, FIELDS) && textOf(describer.layout, control, 1));
  if (worded.length > 1) return isPopup ? worded : worded.filter((control) => !isChip(describer, control));
  // One listener on the list may serve all its rows.
  return isPopup ? descendants(describer.layout, place).filter((at) => ownText(describer.layout, at)) : [];
}

/** The rows of open listboxes and menus that give their rows no role. */
function unmarkedOptions(describer: Describer, contents: ContentIndex): Element[] {
  const { layout } = describer;
  const rowsIn = (parent: Element): Element[] =>
    [...unshadowed(parent).children].slice(0, MAX_OPTIONS).flatMap((child) => {
      if (layout.isHidden(child) || matches(child, FIELDS)) return [];
      const isRow = matches(child, "li") || describer.interactivity(child) !== "plain_text";
      const isGroup = matches(child, "ul, ol") || unshadowed(child).querySelector(`li, a, ${FIELDS}`) !== null;
      if (!isRow || isGroup) return rowsIn(child);
      // A pane around the rows may listen too.
      const inner = hasOwnPointer(layout, child) || matches(child, "li, a, button") ? [] : rowsIn(child);
      if (inner.length > 0) return inner;
      return textOf(layout, child, 1) ? [child] : [];
    });
  return contents.select('[role~="listbox"]:not(select), [role~="menu"]').flatMap((list) => {
    if (layout.isHidden(list)) return [];
    if (!unshadowed(list).querySelector(OPTION)) return layout.shows(list) ? rowsIn(list) : [];
    // A zero-size list for screen readers may sit beside the visible rows.
    const [box, parent] = [layout.box(list), layout.parent(list)];
    const isStandIn = widthOf(box) + heightOf(box) === 0 && layout.style(list).overflow === "hidden";
    return isStandIn && parent ? rowsIn(parent) : [];
  });
}

/** The small wordless things in a row or a chip, or beside a field, such as an arrow, a cross or a plus. */
export function iconsOf(describer: Describer, element: Element): Element[] {
  const { layout } = describer;
  const words = (at: Element): string => textOf(layout, at, 300).replace(/[^\p{L}\p{N}]/gu, "");
  const hasOtherField = (at: Element): boolean =>
    descendants(layout, at).some((other) => other !== element && matches(other, FIELDS) && !matches(other, TICKS));
  let row = element;
  for (const at of matches(element, OPTION) ? [] : layout.ancestry(element).slice(1, 5)) {
    if (hasOtherField(at) || heightOf(layout.box(at)) > 3 * ICON_SIZE) break;
    if (!matches(element, FIELDS) && words(at) !== words(element)) break;
    row = at;
  }
  const isNested = (at: Element): boolean => matches(at, `${OPTION}, [role="group"], ul`);
  const isFound = (at: Element): boolean => isIcon(describer, at) && !layout.isWithin(element, at);
  return descendants(layout, row, (at) => isFound(at) || (row === element && isNested(at))).filter(isFound);
}

function isIcon(describer: Describer, element: Element): boolean {
  const { layout } = describer;
  const box = layout.box(element);
  if (Math.max(widthOf(box), heightOf(box)) > 1.5 * ICON_SIZE || Math.min(widthOf(box), heightOf(box)) < 5)
    return false;
  const inside = [element, ...descendants(layout, element)];
  if (!layout.shows(element) || inside.some((at) => matches(at, `${FIELDS}, [class*="checkbox" i]`))) return false;
  const isDrawn = inside.some((at) => matches(at, 'svg, i, button, [role="button"]')) || hasGlyph(layout, element);
  const isSmallPrint = !/[\p{L}\p{N}]{2}|\p{N}/u.test(textOf(layout, element, 10));
  return isSmallPrint && (isDrawn || describer.interactivity(element) !== "plain_text");
}

function hasGlyph(layout: Layout, element: Element): boolean {
  return /^[^\p{L}\p{N}]$/u.test(ownText(layout, element));
}
