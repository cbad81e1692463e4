// Turns a DOM element into the `Element` facts that the core decides on.

import type { Element as Described, Field, Interactivity, Reach } from "../../generated/types.ts";
import { attribute, focusedElement, isTag, matches, unshadowed } from "../tree.ts";
import { toRect, UNSCROLLED } from "./box.ts";
import { captionOf, isExample, NO_CAPTION } from "./caption.ts";
import { declaredRequest } from "./declared-request.ts";
import { replacedBy, visibleElementOf } from "./hidden-inputs.ts";
import { HitTester } from "./hit-tester.ts";
import { type Layout, remember } from "./layout.ts";
import { contentName, givenName, iconName, labelText, NAME_LIMIT, takesInput } from "./name.ts";
import { ariaRole, FIELDS, FORMATS, fieldOf, interactivityOf, isCardName, isDisabled, roleOf, SUBMIT } from "./role.ts";
import { Surroundings } from "./surroundings.ts";
import { oneLine, textOf } from "./text.ts";

const TEXT_LIMIT = 300;
/** The text limit when few elements are queried, so that their text can be read or compared in full. */
export const WHOLE_TEXT_LIMIT = 20_000;
const VALUE_LIMIT = 200_000;
const MAX_OPTIONS = 5000;
const OPENS_POPUP = '[aria-haspopup]:not([aria-haspopup="false"]), [role~="combobox"]';
/** Roles that are not named by their content, because there is too much of it. */
const REGION = /^(?:dialog|alertdialog|region|main|navigation|form|table|grid|list|listbox|menu|tree|group|tabpanel)$/;

export interface Names {
  name: string;
  aliases: string[];
  weakNames: string[];
}

export class Describer {
  readonly hitTester: HitTester;
  readonly #surroundings: Surroundings;
  readonly #focused: Element | null;
  readonly #names = new Map<Element, Names>();
  readonly #interactivity = new Map<Element, Interactivity>();

  constructor(readonly layout: Layout) {
    this.hitTester = new HitTester(layout);
    this.#surroundings = new Surroundings(layout);
    this.#focused = focusedElement(layout.page);
  }

  interactivity(element: Element): Interactivity {
    return remember(this.#interactivity, element, () => interactivityOf(this.layout, element));
  }

  /** Marks an element as interactive because an ancestor listens on its behalf. */
  markInteractive(element: Element, interactivity: Interactivity): void {
    this.#interactivity.set(element, interactivity);
  }

  role(element: Element): string {
    return roleOf(element, this.interactivity(element), fieldOf(this.layout, element));
  }

  names(element: Element): Names {
    return remember(this.#names, element, () => {
      const { layout } = this;
      const field = matches(element, FIELDS);
      const plain = this.interactivity(element) === "plain_text";
      const wordless =
        takesInput(element) || (plain && (REGION.test(ariaRole(element)) || layout.scrolls(element).down));
      const text = wordless ? "" : oneLine(textOf(layout, element, NAME_LIMIT));
      const replaced = field ? replacedBy(layout, element) : null;
      const placeholders = ["placeholder", "aria-placeholder", "data-placeholder"].map((name) =>
        oneLine(attribute(element, name)),
      );
      const own = [
        givenName(layout, element),
        field ? labelText(layout, element) : "",
        replaced ? givenName(layout, replaced) : "",
        wordless || plain ? "" : contentName(layout, element),
        text,
      ].filter(Boolean);
      const firm = [...own, ...placeholders.filter(Boolean)];
      const labelled = firm[0] && firm[0] !== oneLine(attribute(element, "placeholder"));
      const wordy = /[\p{L}\p{N}]/u.test(firm.join(""));
      const caption =
        field && !(labelled && labelText(layout, element))
          ? captionOf(layout, element, visibleElementOf(layout, element) ?? element)
          : NO_CAPTION;
      const soft = [
        oneLine(attribute(element, "title")),
        caption.text,
        !field && !plain && !wordy ? iconName(layout, element) : "",
        wordless ? this.#shownName(element) : "",
      ].filter(Boolean);
      const isCaptioned = own.length === 0 && !!firm[0] && !!caption.text && (caption.isLabel || isExample(firm[0]));
      const name = isCaptioned ? caption.text : (firm[0] ?? soft[0] ?? "");
      const others = (list: string[]): string[] => [...new Set(list)].filter((other) => other !== name);
      // A field's name stays among its weak names if it is only a guess.
      const weakNames =
        field && (firm.length === 0 || (isCaptioned && name !== firm[0])) ? [...new Set(soft)] : others(soft);
      return { name: name.slice(0, NAME_LIMIT), aliases: others(firm), weakNames };
    });
  }

