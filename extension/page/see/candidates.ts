// Finds the elements in a frame that a target might mean. It over-matches on purpose, and the core chooses.

import type { Element as Described, ElementQuery } from "../../generated/types.ts";
import { isTag, isText, matches, unshadowed } from "../tree.ts";
import { enclose, toRect } from "./box.ts";
import { type ContentIndex, normalise, type TextMatch } from "./content-index.ts";
import { type Describer, WHOLE_TEXT_LIMIT } from "./describe.ts";
import { visibleElementOf } from "./hidden-inputs.ts";
import { type Layout, remember } from "./layout.ts";
import { ariaRole, DECLARED, FIELDS, fieldOf } from "./role.ts";
import { rowsByText } from "./rows-by-text.ts";
import { oneLine, textOf } from "./text.ts";

type Wanted = Extract<ElementQuery, { kind: "wanted" }>;

export const MAX_MATCHES = 300;
const MAX_ANCHORS = 60;
/** Up to this many controls all have their names computed. Beyond it, only those whose markup contains the words. */
const FEW_CONTROLS = 300;
const SMALL_PAGE = 600;
const MAX_OCCURRENCES = 2000;

export interface Matches {
  elements: Element[];
  /** The runs of an element's own text that are the name, as in `<li>Apples <button>`. */
  runs: Map<Element, string>;
  /** The rows that have the name in their text, with the lines that hold it. */
  rows: Map<Element, string[]>;
  anchors: Described[];
  truncated: boolean;
}

export function findWanted(
  describer: Describer,
  contents: ContentIndex,
  { role, name, near }: Wanted,
  most = MAX_MATCHES,
): Matches {
  const { layout } = describer;
  const runs = new Map<Element, string>();
  const rows = role && name ? rowsByText(layout, contents, role, name) : new Map<Element, string[]>();
  const named = name === null ? withRole(contents, role ?? "") : mightBeNamed(describer, contents, name, runs);
  const candidates =
    rows.size > 0
      ? contents.inOrder([...named.filter((one) => hasRole(describer, one, role ?? "")), ...rows.keys()])
      : named;
  const needle = normalise(name ?? "");
  const fits = (element: Element): boolean => {
    if (!visibleElementOf(layout, element)) return false;
    if (name === null) return hasRole(describer, element, role ?? "");
    if (rows.has(element)) return true;
    const names = describer.names(element);
    const all = [names.name, ...names.aliases, ...names.weakNames];
    return runs.has(element) || all.some((known) => normalise(known) === needle) || isIcon(describer, element);
  };
  const found = near === null ? { anchors: [], positions: [] } : findAnchors(describer, contents, near);
  const many = candidates.length > most && found.positions.length > 0;
  const elements: Element[] = [];
  const queue = many ? nearestFirst(contents, candidates, found.positions) : candidates;
  const limit = many ? most / 3 : most;
  for (const element of queue) if (elements.length <= limit && fits(element)) elements.push(element);
  const truncated = elements.length > limit;
  // The last one is kept too, for the ordinal `last`.
  const last = truncated && !many ? candidates.findLast(fits) : undefined;
  return {
    elements: contents.inOrder([...elements, ...(last ? [last] : [])]),
    runs,
    rows,
    anchors: found.anchors,
    truncated,
  };
}

/** Icon-only controls are always candidates, because the core maps icon names to words. */
function isIcon(describer: Describer, element: Element): boolean {
  const pictured = describer.interactivity(element) !== "plain_text" && !matches(element, FIELDS);
  return pictured && !/[\p{L}\p{N}]{2}/u.test(unshadowed(element).textContent ?? "") && describer.isGuessed(element);
}

function withRole(contents: ContentIndex, role: string): Element[] {
  if (contents.elements.length <= SMALL_PAGE) return contents.elements;
  const declared = new Set(contents.select(DECLARED));
  return contents.elements.filter((element) => declared.has(element) || ariaRole(element) === role);
}

