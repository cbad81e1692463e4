// Finds the control that a caption stands for, where the markup does not tie the two together.

import { attribute, isTag, matches, tagOf } from "../../tree.ts";
import { centreOf, holds } from "../box.ts";
import { type ContentIndex, normalise } from "../content-index.ts";
import type { Describer } from "../describe.ts";
import { visibleElementOf } from "../hidden-inputs.ts";
import type { Layout } from "../layout.ts";
import { labelText } from "../name.ts";
import { DECLARED, FIELDS, SUBMIT } from "../role.ts";
import { textOf } from "../text.ts";
import { segmentOf } from "./parts.ts";
import { commonAncestor, controlsIn, descendants, isChip, ownText, TICKS } from "./walk.ts";

const LEVELS = 5;
const MAX_CAPTIONS = 20;
/** The furthest that a control lies below its caption, in pixels. A hint may stand between them. */
const FURTHEST_BELOW = 80;
const LABEL = 'label, legend, dt, th, [class*="label" i]';
const OPENER = '[aria-haspopup]:not([aria-haspopup="false"]), [aria-expanded]';

export interface Labelled {
  element: Element;
  /** It is a row of choices that all show. */
  isGroup: boolean;
}

export function findLabelled(describer: Describer, contents: ContentIndex, name: string): Labelled[] {
  const { layout } = describer;
  const texts = contents.occurrences(name).flatMap(({ whole, nodes }) => (whole ? nodes.slice(0, 1) : []));
  const shown = texts.slice(0, 10 * MAX_CAPTIONS).filter((node) => layout.showsText(node));
  const found = shown.slice(0, MAX_CAPTIONS).flatMap((text) => labelledBy(describer, text) ?? []);
  const named = contents.select("[aria-label]:is([role=group], [role=radiogroup], fieldset)");
  for (const group of named.filter((at) => normalise(attribute(at, "aria-label")) === normalise(name))) {
    found.push(...[choose(describer, controlsIn(describer, group), true) ?? []].flat());
  }
  return [...new Map(found.map((one) => [one.element, one])).values()];
}

function labelledBy(describer: Describer, text: Text): Labelled | undefined {
  const { layout } = describer;
  const line = layout.ancestry(layout.parent(text)).filter((at) => !isTag(at, "slot"));
  const [caption] = line;
  if (!caption || line.some((at) => matches(at, 'a[href], [role~="option"], thead'))) return undefined;
  const label = line.slice(0, 3).find((at) => isTag(at, "label"));
  const own = isTag(label, "label") && label.control;
  if (own && !matches(own, TICKS) && layout.shows(own)) return { element: own, isGroup: false };
  const isLabel = line.slice(0, 3).some((at) => matches(at, LABEL)) || /[:：]\s*$/.test(text.data);

  for (const scope of line.slice(0, LEVELS + 1)) {
    if (isTag(scope, "html")) break;
    const inside = descendants(layout, scope);
    const controls = controlsIn(describer, scope).filter((control) => !layout.isWithin(caption, control));
    const after = controls.filter((control) => inside.indexOf(control) > inside.indexOf(caption));
    // A rich text editor may keep its text in a frame, under a row of buttons.
    const frame = inside
      .slice(inside.indexOf(caption))
      .find((at) => matches(at, `iframe, ${FIELDS}`) && layout.shows(at));
    if (isLabel && isTag(frame, "iframe")) return { element: frame, isGroup: false };
    // A help icon may stand beside the caption.
    const start = after.findIndex((at) => matches(at, `${FIELDS}, ${OPENER}`) || textOf(layout, at, 3).length > 1);
    const [first] = after.slice(Math.max(start, 0));
    // Some widgets lay one transparent button over the caption and the value.
    const veil = inside.find((at) => matches(at, `button:is(${OPENER})`) && covers(layout, at, text));
    if (veil && !layout.isWithin(caption, veil)) return { element: layout.parent(veil) ?? veil, isGroup: false };
    if (!first || start < 0) continue;
    if (!isBeside(layout, text, first)) return undefined;
    const isNextCaption = (at: Element): boolean =>
      inside.indexOf(at) > inside.indexOf(first) &&
      matches(at, "legend, dt, th, h2, h3, h4, p") &&
      !controls.some((control) => layout.isWithin(at, visibleElementOf(layout, control) ?? control));
    const end = inside.findIndex((at) => ownText(layout, at) && isNextCaption(at));
    const near = after.slice(start).filter((at) => end < 0 || inside.indexOf(at) < end);
    const chosen = choose(describer, near, isLabel);
    const other = chosen && !chosen.isGroup ? labelText(layout, chosen.element) : "";
    const isOthers = other && normalise(other) !== normalise(text.data) && !segmentOf(describer, first);
    return isOthers ? undefined : chosen;
  }
  return undefined;
}