  /** Whether a control's name is guessed from an icon or a symbol. */
  isGuessed(element: Element): boolean {
    const said = givenName(this.layout, element) + contentName(this.layout, element) + attribute(element, "title");
    return !/[\p{L}\p{N}]{2}/u.test(said) && this.names(element).name !== "";
  }

  /** What a closed list shows, or the heading that a region begins with. */
  #shownName(element: Element): string {
    if (matches(element, 'select, [role~="combobox"]')) return oneLine(textOf(this.layout, element, 100));
    const heading = takesInput(element) ? null : unshadowed(element).querySelector("h1, h2, h3, h4");
    return heading ? oneLine(textOf(this.layout, heading, 100)) : "";
  }

  describe(element: Element, visibleElement: Element, reach: Reach, textLimit = TEXT_LIMIT): Described {
    const { layout } = this;
    const { registry, window } = layout.page;
    const names = this.names(element);
    const kind = fieldOf(layout, element);
    const field = kind === "text" && isTag(element, "input") && isCardName(names.name) ? "card" : kind;
    const { pieces, rows } = this.#surroundings.of(visibleElement);
    const { across, down } = layout.scrolls(element);
    const role = this.role(element);
    const ancestors = layout.ancestry(element).slice(1).reverse();
    const text = textOf(layout, visibleElement, textLimit);
    const pictured = !field && this.interactivity(element) !== "plain_text" && !/\p{L}{2}/u.test(text);
    return {
      id: registry.id(element),
      role: role === "text" && (across || down) ? "region" : role,
      ...names,
      isNamedByText: false,
      icon: (pictured && iconName(layout, element, false)) || null,
      interactivity: this.interactivity(element),
      field,
      value: contentOf(layout, element, field),
      format: (isTag(element, "input") && FORMATS.get(element.type)) || null,
      language: field ? languageOf(layout, element) : null,
      hasPopup: layout
        .ancestry(element)
        .slice(0, field ? 4 : 1)
        .some((at) => matches(at, OPENS_POPUP)),
      segment: null,
      catchesKeys: field === "text" && visibleElement !== element,
      text,
      options: isTag(element, "select") ? optionsOf(element) : [],
      checked: checkedOf(element),
      partlyChecked: matches(element, '[type="checkbox"]:indeterminate, [aria-checked="mixed"]'),
      expanded: isTag(element, "summary") ? !!element.closest("details")?.open : flag(element, "aria-expanded"),
      selected: isTag(element, "option") ? element.selected : flag(element, "aria-selected"),
      emphasis: null,
      disabled: isDisabled(layout, element),
      readOnly: matches(element, '[readonly], [aria-readonly="true"]'),
      focused: element === this.#focused,
      invalid: matches(element, '[aria-invalid="true"], :user-invalid'),
      scrollable: across || down,
      scroll: across || down ? layout.beyond(element) : UNSCROLLED,
      href: isTag(element, "a") && typeof element.href === "string" ? element.href.slice(0, 2000) || null : null,
      submits: this.#submits(element, field),
      ...declaredRequest(element, matches(element, SUBMIT)),
      rect: toRect(layout.visibleBox(visibleElement)),
      reach,
      ancestors: ancestors.map((at) => registry.id(at)),
      rows: rows.map((at) => registry.id(at)),
      surroundings: pieces,
      rowTitles: [],
      neighbours: matches(element, FIELDS) ? this.#surroundings.beside(rows) : [],
      origin: window.origin,
    };
  }

  #submits(element: Element, field: Field | null): string | null {
    const form = isTag(element, "input") || isTag(element, "button") ? element.form : null;
    if (!form) return null;
    if (matches(element, SUBMIT)) return this.names(element).name;
    if (!field) return null;
    const button = unshadowed(form).querySelector(SUBMIT);
    return button ? this.names(button).name : "";
  }
}

