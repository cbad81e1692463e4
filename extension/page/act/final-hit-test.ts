// The final hit test, made just before the input events are sent.

import type { Delivery, HitPoint } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { receives } from "../see/hit-tester.ts";
import { Layout } from "../see/layout.ts";
import { elementAt, matches } from "../tree.ts";
import { GONE, missed, refused } from "./delivery.ts";

/** Returns why input at this point would miss its element, or null. */
export function obstacle(page: Page, spot: HitPoint, leniency?: "even disabled"): Delivery | null {
  const hit = elementAt(page, spot.point.x, spot.point.y);
  if (spot.element === null) return hit ? null : refused("the point is outside the viewport");
  const element = page.registry.element(spot.element);
  if (!element) return GONE;
  if (!leniency && matches(element, ":disabled")) return missed("the target was disabled just before the action");
  return receives(new Layout(page), element, hit)
    ? null
    : missed("the target moved or was covered just before the action");
}
