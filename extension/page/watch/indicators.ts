// Finds loading indicators in view: by ARIA, class names, wording and movement.

import type { Indicator, IndicatorKind } from "../../generated/types.ts";
import { WORKING } from "../../generated/words.ts";
import type { Page } from "../page.ts";
import { enclose, heightOf, toRect, widthOf } from "../see/box.ts";
import type { Layout } from "../see/layout.ts";
import { oneLine } from "../see/text.ts";
import { attribute, matches, tagOf, unshadowed } from "../tree.ts";
import { classWordsOf, selectorOf } from "./class-words.ts";
import { isPainted } from "./colour.ts";
import { asText } from "./hooks-client.ts";
import { animatedIndicators, isDecoration, isTextless, paints, SKELETON, SPINNER } from "./loading-animations.ts";
import type { Line, TextTracker } from "./text-tracker.ts";

const MAX_CANDIDATES = 200;
const MAX_INDICATORS = 20;
/** A progress bar whose value has not changed for this long is a static meter. */
const ADVANCING_MS = 700;
export const DECLARED = "[aria-busy=true], [role=progressbar], progress";
const NAMED = /spin|load|skeleton|shimmer|throbber|busy|placeholder/i;
const COUNTDOWN = /toast|timer|countdown/i;
const DOING = WORKING.join("|");
const WORDS = new RegExp(
  `^(?:${DOING})(?: .{0,50})?(?:…|\\.{2,3})(?: ?\\d+ ?%)?$|^loading\\.?(?: \\d+ ?%)?$` +
    "|^(?:(?:.{0,40}[.,…] )?please wait(?: while .{0,60})?|(?:just a|one) moment|加载中|読み込み中|로딩 중)[.…!]*$",
  "iu",
);
/** Text that says the page is waiting for the user, which is not loading. */
const PROMPT = /^waiting for (?:you|(?:your |user )?(?:input|guess|answer|move|choice|selection|turn))\b/i;
/** A number field with arrows is called a spinner too. */
const STEPPER = "[role=spinbutton], input[type=number]";

interface Progress {
  value: string;
  changes: number;
  at: number;
}

export class Indicators {
  readonly #candidates = new Set<Element>();
  readonly #words = new Map<Element, Line>();
  readonly #moves = new WeakMap<Element, Progress>();
  #atBaseline = new WeakSet<Element>();

  constructor(
    private readonly page: Page,
    private readonly textTracker: TextTracker,
  ) {}

  inspect(element: Element): void {
    const tag = tagOf(element);
    const named = NAMED.test(`${tag} ${attribute(element, "class")} ${attribute(element, "id")}`);
    const pictured = tag === "img" && NAMED.test(`${attribute(element, "alt")} ${fileOf(element)}`);
    const drawn = tag === "svg" && element.querySelector("[repeatCount=indefinite]") !== null;
    if (named || pictured || drawn || matches(element, DECLARED)) this.#addCandidate(element);
  }

  read(line: Line): void {
    if (this.#words.size < MAX_CANDIDATES && WORDS.test(line.text) && !PROMPT.test(line.text)) {
      this.#words.set(line.block, line);
    }
  }

