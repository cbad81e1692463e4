// Describes the elements that a query has found.

import { type Describer, WHOLE_TEXT_LIMIT } from "./describe.ts";
import { emptyResult, type FrameResult, frameBoxOf, isFrame } from "./frame-result.ts";
import { visibleElementOf } from "./hidden-inputs.ts";

/** With no more matches than this, each is hit-tested, and its whole text is read. */
const FEW = 30;

export function report(describer: Describer, elements: Element[], entersFrames = true): FrameResult {
  const { layout, hitTester } = describer;
  const result = emptyResult();
  for (const element of elements) {
    const visibleElement = visibleElementOf(layout, element);
    if (!visibleElement) continue;
    // With many elements, check only for a full-page overlay: hit tests are slow on long pages.
    const quick = elements.length > FEW && !isFrame(element);
    const reach = quick
      ? hitTester.roughReach(element, visibleElement)
      : hitTester.reach(element, visibleElement, true);
    if (reach.kind === "covered" && !result.covers.some(({ id }) => id === reach.by.id)) result.covers.push(reach.by);
    if (entersFrames && isFrame(element)) result.items.push({ frameBox: frameBoxOf(layout, element), reach });
    else
      result.items.push({
        element: describer.describe(element, visibleElement, reach, quick ? undefined : WHOLE_TEXT_LIMIT),
      });
  }
  return result;
}