function languageOf(layout: Layout, element: Element): string | null {
  const declaring = layout.ancestry(element).find((at) => attribute(at, "lang"));
  return declaring ? attribute(declaring, "lang").trim().slice(0, 35) : null;
}

function flag(element: Element, name: string): boolean | null {
  const value = attribute(element, name);
  return value ? value === "true" : null;
}

function checkedOf(element: Element): boolean | null {
  // A switch may keep its state in the attribute alone, if it prevents the click's default.
  if (matches(element, 'input[role~="switch"][aria-checked="true"]')) return true;
  if (isTag(element, "input") && /^(?:checkbox|radio)$/.test(element.type)) return element.checked;
  const ticks = matches(element, '[role~="checkbox"], [role~="radio"], [role~="switch"]');
  return flag(element, "aria-checked") ?? flag(element, "aria-pressed") ?? (ticks ? false : null);
}

function optionsOf(select: HTMLSelectElement): Described["options"] {
  return [...select.options].slice(0, MAX_OPTIONS).map((option) => ({
    label: oneLine(option.label),
    value: option.value,
    selected: option.selected,
    disabled: option.matches(":disabled") || !!option.hidden,
  }));
}

function contentOf(layout: Layout, element: Element, field: Field | null): string | null {
  if (isTag(element, "select")) return [...element.selectedOptions].map((option) => oneLine(option.label)).join(", ");
  if (isTag(element, "input") || isTag(element, "textarea")) {
    if (field === "password") return "•".repeat(Math.min(element.value.length, VALUE_LIMIT));
    if (field === "file") return [...((element as HTMLInputElement).files ?? [])].map((file) => file.name).join(", ");
    if (!field) return null;
    // An editor or a custom list draws what it holds beside an empty field.
    const visibleElement = visibleElementOf(layout, element);
    const drawn =
      visibleElement && visibleElement !== element && field === "text"
        ? drawnValue(layout, element, visibleElement)
        : "";
    return (isTag(element, "textarea") ? drawn || element.value : element.value || drawn).slice(0, VALUE_LIMIT);
  }
  if (matches(element, '[role~="slider"], [role~="spinbutton"], [role~="progressbar"]')) {
    return attribute(element, "aria-valuenow") || attribute(element, "aria-valuetext");
  }
  if (field === "editor" || matches(element, '[role~="combobox"], output')) return textOf(layout, element, VALUE_LIMIT);
  const chosen = matches(element, '[role~="listbox"]') ? [...element.querySelectorAll('[aria-selected="true"]')] : null;
  return chosen?.map((option) => oneLine(textOf(layout, option, TEXT_LIMIT))).join(", ") ?? null;
}

function drawnValue(layout: Layout, input: Element, visibleElement: Element): string {
  const listed = !isTag(input, "textarea") && !textOf(layout, visibleElement, 1);
  const widget = (listed && layout.parent(visibleElement)) || visibleElement;
  const trimming = '[class*="gutter"], [class*="line-number"], [class*="placeholder"], [id$="placeholder"], label';
  return textOf(layout, widget, VALUE_LIMIT, (part) => matches(part, trimming)).replaceAll("\u200b", "");
}
