// Simulates CSS `:hover`, which follows only the real pointer. Rules are rewritten in place to match a marker attribute
// too, which keeps their order and specificity.

import type { Page } from "../page.ts";

const MARKER = "data-surefoot-hover";
const HOVER = /(?<!\\):hover(?![\w-])/g;

export class HoverStyles {
  /** A style sheet from another origin could not be read. */
  incomplete = false;
  #marked: Element[] = [];
  readonly #original = new Map<CSSStyleRule, string>();
  readonly #ruleCounts = new WeakMap<CSSStyleSheet, number>();

  constructor(
    private readonly page: Page,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => {
      this.move([]);
      for (const [rule, selector] of this.#original) rule.selectorText = selector;
    });
  }

  /** `chain` is the element under the pointer, and all above it. */
  move(chain: Element[]): void {
    const roots = new Set(
      chain.flatMap((element) => [element.getRootNode(), this.page.shadowRoot(element) ?? []].flat()),
    );
    for (const root of roots as Set<Document | ShadowRoot>) {
      for (const sheet of [...root.styleSheets, ...adoptedSheets(root)]) this.#widenSheet(sheet);
    }
    for (const element of this.#marked) if (!chain.includes(element)) element.removeAttribute(MARKER);
    // An editor would treat a new attribute inside its content as an edit.
    const markable = chain.filter((element) => !element.parentElement?.isContentEditable);
    this.#marked = this.#original.size > 0 ? markable : [];
    for (const element of this.#marked) element.toggleAttribute(MARKER, true);
  }

  #widenSheet(sheet: CSSStyleSheet): void {
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      this.incomplete = true;
      return;
    }
    if (this.#ruleCounts.get(sheet) === rules.length) return;
    this.#ruleCounts.set(sheet, rules.length);
    this.#widen(rules);
  }

  #widen(rules: CSSRuleList): void {
    for (const rule of rules as Iterable<CSSStyleRule & Partial<CSSImportRule>>) {
      const selector: string | undefined = rule.selectorText;
      if (selector?.includes(":hover") && !selector.includes(MARKER)) {
        this.#original.set(rule, selector);
        rule.selectorText = selector.replace(HOVER, `:is(:hover, [${MARKER}])`);
      }
      if (rule.styleSheet) this.#widenSheet(rule.styleSheet);
      else if (rule.cssRules?.length) this.#widen(rule.cssRules);
    }
  }
}

function adoptedSheets(root: Document | ShadowRoot): CSSStyleSheet[] {
  // Firefox lets a content script read this list only from the page's side.
  const { wrappedJSObject = root } = root as { wrappedJSObject?: Document | ShadowRoot };
  return Array.from(wrappedJSObject.adoptedStyleSheets ?? []);
}
