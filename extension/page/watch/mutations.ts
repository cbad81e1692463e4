// Collects DOM mutations as they happen, grouped by origin and element, up to fixed limits.

import type { Origin } from "../hooks/watching/protocol.ts";
import type { Page } from "../page.ts";
import { attribute, isElement, isText, tagOf, unshadowed } from "../tree.ts";
import { BusyAttributes } from "./busy-attributes.ts";
import { redrawn } from "./redraw.ts";
import { moves } from "./script-animation.ts";

const MAX_RECORDS = 400;
const MAX_ELEMENTS = 150;
const MAX_NODES = 40;
/** Classes and attributes that only show where the pointer or the focus is. */
const FEEDBACK = /focus|hover|ripple|waves|pressed$|touched|^data-surefoot/i;
const UNSEEN = /^(?:script|link|meta|style|noscript|template)$/;

/** All mutations of one element by one origin since the last reading. */
export class ElementChange {
  readonly added: Element[] = [];
  readonly removed: Node[] = [];
  /**
   * `none`: no net change. `feedback`: focus or hover styling. `redrawn`: an identical re-render. `unseen`: a script, a
   * style sheet or a tracking pixel.
   */
  weight: "none" | "feedback" | "redrawn" | "unseen" | "real" = "none";
  restyled = false;
  /** Its inline style has moved, resized or faded it. */
  moved = false;
  rewritten = false;
  at = 0;

  constructor(
    readonly element: Element,
    readonly origin: Origin,
  ) {}
}

const WEIGHTS = ["none", "feedback", "redrawn", "unseen", "real"];

export class Mutations {
  /** Some changes were not kept, so everything must be read again. */
  overflowed = false;
  readonly working = new BusyAttributes();
  readonly #touched = new Map<Origin, Map<Element, ElementChange>>();
  readonly #observer: MutationObserver;

  constructor(
    private readonly page: Page,
    private readonly origin: () => Origin,
    changed: () => void,
    signal: AbortSignal,
  ) {
    const onRecords = (records: MutationRecord[]): void => {
      this.#gather(records);
      if (records.length > 0) changed();
    };
    this.#observer = new page.window.MutationObserver(onRecords);
    // The cause is about to change within this task, so collect the pending records under the old one.
    page.bridge.on("flush-mutations", () => onRecords(this.#observer.takeRecords()), signal);
    signal.addEventListener("abort", () => this.#observer.disconnect());
  }

  observe(root: Document | ShadowRoot): void {
    const everything = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
    this.#observer.observe(root, everything);
  }

  /** Removes and returns the changes of these origins, in the order given. */
  take(origins: readonly Origin[]): ElementChange[] {
    this.#gather(this.#observer.takeRecords());
    return origins.flatMap((origin) => {
      const changes = [...(this.#touched.get(origin)?.values() ?? [])];
      this.#touched.delete(origin);
      return changes;
    });
  }

  #gather(records: MutationRecord[]): void {
    if (records.length === 0) return;
    const origin = this.origin();
    const touched = this.#touched.get(origin) ?? new Map<Element, ElementChange>();
    this.#touched.set(origin, touched);
    const at = Date.now();
    const half = MAX_RECORDS / 2;
    this.overflowed ||= records.length > MAX_RECORDS;
    const mayBeAction = origin !== "background" && origin !== "loading";
    const same = mayBeAction && records.length <= MAX_RECORDS ? redrawn(records) : undefined;
    for (const record of records.length > MAX_RECORDS
      ? [...records.slice(0, half), ...records.slice(-half)]
      : records) {
      const element = this.#elementOf(record.target);
      if (!element || this.page.isOurs(element)) continue;
      let change = touched.get(element);
      if (!change && touched.size >= MAX_ELEMENTS) this.overflowed = true;
      else {
        change ??= new ElementChange(element, origin);
        touched.set(element, change);
        const weighed = this.#weigh(record, change);
        const weight = weighed === "real" && same?.has(record) ? "redrawn" : weighed;
        const { attributeName: name, oldValue } = record;
        if (mayBeAction && name !== null)
          this.working.note(element, name, oldValue, unshadowed(element).getAttribute(name));
        if (WEIGHTS.indexOf(weight) > WEIGHTS.indexOf(change.weight)) change.weight = weight;
        change.at = at;
      }
    }
  }

  #elementOf(node: Node): Element | null {
    const holder = isText(node) ? node.parentNode : node;
    if (!holder || isElement(holder)) return holder;
    return holder === this.page.document ? this.page.document.documentElement : ((holder as ShadowRoot).host ?? null);
  }

  #weigh(record: MutationRecord, change: ElementChange): ElementChange["weight"] {
    const { target, oldValue, attributeName: name } = record;
    if (name !== null) {
      const value = unshadowed(change.element).getAttributeNS(record.attributeNamespace, name);
      if (value === oldValue) return "none";
      change.restyled = true;
      change.moved ||= name === "style" && moves(oldValue, value);
      const changed = name === "class" ? differingWords(oldValue, value) : [name];
      if (name !== "aria-pressed" && changed.every((word) => FEEDBACK.test(word))) return "feedback";
      return isUnseen(change.element) ? "unseen" : isFeedback(change.element) ? "feedback" : "real";
    }
    if (record.type === "characterData") {
      change.rewritten = true;
      return target.nodeValue === oldValue ? "none" : "real";
    }
    this.overflowed ||= record.addedNodes.length > MAX_NODES;
    const [added = [], removed = []] = [record.addedNodes, record.removedNodes].map((nodes) =>
      Array.prototype.slice.call(nodes, 0, MAX_NODES).filter((node: Node) => !this.page.isOurs(node)),
    ) as Node[][];
    this.overflowed ||= change.added.length >= MAX_NODES;
    if (change.added.length < MAX_NODES) change.added.push(...added.filter(isElement));
    if (change.removed.length < MAX_NODES) change.removed.push(...removed.filter(isElement));
    change.rewritten ||= added.some(isText);
    const nodes = [...added, ...removed];
    const words = (list: Node[]): string => list.map((node) => node.nodeValue).join("");
    if (!nodes.some(isElement) && words(added) === words(removed)) return "none";
    if (nodes.every((node) => isElement(node) && isFeedback(node))) return "feedback";
    return isUnseen(change.element) || nodes.every((node) => isElement(node) && isUnseen(node)) ? "unseen" : "real";
  }
}

function differingWords(before: string | null, after: string | null): string[] {
  const wordsOf = (list: string | null): string[] => list?.match(/\S+/g) ?? [];
  const [old, now] = [wordsOf(before), wordsOf(after)];
  return [...old.filter((word) => !now.includes(word)), ...now.filter((word) => !old.includes(word))];
}

function isFeedback(element: Element): boolean {
  return /ripple/i.test(attribute(element, "class")) && !element.textContent?.trim();
}

function isUnseen(element: Element): boolean {
  const tag = tagOf(element);
  if (tag !== "img" && tag !== "iframe") return UNSEEN.test(tag);
  const { width, height, hidden, style } = element as HTMLImageElement;
  const given = attribute(element, "width") !== "" && Number(width) <= 1 && Number(height) <= 1;
  return given || hidden === true || style.display === "none";
}
