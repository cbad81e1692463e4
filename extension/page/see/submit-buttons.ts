// Finds the buttons that send the fields in view, wherever on the page they are.

import { attribute, isTag, matches, unshadowed } from "../tree.ts";
import { DIALOG } from "./hit-tester.ts";
import type { Layout } from "./layout.ts";
import { FIELDS, SUBMIT } from "./role.ts";

const BUTTON = 'button, input[type="button"], input[type="submit"], [role="button"], a.btn, a.button';
const MAX_FORMS = 4;
const MAX_BUTTONS = 3;
/** How many buttons are looked at in one form. */
const MAX_TRIED = 12;
const LEVELS = 6;
/** An element with more descendants than this is not searched for a form that has no `<form>`. */
const LARGEST_GROUP = 3000;

export function submitButtons(layout: Layout, fields: Element[]): Element[] {
  const forms = new Map<Element, Element[]>();
  const searched = new Set<Element>();
  for (const field of fields) {
    if (forms.size >= MAX_FORMS) break;
    const form = (field as HTMLInputElement).form ?? unshadowed(field).closest("form");
    if (form) {
      if (!forms.has(form)) forms.set(form, ofForm(layout, form));
      continue;
    }
    for (const group of layout.ancestry(field).slice(1, LEVELS + 1)) {
      if (searched.has(group) || !mayBeForm(group)) break;
      searched.add(group);
      const buttons = afterLastField(layout, group, matches(group, DIALOG) ? 1 : 2);
      if (buttons.length === 0) continue;
      forms.set(group, buttons);
      break;
    }
  }
  return [...new Set([...forms.values()].flat())];
}

function ofForm(layout: Layout, form: Element): Element[] {
  const id = attribute(form, "id");
  const root = unshadowed(form).getRootNode() as Document | ShadowRoot;
  const outside = id ? [...root.querySelectorAll(`:is(${SUBMIT})[form="${CSS.escape(id)}"]`)] : [];
  const declared = unshadowed(form).querySelectorAll('[type="submit"], input[type="image"]');
  const last = Array.prototype.slice.call(declared, -MAX_TRIED) as Element[];
  const shown = [...last, ...outside.slice(0, MAX_TRIED)].filter((at) => layout.shows(at));
  if (shown.length > 0) return shown.slice(-MAX_BUTTONS);
  const inside = mayBeForm(form) ? afterLastField(layout, form, 1) : [];
  const dialog = unshadowed(form).closest(DIALOG);
  return inside.length === 0 && dialog && mayBeForm(dialog) ? afterLastField(layout, dialog, 1) : inside;
}

function mayBeForm(group: Element): boolean {
  const own = unshadowed(group);
  if (isTag(group, "body") || own.getElementsByTagName("*")[LARGEST_GROUP]) return false;
  return !own.querySelector("main");
}

/** The buttons with words that follow the group's last field, if it has at least `least` fields. */
function afterLastField(layout: Layout, group: Element, least: number): Element[] {
  const controls = [...unshadowed(group).querySelectorAll(`${FIELDS}, ${BUTTON}`)];
  if (controls.filter((at) => matches(at, FIELDS)).length < least) return [];
  const last = controls.findLastIndex((at) => matches(at, FIELDS) && !layout.isHidden(at));
  const isWorded = (at: Element): boolean => /\p{L}/u.test(at.textContent || attribute(at, "value"));
  const after = controls.slice(last + 1, last + 1 + MAX_TRIED);
  return after.filter((at) => matches(at, BUTTON) && isWorded(at) && layout.shows(at)).slice(0, MAX_BUTTONS);
}