  /** Notes a scripted rotation, or progress that the action has advanced. */
  noteChange(element: Element, own: boolean): void {
    const rotation = /rotateZ?\([^)]*\)/.exec(attribute(element, "style"))?.[0];
    const value = rotation ?? (own && matches(element, DECLARED) ? progressOf(element) : null);
    const last = this.#moves.get(element);
    if (value === null || value === last?.value) return;
    const at = Date.now();
    const recent = last && at - last.at < (rotation ? 150 : ADVANCING_MS);
    this.#moves.set(element, { value, changes: recent ? last.changes + 1 : 1, at });
    if (recent) this.#addCandidate(element);
  }

  setBaseline(layout: Layout, animations: Animation[]): void {
    this.#atBaseline = new WeakSet(this.#find(layout, animations).keys());
  }

  list(layout: Layout, animations: Animation[]): Indicator[] {
    const indicators: Indicator[] = [];
    for (const [element, kind] of this.#find(layout, animations)) {
      const boxes = kind === "busy" ? layout.boxes(element) : layout.boxesInView(element);
      if (boxes.length === 0) continue;
      const label = attribute(element, "aria-label") || attribute(element, "alt") || attribute(element, "title");
      indicators.push({
        id: this.page.registry.id(element),
        kind,
        name: asText(oneLine(this.#words.get(element)?.text ?? label), 80),
        selector: selectorOf(element),
        minor: kind !== "skeleton" && isMinor(layout, element),
        rect: toRect(enclose(boxes)),
        beforeBaseline: this.#atBaseline.has(element),
      });
      if (indicators.length === MAX_INDICATORS) break;
    }
    return indicators;
  }

  #addCandidate(element: Element): void {
    this.#candidates.add(element);
    if (this.#candidates.size <= MAX_CANDIDATES) return;
    const [oldest] = this.#candidates;
    this.#candidates.delete(oldest as Element);
  }

  #find(layout: Layout, animations: Animation[]): Map<Element, IndicatorKind> {
    const found = new Map<Element, IndicatorKind>();
    for (const element of this.#candidates) {
      if (!element.isConnected) this.#candidates.delete(element);
      else if (!layout.isHidden(element)) {
        const kind = this.#kindOf(layout, element);
        if (kind && layout.shows(element)) found.set(element, kind);
      }
    }
    for (const [element, kind] of animatedIndicators(layout, animations))
      if (!found.has(element)) found.set(element, kind);
    for (const [block, line] of this.#words) {
      if (!block.isConnected || !this.textTracker.has(line)) this.#words.delete(block);
      else if (!found.has(block) && !block.closest("a[href], nav, code, pre, th, option")) found.set(block, "words");
    }
    return found;
  }

  #kindOf(layout: Layout, element: Element): IndicatorKind | undefined {
    if (attribute(element, "aria-busy") === "true") return "busy";
    const move = this.#moves.get(element);
    const moving = move !== undefined && move.changes > 1 && Date.now() - move.at < ADVANCING_MS;
    if (matches(element, "[role=progressbar], progress")) {
      // The bar that counts a toast's time down has no value either.
      if (COUNTDOWN.test(`${attribute(element, "class")} ${attribute(element, "aria-label")}`)) return undefined;
      return progressOf(element) === null || (moving && !isFull(element)) ? "progress" : undefined;
    }
    if (!isTextless(layout, element) || element.closest("[aria-valuenow]")) return undefined;
    if (moving && move.changes > 3 && !isDecoration(layout, element)) return "spinner";
    if (tagOf(element) === "svg" && element.querySelector("[repeatCount=indefinite]")) {
      const box = layout.box(element);
      if (!isDecoration(layout, element) && widthOf(box) <= 200) return "spinner";
    }
    const words = classWordsOf(element);
    if (tagOf(element) === "img") {
      const said = `${attribute(element, "alt")} ${fileOf(element)} ${words.join(" ")}`;
      if (!/\.(?:gif|svg|webp|apng)$|^data:/i.test(fileOf(element))) return undefined;
      return /\b(?:spinner|loading|loader|throbber)/i.test(said.replaceAll("_", " ")) ? "spinner" : undefined;
    }
    if (unshadowed(element).querySelector("input, button, textarea, select")) return undefined;
    if (element.parentElement?.querySelector(`:scope > :is(${STEPPER})`)) return undefined;
    const kind = words.some((word) => SKELETON.test(word))
      ? "skeleton"
      : words.some((word) => SPINNER.test(word))
        ? "spinner"
        : undefined;
    // A still icon with a loader's class name is idle. If it moved, its animation would have identified it.
    const isIcon =
      kind === "spinner" && element.matches("svg, :has(svg)") && !isPainted(layout.style(element).backgroundColor);
    return kind && !isIcon && paints(layout, element) ? kind : undefined;
  }
}

/** Whether it is no taller than a line or an icon, and is not on an overlay. */
function isMinor(layout: Layout, element: Element): boolean {
  const isSheet = (one: Element): boolean =>
    /fixed|absolute/.test(layout.style(one).position) && heightOf(layout.box(one)) > 150 && isTextless(layout, one);
  return heightOf(layout.box(element)) <= 48 && !layout.ancestry(element).slice(0, 5).some(isSheet);
}

function fileOf(image: Element): string {
  const source = attribute(image, "src");
  return source.startsWith("data:") ? "data:" : (source.split(/[?#]/)[0]?.split("/").at(-1) ?? "");
}

function progressOf(element: Element): string | null {
  const value = attribute(element, tagOf(element) === "progress" ? "value" : "aria-valuenow");
  return value || attribute(element, "aria-valuetext").match(/\d+/)?.[0] || null;
}

function isFull(element: Element): boolean {
  const native = tagOf(element) === "progress";
  const most = attribute(element, native ? "max" : "aria-valuemax") || (native ? 1 : 100);
  return Number(progressOf(element)) >= Number(most);
}