function hasRole(describer: Describer, element: Element, role: string): boolean {
  const own = describer.role(element);
  if (own === role || (role === "region" && describer.layout.scrolls(element).down)) return true;
  const family = (of: string): number =>
    [/textbox|searchbox|spinbutton|combobox|listbox/, /checkbox|switch/, /radio/, /menuitem/, /dialog/, /cell|header$/]
      .concat([/^(?:img|image)$/, /^(?:table|grid|treegrid)$/])
      .findIndex((members) => members.test(of));
  return family(own) >= 0 && family(own) === family(role);
}

function mightBeNamed(
  describer: Describer,
  contents: ContentIndex,
  name: string,
  runs: Map<Element, string>,
): Element[] {
  const { layout } = describer;
  const candidates = new Set<Element>();
  const occurrences = contents.occurrences(name).filter((occurrence) => occurrence.whole);
  for (const [count, occurrence] of occurrences.entries()) {
    const holder = holderOf(layout, occurrence);
    if (!holder || (occurrences.length <= MAX_MATCHES && isFragment(layout, occurrence, holder))) continue;
    candidates.add(holder);
    // Past the limit, skip the costly check of ancestors.
    if (count >= MAX_OCCURRENCES) continue;
    if (occurrences.length <= MAX_MATCHES && isShown(layout, occurrence)) runs.set(holder, wordsOf(occurrence));
    for (const above of layout.ancestry(holder).slice(1, 5)) {
      if (unshadowed(above).childElementCount > 12 || isTag(above, "body")) break;
      const stands = occurrences.length <= MAX_MATCHES && describer.interactivity(above) !== "plain_text";
      if (stands || (ariaRole(above) && occurrences.length <= MAX_MATCHES)) candidates.add(above);
    }
  }
  const word = (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [""]).reduce((a, b) => (b.length > a.length ? b : a));
  const controls = contents.select(DECLARED);
  const needle = normalise(name);
  const labelled = ["aria-label", "title", "alt", "placeholder", "value"].map((key) => `[${key}*="${word}" i]`);
  const attributed = contents.select(
    `${labelled.join(", ")}, [aria-labelledby], dialog, [role*="dialog"], fieldset, output`,
  );
  for (const element of attributed) candidates.add(element);
  if (controls.length <= FEW_CONTROLS) for (const control of controls) candidates.add(control);
  else {
    const fields = new Set(contents.select(FIELDS).slice(0, MAX_OCCURRENCES));
    for (const control of controls) {
      const text = control.textContent ?? "";
      const unworded = text.length < 3 && control.outerHTML.toLowerCase().includes(word);
      if (fields.has(control) || unworded || normalise(text).includes(needle)) candidates.add(control);
    }
    for (const element of attributed.slice(0, MAX_OCCURRENCES))
      candidates.add(unshadowed(element).closest(DECLARED) ?? element);
  }
  const small = contents.elements.length <= SMALL_PAGE;
  const pictures = small
    ? contents.elements
    : contents.select(`[class*="${word}" i], [src*="${word}" i]`).slice(0, 500);
  for (const element of pictures.flatMap((at) => (small ? [at] : layout.ancestry(at).slice(0, 2)))) {
    if (!layout.isHidden(element) && describer.interactivity(element) !== "plain_text") candidates.add(element);
  }
  // A scrolling pane can be named by its heading, as in `scroll down in "Terms"`.
  for (const holder of runs.keys()) {
    const pane = layout.ancestry(holder).find((at) => layout.scrolls(at).down);
    if (pane) candidates.add(pane);
  }
  return contents.inOrder(candidates);
}

/** The smallest element that contains the whole match. */
function holderOf(layout: Layout, { nodes }: TextMatch): Element | null {
  const [first, last] = [nodes[0], nodes.at(-1)].map((node) => (node ? layout.parent(node) : null));
  if (!first || !last || first === last) return first ?? null;
  return layout.ancestry(first).find((at) => layout.isWithin(last, at)) ?? null;
}

