// What the two input back ends share: finding the frame, and the sequence of steps in hovering, typing and dragging.

import type { Button, Chord, CssPoint, Delivery, Direction, HitPoint, InputCommand } from "../generated/types.ts";
import { GONE, missed, sent } from "../page/act/delivery.ts";
import type { Typing } from "../page/act/fields.ts";
import { type Frame, type Frames, frameOf } from "./frames.ts";
import { hitTest, localPoint } from "./see.ts";

/** The commands performed in a page. The host performs the others: navigation, tabs and open native dialogs. */
export type PageInputCommand = Extract<
  InputCommand,
  { kind: "click" | "hover" | "type" | "press" | "leave" | "choose" | "scroll" | "drag" | "upload" }
>;

/** A point, in the top viewport and in its own frame's. */
export interface Place {
  point: CssPoint;
  frame: Frame;
  local: HitPoint;
}

/** One input back end. Methods that take a point hit-test it just before sending input. */
export interface Hands {
  click(place: Place, button: Button, count: number): Promise<Delivery>;
  hover(place: Place): Promise<Delivery>;
  press(chord: Chord): Promise<Delivery>;
  type(frame: Frame, typing: Typing): Promise<Delivery>;
  /** Presses the button to start a drag, or returns why this drag is not possible. */
  grab(from: Place, to: Place): Promise<Delivery>;
  carry(from: Place, point: CssPoint): Promise<Delivery>;
  drop(from: Place): Promise<Delivery>;
}

export const SILENT: Delivery = { kind: "unknown", reason: "the page did not answer after the input was sent" };

/** More than the distance at which browsers and libraries start a drag. */
const DRAG_START_PIXELS = 12;
const DRAG_STEPS = 6;
/** A sortable list decides by which side of an item's middle the pointer is on. */
const PAST_MIDDLE_PIXELS = 2;

export async function perform(hands: Hands, frames: Frames, command: PageInputCommand): Promise<Delivery> {
  if (command.kind === "press") return hands.press(command.chord);
  if (command.kind === "scroll") return scroll(frames, command.direction, command.within);
  if (command.kind === "leave") return (await frameOf(frames, command.element)?.call("leave", command.element)) ?? GONE;
  if (command.kind === "choose") {
    const frame = frameOf(frames, command.element);
    return frame ? ((await frame.call("choose", command.element, command.index)) ?? SILENT) : GONE;
  }
  const place = await placeOf(frames, command.kind === "drag" ? command.from : command.spot);
  if (!place) return GONE;
  if (!(await isUncovered(frames, place))) return missed("something came over the target's frame");
  switch (command.kind) {
    case "click":
      return hands.click(place, command.button, command.count);
    case "hover":
      return hover(hands, frames, place);
    case "type":
      return type(hands, place, command.text);
    case "drag":
      return drag(hands, frames, place, command.to);
    case "upload":
      return (await place.frame.call("upload", place.local, command.file)) ?? SILENT;
  }
}

async function placeOf(frames: Frames, { element, point }: HitPoint): Promise<Place | undefined> {
  const found = await localPoint(frames, point, element);
  return found && { point, frame: found.frame, local: { element, point: found.point } };
}

async function isUncovered(frames: Frames, { frame, point, local }: Place): Promise<boolean> {
  if (frame.parent === undefined || local.element === null) return true;
  return (await localPoint(frames, point, null))?.frame.id === frame.id;
}

/** Hovers, and follows the target once if it moved, as it can when the menu that the pointer left closes. */
async function hover(hands: Hands, frames: Frames, place: Place): Promise<Delivery> {
  const delivery = await hands.hover(place);
  const { element } = place.local;
  if (delivery.kind !== "sent" || element === null) return delivery;
  if ((await place.frame.call("obstacle", place.local, "even disabled"))?.kind !== "not_sent") return delivery;
  const tested = await hitTest(frames, element);
  const moved = tested.kind === "clear" ? await placeOf(frames, tested.spot) : undefined;
  if (moved) await hands.hover(moved);
  return delivery;
}

async function type(hands: Hands, place: Place, text: string): Promise<Delivery> {
  const { frame, local } = place;
  let start = await frame.call("startTyping", local, text);
  if (start?.kind === "click_first") {
    const click = await hands.click(place, "left", 1);
    if (click.kind !== "sent") return click;
    start = await frame.call("startTypingAfterClick", local.element, text);
  }
  return start?.kind === "keys" ? hands.type(frame, start) : (start ?? SILENT);
}

/** With no element named: the top frame's main scroller, else that of the first frame that has one. */
async function scroll(frames: Frames, direction: Direction, within: string | null): Promise<Delivery> {
  const candidates = within === null ? frames : [frameOf(frames, within) ?? []].flat();
  for (const frame of candidates) {
    const delivery = await frame.call("scroll", direction, within);
    if (delivery !== null) return delivery ?? SILENT;
  }
  const [top] = candidates;
  return top ? ((await top.call("wheel", direction)) ?? SILENT) : GONE;
}

async function drag(hands: Hands, frames: Frames, from: Place, to: HitPoint): Promise<Delivery> {
  const destination = await placeOf(frames, to);
  if (!destination) return GONE;
  const grabbed = await hands.grab(from, destination);
  if (grabbed.kind !== "sent") return grabbed;

  const moves: Delivery[] = [];
  const carry = async (point: CssPoint): Promise<void> => {
    if (!moves.some((move) => move.kind === "unknown")) moves.push(await hands.carry(from, point));
  };
  const start = along(from.point, to.point, Math.min(DRAG_START_PIXELS, distance(from.point, to.point)));
  await carry(along(from.point, start, distance(from.point, start) / 2));
  await carry(start);

  // The destination may be out of view until now, or have moved to make room.
  const tested = to.element === null ? undefined : await hitTest(frames, to.element);
  const middle = tested?.kind === "clear" ? tested.spot.point : to.point;
  const length = distance(start, middle) + (to.element === null ? 0 : PAST_MIDDLE_PIXELS);
  for (let step = 1; step <= DRAG_STEPS; step++) await carry(along(start, middle, (length * step) / DRAG_STEPS));
  await from.frame.call("linger");
  await carry(along(start, middle, length));
  moves.push(await hands.drop(from));
  return moves.find((move) => move.kind !== "sent") ?? sent();
}

function distance(from: CssPoint, to: CssPoint): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/** The point that lies `length` from `from`, on the line through `to`. */
function along(from: CssPoint, to: CssPoint, length: number): CssPoint {
  const share = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
