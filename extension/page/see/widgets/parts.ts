// Finds the fields that hold one value together: the parts of a date or a time, the ends of a range, the boxes of a code.

import type { Segment } from "../../../generated/types.ts";
import { attribute, isTag, matches } from "../../tree.ts";
import type { Describer } from "../describe.ts";
import { visibleElementOf } from "../hidden-inputs.ts";
import { FIELDS } from "../role.ts";
import { descendants, TICKS } from "./walk.ts";

const LEVELS = 6;
const MAX_PARTS = 16;
const NAMED_SEGMENTS: [Segment, string][] = [
  ["year", "year"],
  ["month", "month"],
  ["day", "day"],
  ["hour", "hour"],
  ["minute", "minute"],
  ["second", "second"],
  ["period", "dayPeriod"],
];
const PATTERNS: [Segment, RegExp][] = [
  ["year", /^(\p{L})\1{3}$/u],
  ["day", /^(?:dd|tt|jj|gg|pp|дд)$/],
  ["hour", /^hh$/],
  ["month", /^(?:mm|kk|мм)$/],
];
const BY_MAXIMUM: Record<string, Segment> = { 23: "hour", 24: "hour", 59: "minute", 9999: "year" };

/** The element and the fields that go with it, in reading order. */
export function partsOf(describer: Describer, element: Element): Element[] {
  const { layout } = describer;
  const isSegmented = segmentOf(describer, element) !== null;
  let parts = [element];
  for (const at of layout.ancestry(element).slice(1, LEVELS)) {
    const fields = descendants(layout, at).filter(
      (field) => matches(field, FIELDS) && !matches(field, `${TICKS}, [aria-hidden="true"]`),
    );
    const shown = fields.filter((field) => visibleElementOf(layout, field));
    if (shown.length > MAX_PARTS) break;
    if (isSegmented) parts = shown.filter((field) => segmentOf(describer, field));
    if (isSegmented ? parts.length < shown.length : shown.length > 1) return isSegmented ? parts : shown;
  }
  return parts;
}

/** Which part of a date or a time a field holds, by its names, its limits or its options. */
export function segmentOf(describer: Describer, field: Element): Segment | null {
  if (!matches(field, FIELDS) || matches(field, 'textarea, [type="date"], [type="time"], [aria-haspopup="dialog"]')) {
    return null;
  }
  const { name, aliases, weakNames } = describer.names(field);
  const language = describer.layout.page.document.documentElement.lang;
  const identifiers = ["autocomplete", "data-type", "name", "id"].map((key) => attribute(field, key));
  const byIdentifier = NAMED_SEGMENTS.find(([, key]) =>
    identifiers.some((one) => new RegExp(`(?:^|[-_[])${key}s?]?$`, "i").test(one)),
  );
  // Chinese, Japanese and Korean name a part after its field, where it looks like the next one's caption.
  const suffix = /^\s*[年月日時时分년월일시분]/.exec(field.nextSibling?.textContent ?? "")?.[0].trim() ?? "";
  return (
    segmentNamed(
      [name, ...aliases].filter((one) => !weakNames.includes(one)),
      language,
    ) ??
    byIdentifier?.[0] ??
    (suffix ? (segmentNamed([suffix], "ja") ?? segmentNamed([suffix], "ko") ?? "hour") : null) ??
    segmentOfValues(field) ??
    segmentNamed(weakNames, language)
  );
}

function segmentNamed(names: string[], language: string): Segment | null {
  const isWord = (word: string): boolean =>
    names.some((name) => new RegExp(`^${word}(?:s|n|en)?\\s*(?:[,:*]|$)`, "iu").test(name));
  return NAMED_SEGMENTS.find(([, key]) => wordsFor(key, language).some(isWord))?.[0] ?? null;
}

function segmentOfValues(field: Element): Segment | null {
  const values = isTag(field, "select") ? [...field.options].map(({ label }) => label.trim()) : [];
  const shown = [...values, (field as HTMLInputElement).value ?? field.textContent ?? ""];
  if (shown.some((text) => /^(?:[ap]\.?m\.?|aa)$/i.test(text))) return "period";
  if (values.length > 0) return segmentOfOptions(values);
  const maximum = attribute(field, "aria-valuemax") || attribute(field, "max");
  const byPattern = PATTERNS.find(([, pattern]) => pattern.test(attribute(field, "placeholder").toLowerCase()))?.[0];
  if (BY_MAXIMUM[maximum] || byPattern) return BY_MAXIMUM[maximum] ?? byPattern ?? null;
  return /^(?:2[89]|3[01])$/.test(maximum) ? "day" : maximum === "12" ? "month" : null;
}

function segmentOfOptions(labels: string[]): Segment | null {
  const numbers = labels.flatMap((label) => /^\d+/.exec(label)?.map(Number) ?? []);
  const most = Math.max(...numbers);
  if (numbers.length > 1 && numbers.every((number) => number > 1800 && number < 2200)) return "year";
  if (numbers.length >= 28 && most <= 31) return "day";
  if (numbers.length >= 4 && numbers.includes(0))
    return most === 23 ? "hour" : most >= 45 && most < 60 ? "minute" : null;
  return labels.length === 12 || labels.length === 13 ? "month" : null;
}

function wordsFor(key: string, language: string): string[] {
  // A page may declare something that is no language tag.
  const tags = ["en", ...(/^[a-z]{2,3}(?:-|$)/i.test(language) ? [language.split("-")[0] ?? "en"] : [])];
  return tags.flatMap((tag) => new Intl.DisplayNames(tag, { type: "dateTimeField" }).of(key)?.toLowerCase() ?? []);
}
