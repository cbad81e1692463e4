// The last hit test, made just before the events.

import type { Delivery, Spot } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { isVisible } from "../see/visibility.ts";
import { elementAt, isWithin } from "../tree.ts";
import { GONE, missed } from "./delivery.ts";

/** Why input at this spot would not reach its element, if it would not. */
export function obstacle(page: Page, spot: Spot, leniency?: "even disabled"): Delivery | null {
  const hit = elementAt(page, spot.point.x, spot.point.y);
  if (spot.element === null)
    return hit ? null : { kind: "not_sent", reason: "the point is outside the viewport", passing: false };
  const element = page.registry.element(spot.element);
  if (!element) return GONE;
  if (!leniency && element.matches(":disabled")) return missed("the target was disabled just before the action");
  const labels = [...((element as HTMLInputElement).labels ?? [])];
  const reached = [element, ...labels].some((one) => isWithin(hit, one)) || !isVisible(page, element);
  return hit && reached ? null : missed("the target moved or was covered just before the action");
}
