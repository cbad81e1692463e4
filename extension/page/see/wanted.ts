// Finds the elements in a frame that a target might mean. It over-matches on purpose, and the core chooses.

import type { Element as Described, ElementQuery } from "../../generated/types.ts";
import { isTag, isText, matches, unshadowed } from "../tree.ts";
import { enclose, toRect } from "./box.ts";
import { type Contents, type Mention, squash } from "./contents.ts";
import { type Describer, WHOLE_TEXT_LIMIT } from "./describe.ts";
import { faceOf } from "./face.ts";
import { ariaRole, DECLARED, FIELDS, fieldOf } from "./role.ts";
import { oneLine, textOf } from "./text.ts";
import { remember, type Sight } from "./visibility.ts";

type Wanted = Extract<ElementQuery, { kind: "wanted" }>;

export const MOST_MATCHES = 300;
const MOST_ANCHORS = 60;
/** Up to this many controls all have their names computed. Beyond it, only those whose markup contains the words. */
const FEW_CONTROLS = 300;
const SMALL_PAGE = 600;
const MOST_MENTIONS = 2000;

export interface Matches {
  elements: Element[];
  /** The runs of an element's own text that are the name, as in `<li>Apples <button>`. */
  runs: Map<Element, string>;
  anchors: Described[];
  truncated: boolean;
}

export function findWanted(describer: Describer, contents: Contents, { role, name, near }: Wanted): Matches {
  const { sight } = describer;
  const runs = new Map<Element, string>();
  const suspects = name === null ? withRole(contents, role ?? "") : mightBeNamed(describer, contents, name, runs);
  const needle = squash(name ?? "");
  const fits = (element: Element): boolean => {
    if (!faceOf(sight, element)) return false;
    if (name === null) return hasRole(describer, element, role ?? "");
    const names = describer.names(element);
    const all = [names.name, ...names.aliases, ...names.weakNames];
    return runs.has(element) || all.some((known) => squash(known) === needle) || isIcon(describer, element);
  };
  const found = near === null ? { anchors: [], places: [] } : findAnchors(describer, contents, near);
  const many = suspects.length > MOST_MATCHES && found.places.length > 0;
  const elements: Element[] = [];
  const queue = many ? nearestFirst(contents, suspects, found.places) : suspects;
  const limit = many ? MOST_MATCHES / 3 : MOST_MATCHES;
  for (const element of queue) if (elements.length <= limit && fits(element)) elements.push(element);
  const truncated = elements.length > limit;
  // The last one is kept too, for the ordinal `last`.
  const last = truncated && !many ? suspects.findLast(fits) : undefined;
  return {
    elements: contents.inOrder([...elements, ...(last ? [last] : [])]),
    runs,
    anchors: found.anchors,
    truncated,
  };
}

/** Icon-only controls are always candidates, because the core maps icon names to words. */
function isIcon(describer: Describer, element: Element): boolean {
  const pictured = describer.interactivity(element) !== "plain_text" && !matches(element, FIELDS);
  return pictured && !/[\p{L}\p{N}]{2}/u.test(unshadowed(element).textContent ?? "") && describer.isGuessed(element);
}

function withRole(contents: Contents, role: string): Element[] {
  if (contents.elements.length <= SMALL_PAGE) return contents.elements;
  const declared = new Set(contents.select(DECLARED));
  return contents.elements.filter((element) => declared.has(element) || ariaRole(element) === role);
}

function hasRole(describer: Describer, element: Element, role: string): boolean {
  const own = describer.role(element);
  if (own === role || (role === "region" && describer.sight.scrolls(element).down)) return true;
  const family = (of: string): number =>
    [/textbox|searchbox|spinbutton|combobox|listbox/, /checkbox|switch/, /radio/, /menuitem/, /dialog/, /cell|header$/]
      .concat([/^(?:img|image)$/, /^(?:table|grid)$/])
      .findIndex((members) => members.test(of));
  return family(own) >= 0 && family(own) === family(role);
}

function mightBeNamed(describer: Describer, contents: Contents, name: string, runs: Map<Element, string>): Element[] {
  const { sight } = describer;
  const suspects = new Set<Element>();
  const mentions = contents.mentions(name).filter((mention) => mention.whole);
  for (const [count, mention] of mentions.entries()) {
    const holder = holderOf(sight, mention);
    if (!holder || (mentions.length <= MOST_MATCHES && isFragment(sight, mention, holder))) continue;
    suspects.add(holder);
    // Past the limit, skip the costly check of ancestors.
    if (count >= MOST_MENTIONS) continue;
    if (mentions.length <= MOST_MATCHES && isShown(sight, mention)) runs.set(holder, wordsOf(mention));
    for (const above of sight.ancestry(holder).slice(1, 5)) {
      if (unshadowed(above).childElementCount > 12 || isTag(above, "body")) break;
      const stands = mentions.length <= MOST_MATCHES && describer.interactivity(above) !== "plain_text";
      if (stands || (ariaRole(above) && mentions.length <= MOST_MATCHES)) suspects.add(above);
    }
  }
  const word = (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [""]).reduce((a, b) => (b.length > a.length ? b : a));
  const controls = contents.select(DECLARED);
  const needle = squash(name);
  const labelled = ["aria-label", "title", "alt", "placeholder", "value"].map((key) => `[${key}*="${word}" i]`);
  const attributed = contents.select(
    `${labelled.join(", ")}, [aria-labelledby], dialog, [role*="dialog"], fieldset, output`,
  );
  for (const element of attributed) suspects.add(element);
  if (controls.length <= FEW_CONTROLS) for (const control of controls) suspects.add(control);
  else {
    const fields = new Set(contents.select(FIELDS).slice(0, MOST_MENTIONS));
    for (const control of controls) {
      const text = control.textContent ?? "";
      const unworded = text.length < 3 && control.outerHTML.toLowerCase().includes(word);
      if (fields.has(control) || unworded || squash(text).includes(needle)) suspects.add(control);
    }
    for (const element of attributed.slice(0, MOST_MENTIONS))
      suspects.add(unshadowed(element).closest(DECLARED) ?? element);
  }
  const small = contents.elements.length <= SMALL_PAGE;
  const pictures = small
    ? contents.elements
    : contents.select(`[class*="${word}" i], [src*="${word}" i]`).slice(0, 500);
  for (const element of pictures.flatMap((at) => (small ? [at] : sight.ancestry(at).slice(0, 2)))) {
    if (!sight.isConcealed(element) && describer.interactivity(element) !== "plain_text") suspects.add(element);
  }
  // A scrolling pane can be named by its heading, as in `scroll down in "Terms"`.
  for (const holder of runs.keys()) {
    const pane = sight.ancestry(holder).find((at) => sight.scrolls(at).down);
    if (pane) suspects.add(pane);
  }
  return contents.inOrder(suspects);
}

