// Finds the areas to mask in a screenshot: secrets, card fields and revealed passwords.

import type { CssRect } from "../../generated/types.ts";
import { isTag, matches } from "../tree.ts";
import { type Box, intersect, isSizeable, toRect } from "./box.ts";
import { ContentIndex, normalise } from "./content-index.ts";
import { Describer } from "./describe.ts";
import { type FrameBox, frameBoxOf, isFrame } from "./frame-result.ts";
import type { Layout } from "./layout.ts";
import { fieldOf, isCardName } from "./role.ts";
import { scanViewport } from "./scan.ts";

export function findMasks(
  layout: Layout,
  hide: string[],
  allowCached: boolean,
): { masks: CssRect[]; frameBoxes: FrameBox[] } {
  const describer = new Describer(layout);
  const boxes: Box[] = [];
  const frameBoxes: FrameBox[] = [];
  const needles = hide.map(normalise).filter(Boolean);
  const isPrivate = (element: Element): boolean => {
    const field = fieldOf(layout, element);
    const value = isTag(element, "select") ? element.selectedOptions[0]?.label : (element as HTMLInputElement).value;
    if (!value || (field === "password" && matches(element, '[type="password"]'))) return false;
    if (field === "card" || field === "password" || needles.some((needle) => normalise(value).includes(needle)))
      return true;
    return (
      hide.includes(value) || matches(element, '[autocomplete*="cc-exp"]') || isCardName(describer.names(element).name)
    );
  };
  const look = (element: Element): void => {
    if (isFrame(element) && layout.boxesInView(element).length > 0) frameBoxes.push(frameBoxOf(layout, element));
    if (matches(element, "input, textarea, select") && isPrivate(element)) boxes.push(...layout.boxesInView(element));
  };
  if (hide.length === 0) scanViewport(layout, { open: look, close() {}, text() {} }, allowCached);
  else {
    // Search the whole frame: the viewport scan can miss an element, which is too risky for a secret.
    const contents = ContentIndex.of(layout.page);
    contents.select("input, textarea, select, iframe, frame, object").forEach(look);
    for (const text of hide) {
      for (const { nodes } of contents.occurrences(text))
        boxes.push(...nodes.flatMap((node) => linesWith(layout, node, text)));
    }
  }
  return {
    masks: boxes
      .map((box) => intersect(box, layout.viewport))
      .filter(isSizeable)
      .map(toRect),
    frameBoxes,
  };
}

/** The boxes of the exact text within the node, or of the whole node if it matches only loosely. */
function linesWith(layout: Layout, node: Text, text: string): Box[] {
  const pieces = node.data.split(text);
  if (pieces.length === 1 || normalise(pieces.join("\0")).includes(normalise(text))) return layout.lines(node);
  let end = 0;
  return pieces.slice(0, -1).flatMap((piece) => {
    end += piece.length + text.length;
    return layout.lines(node, end - text.length, end);
  });
}