/** Whether the match is only part of a name or sentence, as "Delete" is in `<button>Delete <b>all</b></button>`. */
function isFragment(layout: Layout, occurrence: TextMatch, holder: Element): boolean {
  const neighbours = [occurrence.nodes[0]?.previousSibling, occurrence.nodes.at(-1)?.nextSibling];
  if (neighbours.some((node) => node && isText(node) && normalise(node.data))) return true;
  const control = layout.ancestry(holder).find((at) => matches(at, 'a[href], button, [role="button"], [role="link"]'));
  const words = normalise(wordsOf(occurrence));
  return (
    !!control &&
    !textOf(layout, control, 2000)
      .split(/[\n\t]/)
      .some((line) => normalise(line) === words)
  );
}

function isShown(layout: Layout, { nodes }: TextMatch): boolean {
  return nodes.every((node) => !node.data.trim() || layout.showsText(node));
}

function wordsOf({ nodes }: TextMatch): string {
  return oneLine(nodes.map((node) => node.data).join(""));
}

function findAnchors(
  describer: Describer,
  contents: ContentIndex,
  near: string,
): { anchors: Described[]; positions: number[] } {
  const { layout, hitTester } = describer;
  const anchors: Described[] = [];
  const positions: number[] = [];
  const all = contents.occurrences(near);
  const needle = normalise(near);
  // The core decides what is a whole word. This only keeps the likely ones within the limit.
  const escaped = oneLine(near).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const bounded = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "iu");
  const ranked = all.map((occurrence) => ({
    occurrence,
    rank: occurrence.whole ? 0 : bounded.test(wordsOf(occurrence)) ? 1 : 2,
  }));
  ranked.sort((a, b) => a.rank - b.rank);
  const blocks = new Map<Element, string>();
  for (const { occurrence, rank } of ranked) {
    if (anchors.length >= MAX_ANCHORS) break;
    const holder = holderOf(layout, occurrence);
    if (!holder || !isShown(layout, occurrence)) continue;
    const anchor = describer.describe(holder, holder, hitTester.reach(holder, holder, true));
    const rect = toRect(enclose(occurrence.nodes.filter((node) => node.data.trim()).map((node) => layout.box(node))));
    const heading = layout
      .ancestry(holder)
      .some((at) => matches(at, 'h1, h2, h3, h4, h5, h6, legend, [role="heading"]'));
    // The word may go on outside its holder, as in `Jo<b>ann</b>a`.
    const block =
      layout.ancestry(holder).find((at) => !/^(?:inline|contents)/.test(layout.style(at).display)) ?? holder;
    const around = remember(blocks, block, () => textOf(layout, block, WHOLE_TEXT_LIMIT));
    const lines = around.split("\n").filter((line) => normalise(line).includes(needle));
    const text = lines.join("\n") || (normalise(around).includes(needle) ? around : wordsOf(occurrence));
    const role = heading ? "heading" : anchor.role;
    anchors.push({ ...anchor, role, name: "", aliases: [], weakNames: [wordsOf(occurrence)], text, rect });
    if (rank === ranked[0]?.rank) positions.push(occurrence.position);
  }
  for (const element of contents.select("input, textarea, select, [aria-label], [alt]")) {
    if (anchors.length >= MAX_ANCHORS) break;
    const value = isTag(element, "select") ? element.selectedOptions[0]?.label : (element as HTMLInputElement).value;
    const given = ["aria-label", "alt", "placeholder"].map((key) => unshadowed(element).getAttribute(key));
    if (![value, ...given].some((said) => typeof said === "string" && normalise(said).includes(needle))) continue;
    if (!layout.shows(element) || fieldOf(layout, element) === "password") continue;
    anchors.push(describer.describe(element, element, hitTester.reach(element, element, true)));
    positions.push(contents.elements.indexOf(element));
  }
  return { anchors, positions };
}

function nearestFirst(contents: ContentIndex, candidates: Element[], positions: number[]): Element[] {
  const wanted = new Set(candidates);
  const ranked = contents.elements.flatMap((element, position) =>
    wanted.has(element) ? [{ element, gap: Math.min(...positions.map((other) => Math.abs(other - position))) }] : [],
  );
  return ranked.sort((a, b) => a.gap - b.gap).map(({ element }) => element);
}
