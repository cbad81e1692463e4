// Finds the areas to mask in a screenshot: secrets, card fields and revealed passwords.

import type { CssRect } from "../../generated/types.ts";
import { isTag, matches } from "../tree.ts";
import { type Box, intersect, isSizeable, toRect } from "./box.ts";
import { Contents, squash } from "./contents.ts";
import { Describer } from "./describe.ts";
import { isFrame, type Portal, portalOf } from "./findings.ts";
import { fieldOf, isCardName } from "./role.ts";
import { scanViewport } from "./scan.ts";
import type { Sight } from "./visibility.ts";

export function findMasks(sight: Sight, hide: string[], hasty: boolean): { masks: CssRect[]; portals: Portal[] } {
  const describer = new Describer(sight);
  const boxes: Box[] = [];
  const portals: Portal[] = [];
  const needles = hide.map(squash).filter(Boolean);
  const isPrivate = (element: Element): boolean => {
    const field = fieldOf(sight, element);
    const value = isTag(element, "select") ? element.selectedOptions[0]?.label : (element as HTMLInputElement).value;
    if (!value || (field === "password" && matches(element, '[type="password"]'))) return false;
    if (field === "card" || field === "password" || needles.some((needle) => squash(value).includes(needle)))
      return true;
    return (
      hide.includes(value) || matches(element, '[autocomplete*="cc-exp"]') || isCardName(describer.names(element).name)
    );
  };
  const look = (element: Element): void => {
    if (isFrame(element) && sight.boxesInView(element).length > 0) portals.push(portalOf(sight, element));
    if (matches(element, "input, textarea, select") && isPrivate(element)) boxes.push(...sight.boxesInView(element));
  };
  if (hide.length === 0) scanViewport(sight, { open: look, close() {}, text() {} }, hasty);
  else {
    // Search the whole frame: the viewport scan can miss an element, which is too risky for a secret.
    const contents = new Contents(sight.page);
    contents.select("input, textarea, select, iframe, frame, object").forEach(look);
    for (const text of hide) {
      for (const { nodes } of contents.mentions(text))
        boxes.push(...nodes.flatMap((node) => linesWith(sight, node, text)));
    }
  }
  return {
    masks: boxes
      .map((box) => intersect(box, sight.viewport))
      .filter(isSizeable)
      .map(toRect),
    portals,
  };
}

/** The boxes of the exact text within the node, or of the whole node if it matches only loosely. */
function linesWith(sight: Sight, node: Text, text: string): Box[] {
  const pieces = node.data.split(text);
  if (pieces.length === 1 || squash(pieces.join("\0")).includes(squash(text))) return sight.lines(node);
  let end = 0;
  return pieces.slice(0, -1).flatMap((piece) => {
    end += piece.length + text.length;
    return sight.lines(node, end - text.length, end);
  });
}
