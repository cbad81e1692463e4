// Maps hidden inputs to the visible widgets that represent them, and back.

import { attribute, focusedElement, isTag, matches, tagOf, unshadowed } from "../tree.ts";
import { areaOf, heightOf, widthOf } from "./box.ts";
import { type Layout, remember } from "./layout.ts";
import { DECLARED, FIELDS } from "./role.ts";

const WIDGET = '[role~="combobox"], [role~="listbox"], [contenteditable="true"], textarea';
const KEY_CATCHER = 'textarea, [role~="combobox"], [aria-autocomplete], [autocomplete="one-time-code"]';
/** The largest area of one styled control, in square pixels. */
const WIDGET_AREA = 120_000;

const labelIndexes = new WeakMap<Layout, Map<Node, Map<string, HTMLLabelElement[]>>>();

/** Like `control.labels`, but indexed: the native property searches the whole document for every control. */
export function labelsOf(layout: Layout, control: Element): HTMLLabelElement[] {
  const around = unshadowed(control).closest("label");
  const labels = around?.control === control ? [around] : [];
  const id = attribute(control, "id");
  if (!id || !matches(control, `${FIELDS}, output`)) return labels;
  const indexes = labelIndexes.get(layout) ?? new Map<Node, Map<string, HTMLLabelElement[]>>();
  labelIndexes.set(layout, indexes);
  const root = control.getRootNode() as Document | ShadowRoot;
  const index = remember(indexes, root, () => {
    const byId = new Map<string, HTMLLabelElement[]>();
    for (const label of root.querySelectorAll("label")) remember(byId, label.htmlFor, () => []).push(label);
    return byId;
  });
  // Where an id is used twice, its labels belong to the first.
  return root.getElementById(id) === control ? [...new Set([...labels, ...(index.get(id) ?? [])])] : labels;
}

/** The element that a person sees and clicks for this one: itself, its widget, or null. */
export function visibleElementOf(layout: Layout, element: Element): Element | null {
  const shows = layout.shows(element);
  if (!/^(?:input|select|textarea)$/.test(tagOf(element))) return shows ? element : null;
  const box = layout.box(element);
  if (shows && widthOf(box) > 4 && heightOf(box) > 4) return element;
  return widgetFor(layout, element) ?? (shows ? element : null);
}

function widgetFor(layout: Layout, input: Element): Element | null {
  const ticked = matches(input, '[type="checkbox"], [type="radio"]');
  if (ticked || matches(input, '[type="file"]')) {
    // A hidden copy for form submission, beside an ARIA widget that is listed by itself.
    if (ticked && layout.parent(input)?.querySelector('[role="checkbox"], [role="switch"], [role="radio"]')) {
      if (attribute(input, "aria-hidden") === "true") return null;
    }
    return labelsOf(layout, input).find((label) => layout.shows(label)) ?? wrapperOf(layout, input, 1, WIDGET_AREA);
  }
  if (isTag(input, "select")) {
    if (replacementOf(layout, input)) return null;
    const next = input.nextElementSibling;
    const imitates = next && /select|chosen|dropdown/i.test(attribute(next, "class")) && layout.shows(next);
    return imitates ? next : wrapperOf(layout, input, 1, WIDGET_AREA);
  }
  if (matches(input, '[type="range"]')) return wrapperOf(layout, input, 2, WIDGET_AREA);
  // Editors, terminals and custom lists receive keys through a hidden field.
  return matches(input, KEY_CATCHER) || input === focusedElement(layout.page)
    ? wrapperOf(layout, input, 3, Infinity)
    : null;
}

/** The visible wrapper of an input that is laid out but transparent or tiny. */
function wrapperOf(layout: Layout, input: Element, levels: number, mostArea: number): Element | null {
  const { display, visibility } = layout.style(input);
  if (display === "none" || visibility !== "visible") return null;
  const above = layout.ancestry(input).slice(1);
  // A one-pixel box that keeps the input for screen readers is a part of the input.
  const isOnePixel = (at: Element): boolean => [widthOf, heightOf].every((side) => side(layout.box(at)) === 1);
  if (above[0] && isOnePixel(above[0])) above.shift();
  // A list that takes no typing may hide its input's own wrapper too.
  if (matches(input, '[role~="combobox"]') && above[0] && layout.style(above[0]).opacity === "0") above.shift();
  for (const at of above.slice(0, levels)) {
    if (layout.isHidden(at) || /^(?:body|form)$/.test(tagOf(at))) return null;
    const box = layout.box(at);
    if (widthOf(box) <= 4 || (widthOf(box) <= 8 && heightOf(box) <= 8)) continue;
    if (heightOf(box) <= 4 && layout.style(at).overflow === "visible") continue;
    const alone = [...at.querySelectorAll(FIELDS)].every((field) => field === input || !layout.shows(field));
    return alone && heightOf(box) > 4 && areaOf(box) <= mostArea && layout.shows(at) ? at : null;
  }
  return null;
}

/** The ARIA widget that a library has put in a hidden select's place. */
function replacementOf(layout: Layout, select: HTMLSelectElement): Element | null {
  const next = select.nextElementSibling;
  const nearby = [select.closest(WIDGET), select.previousElementSibling, next, next?.querySelector(WIDGET)];
  return nearby.find((at) => at?.matches(WIDGET) && layout.shows(at)) ?? null;
}

/** The hidden field that a widget replaces, and whose label it inherits. */
export function replacedBy(layout: Layout, widget: Element): Element | null {
  const hidden = (at: Element | null): boolean =>
    !!at && matches(at, 'select, textarea, input[type="text"], input[type="hidden"][id]') && !layout.shows(at);
  const inner = widget.querySelector("select");
  if (hidden(inner)) return inner;
  for (const at of layout.ancestry(widget).slice(0, 6)) {
    const before = unshadowed(at).previousElementSibling;
    if (hidden(before)) return before;
    if (before && (matches(before, `label, ${DECLARED}`) || unshadowed(before).querySelector(FIELDS))) break;
  }
  return null;
}