/** Which of the controls after a caption it stands for. */
function choose(describer: Describer, controls: Element[], isLabel: boolean): Labelled | undefined {
  const { layout } = describer;
  const [first] = controls;
  if (!first) return undefined;
  const one = (element: Element): Labelled => ({ element, isGroup: false });
  const row = layout.box(visibleElementOf(layout, first) ?? first);
  const isLevel = (at: Element): boolean => {
    const { top, bottom } = layout.box(visibleElementOf(layout, at) ?? at);
    return top < row.bottom + 12 && bottom > row.top - 12;
  };
  // Chips and stepper buttons come before their field.
  const field = controls.find((at) => matches(at, FIELDS) && isLevel(at));
  const isOpener = matches(first, OPENER);
  if (field && !matches(field, TICKS) && !matches(first, TICKS) && (!isOpener || field === first)) return one(field);

  const around = layout
    .ancestry(first)
    .slice(1, 5)
    .find((at) => describer.interactivity(at) !== "plain_text");
  if (isChip(describer, first) && around) return one(around);

  const kind = (at: Element): string => `${tagOf(at)} ${attribute(at, "type")} ${attribute(at, "role")}`;
  const name = (at: Element): string => attribute(at, "name");
  const model = controls.slice(0, 2).find((at) => matches(at, TICKS)) ?? first;
  const isAlike = (at: Element): boolean =>
    kind(at) === kind(model) && (!matches(at, '[type="radio"]') || name(at) === name(model));
  const alike = controls.filter(isAlike);
  const parent = commonAncestor(layout, alike.slice(0, 2));
  const isChoices = matches(model, TICKS) || (!isOpener && !matches(first, "a[href]") && !!textOf(layout, first, 1));
  const isTight =
    matches(model, TICKS) ||
    layout
      .ancestry(first)
      .slice(1, 3)
      .includes(parent as Element);
  const isActions = alike.slice(0, 2).some((at) => matches(at, SUBMIT) && !!(at as HTMLButtonElement).form);
  const holdsOthers = !matches(model, TICKS) && !isLevel(alike[1] ?? first) && matches(first, DECLARED);
  if (alike.length > 1 && parent && isChoices && isTight && !isActions && !holdsOthers) {
    return { element: parent, isGroup: true };
  }
  const isPlainButton = matches(first, DECLARED) && !isOpener;
  const leaves = matches(first, 'a[href]:not([href^="#"], [href^="javascript"])');
  const submits = matches(first, SUBMIT) && !!(first as HTMLButtonElement).form;
  return isPlainButton && (!isLabel || leaves || submits) ? undefined : one(first);
}

function isBeside(layout: Layout, text: Text, control: Element): boolean {
  const [caption, box] = [layout.box(text), layout.box(visibleElementOf(layout, control) ?? control)];
  return box.bottom > caption.top - 4 && box.top - caption.bottom < FURTHEST_BELOW;
}

function covers(layout: Layout, element: Element, text: Text): boolean {
  return holds(layout.box(element), centreOf(layout.box(text)));
}
