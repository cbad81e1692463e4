// Sets a custom slider: with keys, which are exact, or by dragging if it ignores them.

import type { Delivery } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { visibleElementOf } from "../see/hidden-inputs.ts";
import { Layout } from "../see/layout.ts";
import { ancestry, isTag } from "../tree.ts";
import { refused, sent } from "./delivery.ts";
import { dispatchChange, type Editing, setValue } from "./editing.ts";
import type { Keyboard } from "./keyboard.ts";
import { plainKey } from "./keys.ts";
import type { Pointer } from "./pointer.ts";
import { nextFrame, nextTask } from "./yield.ts";

const MAX_PRESSES = 500;

/** A hidden range input counts: its widget may commit the value only at the end of a key press or a drag. */
export function isDrawnSlider(page: Page, element: Element): boolean {
  if (!element.matches('input[type="range"]')) return element.matches("[role=slider]:not(input)");
  return visibleElementOf(new Layout(page), element) !== element;
}

function readSlider(slider: Element, name: "min" | "max" | "now", absent: number): number {
  if (!isTag(slider, "input")) return Number(slider.getAttribute(`aria-value${name}`) ?? absent);
  return Number((name === "now" ? slider.value : slider[name]) || absent);
}

export async function slide(
  { page, editing, keyboard, pointer }: { page: Page; editing: Editing; keyboard: Keyboard; pointer: Pointer },
  slider: Element,
  text: string,
): Promise<Delivery> {
  const read = (name: "min" | "max" | "now", absent: number): number => readSlider(slider, name, absent);
  const [least, most, wanted] = [read("min", 0), read("max", 100), Number.parseFloat(text)];
  if (!(wanted >= least && wanted <= most)) return refused(`the slider takes a number from ${least} to ${most}`);
  const gap = (): number => wanted - read("now", least);
  const vertical = slider.getAttribute("aria-orientation") === "vertical";
  const start = gap();

  editing.focus(slider);
  let presses = 0;
  const press = async (key: string): Promise<number> => {
    const before = gap();
    presses++;
    await keyboard.press(plainKey(key));
    await nextTask();
    if (gap() === before) await nextFrame(page);
    return before - gap();
  };
  /**
   * Presses keys while that gets closer. The first press shows which key raises the value, as right-to-left layouts
   * swap them.
   */
  const stepTowards = async (raising: string, lowering: string): Promise<number> => {
    if (gap() === 0) return 0;
    const first = gap() > 0 ? raising : lowering;
    const moved = await press(first);
    const other = first === raising ? lowering : raising;
    const [up, down] = moved > 0 ? [first, other] : [other, first];
    let stride = Math.abs(moved);
    while (stride > 0 && Math.abs(gap()) > stride / 2 && presses < MAX_PRESSES) {
      stride = Math.abs(await press(gap() > 0 ? up : down));
    }
    return moved;
  };
  if (Math.abs(start) > (most - least) / 10) await stepTowards("PageUp", "PageDown");
  const moved = await (vertical ? stepTowards("ArrowUp", "ArrowDown") : stepTowards("ArrowRight", "ArrowLeft"));
  if (isTag(slider, "input") && gap() !== 0) {
    // Too far for the keys, or the page ignores them.
    setValue(slider, String(wanted));
    dispatchChange(page, slider);
  } else if (moved === 0 && gap() === start && start !== 0) {
    await dragThumb(page, pointer, slider, (wanted - least) / (most - least));
  }
  return sent();
}

async function dragThumb(page: Page, pointer: Pointer, slider: Element, share: number): Promise<void> {
  const vertical = slider.getAttribute("aria-orientation") === "vertical";
  const thumb = slider.getBoundingClientRect();
  const track = [...ancestry(slider)]
    .map((element) => element.getBoundingClientRect())
    .find(({ width, height }) => (vertical ? height > 3 * width : width > 3 * height));
  if (!track) return;
  const from = { x: thumb.x + thumb.width / 2, y: thumb.y + thumb.height / 2 };
  pointer.move(from);
  pointer.down("left", 1);
  await nextFrame(page);
  pointer.move(
    vertical ? { ...from, y: track.bottom - share * track.height } : { ...from, x: track.x + share * track.width },
  );
  await nextFrame(page);
  pointer.up();
}
