// Answers the queries about one widget.

import type { ElementQuery } from "../../../generated/types.ts";
import type { Describer } from "../describe.ts";
import { emptyResult, type FrameResult } from "../frame-result.ts";
import { report } from "../report.ts";
import { clockChoices, readMonths } from "./calendar.ts";
import { iconsOf } from "./options.ts";
import { partsOf, segmentOf } from "./parts.ts";
import { blankSpotOutside, popupOf } from "./popup.ts";
import { controlsIn } from "./walk.ts";

type WidgetQuery = Extract<ElementQuery, { kind: "parts" | "icons" | "popup" | "clock" }>;

const MAX_POPUP_CONTROLS = 300;

export function queryWidget(describer: Describer, { kind, id }: WidgetQuery): FrameResult {
  const { layout } = describer;
  const { registry } = layout.page;
  const element = registry.element(id);
  if (!element) return emptyResult();
  if (kind === "icons") return report(describer, iconsOf(describer, element));
  if (kind === "clock") return report(describer, clockChoices(layout, element));
  if (kind === "parts") {
    const result = report(describer, partsOf(describer, element));
    for (const item of result.items) {
      const part = "element" in item && registry.element(item.element.id);
      if (part && "element" in item) item.element.segment = segmentOf(describer, part);
    }
    return result;
  }
  const popup = popupOf(layout, element);
  if (!popup) return emptyResult();
  const months = readMonths(layout, popup);
  const days = new Set(
    months.flatMap((month) => month.days).flatMap((day) => layout.ancestry(registry.element(day) ?? null).slice(0, 3)),
  );
  const controls = controlsIn(describer, popup).filter((control) => !days.has(control));
  // Buttons that confirm come last.
  const kept = controls.filter(
    (_, at) => at < MAX_POPUP_CONTROLS / 2 || controls.length - at <= MAX_POPUP_CONTROLS / 2,
  );
  return {
    ...report(describer, kept, false),
    popup: { id: registry.id(popup), months, blankSpot: blankSpotOutside(describer, popup, element) },
  };
}