/** The smallest element that contains the whole match. */
function holderOf(sight: Sight, { nodes }: Mention): Element | null {
  const [first, last] = [nodes[0], nodes.at(-1)].map((node) => (node ? sight.parent(node) : null));
  if (!first || !last || first === last) return first ?? null;
  return sight.ancestry(first).find((at) => sight.isWithin(last, at)) ?? null;
}

/** Whether the match is only part of a name or sentence, as "Delete" is in `<button>Delete <b>all</b></button>`. */
function isFragment(sight: Sight, mention: Mention, holder: Element): boolean {
  const neighbours = [mention.nodes[0]?.previousSibling, mention.nodes.at(-1)?.nextSibling];
  if (neighbours.some((node) => node && isText(node) && squash(node.data))) return true;
  const control = sight.ancestry(holder).find((at) => matches(at, 'a[href], button, [role="button"], [role="link"]'));
  const words = squash(wordsOf(mention));
  return (
    !!control &&
    !textOf(sight, control, 2000)
      .split(/[\n\t]/)
      .some((line) => squash(line) === words)
  );
}

function isShown(sight: Sight, { nodes }: Mention): boolean {
  return nodes.every((node) => !node.data.trim() || sight.showsText(node));
}

function wordsOf({ nodes }: Mention): string {
  return oneLine(nodes.map((node) => node.data).join(""));
}

function findAnchors(
  describer: Describer,
  contents: Contents,
  near: string,
): { anchors: Described[]; places: number[] } {
  const { sight, prober } = describer;
  const anchors: Described[] = [];
  const places: number[] = [];
  const all = contents.mentions(near);
  const needle = squash(near);
  // The core decides what is a whole word. This only keeps the likely ones within the limit.
  const escaped = oneLine(near).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const bounded = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "iu");
  const ranked = all.map((mention) => ({ mention, rank: mention.whole ? 0 : bounded.test(wordsOf(mention)) ? 1 : 2 }));
  ranked.sort((a, b) => a.rank - b.rank);
  const blocks = new Map<Element, string>();
  for (const { mention, rank } of ranked) {
    if (anchors.length >= MOST_ANCHORS) break;
    const holder = holderOf(sight, mention);
    if (!holder || !isShown(sight, mention)) continue;
    const anchor = describer.describe(holder, holder, prober.reach(holder, holder, true));
    const rect = toRect(enclose(mention.nodes.filter((node) => node.data.trim()).map((node) => sight.box(node))));
    const heading = sight
      .ancestry(holder)
      .some((at) => matches(at, 'h1, h2, h3, h4, h5, h6, legend, [role="heading"]'));
    // The word may go on outside its holder, as in `Jo<b>ann</b>a`.
    const block = sight.ancestry(holder).find((at) => !/^(?:inline|contents)/.test(sight.style(at).display)) ?? holder;
    const around = remember(blocks, block, () => textOf(sight, block, WHOLE_TEXT_LIMIT));
    const lines = around.split("\n").filter((line) => squash(line).includes(needle));
    const text = lines.join("\n") || (squash(around).includes(needle) ? around : wordsOf(mention));
    const role = heading ? "heading" : anchor.role;
    anchors.push({ ...anchor, role, name: "", aliases: [], weakNames: [wordsOf(mention)], text, rect });
    if (rank === ranked[0]?.rank) places.push(mention.place);
  }
  for (const element of contents.select("input, textarea, select, [aria-label], [alt]")) {
    if (anchors.length >= MOST_ANCHORS) break;
    const value = isTag(element, "select") ? element.selectedOptions[0]?.label : (element as HTMLInputElement).value;
    const given = ["aria-label", "alt", "placeholder"].map((key) => unshadowed(element).getAttribute(key));
    if (![value, ...given].some((said) => typeof said === "string" && squash(said).includes(needle))) continue;
    if (!sight.shows(element) || fieldOf(sight, element) === "password") continue;
    anchors.push(describer.describe(element, element, prober.reach(element, element, true)));
    places.push(contents.elements.indexOf(element));
  }
  return { anchors, places };
}

function nearestFirst(contents: Contents, suspects: Element[], places: number[]): Element[] {
  const wanted = new Set(suspects);
  const ranked = contents.elements.flatMap((element, place) =>
    wanted.has(element) ? [{ element, gap: Math.min(...places.map((other) => Math.abs(other - place))) }] : [],
  );
  return ranked.sort((a, b) => a.gap - b.gap).map(({ element }) => element);
}
