// Answers the queries about one element that has been found: its cells, its markup and its box.

import type { ElementQuery } from "../../generated/types.ts";
import { unshadowed } from "../tree.ts";
import { heightOf, toRect, widthOf } from "./box.ts";
import { type Describer, WHOLE_TEXT_LIMIT } from "./describe.ts";
import { emptyResult, type FrameResult } from "./frame-result.ts";
import { visibleElementOf } from "./hidden-inputs.ts";
import { Layout } from "./layout.ts";
import { report } from "./report.ts";
import { readCells } from "./tables/table.ts";
import { oneLine } from "./text.ts";

export function queryDetails(
  describer: Describer,
  { kind, id }: Extract<ElementQuery, { kind: "cells" | "markup" | "whole_box" }>,
): FrameResult {
  const element = describer.layout.page.registry.element(id);
  return element ? { cells, markup, whole_box: wholeBox }[kind](describer, element) : emptyResult();
}

function cells(describer: Describer, row: Element): FrameResult {
  const all = readCells(describer.layout, row);
  const surroundings = all.map(({ text }) => oneLine(text).slice(0, 100));
  const items = all.map(({ element, headings, text }) => {
    // An empty cell may have no size, and is there all the same.
    const described = describer.describe(element, element, describer.hitTester.reach(element, element, true));
    return {
      element: { ...described, name: headings.join(" "), aliases: headings, weakNames: [], text, surroundings },
    };
  });
  return { ...emptyResult(), items };
}

function markup(describer: Describer, element: Element): FrameResult {
  const [item] = report(describer, [element], false).items;
  const isPrivate = !item || !("element" in item) || /password|card/.test(item.element.field ?? "");
  const own = unshadowed(element) as HTMLElement;
  const attributes = [...own.attributes].map(({ name, value }): [string, string] => [
    name,
    isPrivate && name === "value" ? "" : value.slice(0, WHOLE_TEXT_LIMIT),
  ]);
  // biome-ignore lint/performance/useDomNodeTextContent: only this has the letter case that is drawn
  return { ...emptyResult(), attributes, text: (own.innerText ?? "").slice(0, WHOLE_TEXT_LIMIT) };
}

function wholeBox({ layout: before }: Describer, element: Element): FrameResult {
  const shown = visibleElementOf(before, element) ?? element;
  unshadowed(shown).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const layout = new Layout(before.page);
  const box = layout.box(shown);
  const isWhole = layout
    .boxesInView(shown)
    .some((part) => widthOf(part) > widthOf(box) - 1 && heightOf(part) > heightOf(box) - 1);
  const isWrapped = layout.style(shown).display === "inline" && layout.boxesInView(shown).length > 1;
  return { ...emptyResult(), textRects: isWhole || isWrapped ? [toRect(box)] : [] };
}
