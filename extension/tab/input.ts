// What the two input back ends share: finding the frame, and the sequence of steps in hovering, typing and dragging.

import type { Button, Chord, CssPoint, Delivery, Direction, HitPoint, InputCommand } from "../generated/types.ts";
import { GONE, missed, sent } from "../page/act/delivery.ts";
import type { Typing } from "../page/act/fields.ts";
import { type Frame, type Frames, frameOf } from "./frames.ts";
import { hitTest, localPoint } from "./query.ts";

/** The commands performed in a page. The host performs the others: navigation, tabs and open native dialogs. */
export type PageInputCommand = Extract<
  InputCommand,
  {
    kind:
      | "click"
      | "hover"
      | "type"
      | "press"
      | "deaden"
      | "focus"
      | "leave"
      | "choose"
      | "scroll"
      | "scroll_to"
      | "drag"
      | "upload";
  }
>;

/** A point, in the top viewport and in its own frame's. */
export interface FramePoint {
  point: CssPoint;
  frame: Frame;
  local: HitPoint;
}

/** One input back end. Methods that take a point hit-test it just before sending input. */
export interface InputBackend {
  click(target: FramePoint, button: Button, count: number): Promise<Delivery>;
  hover(target: FramePoint): Promise<Delivery>;
  press(chord: Chord): Promise<Delivery>;
  type(frame: Frame, typing: Typing): Promise<Delivery>;
  /** Presses the button to start a drag, or returns why this drag is not possible. */
  startDrag(from: FramePoint, to: FramePoint): Promise<Delivery>;
  dragTo(from: FramePoint, point: CssPoint): Promise<Delivery>;
  drop(from: FramePoint): Promise<Delivery>;
}

export const NO_REPLY: Delivery = { kind: "unknown", reason: "the page did not answer after the input was sent" };

/** More than the distance at which browsers and libraries start a drag. */
const DRAG_START_PIXELS = 12;
const DRAG_STEPS = 6;
/** A sortable list decides by which side of an item's middle the pointer is on. */
const PAST_MIDDLE_PIXELS = 2;

export async function perform(backend: InputBackend, frames: Frames, command: PageInputCommand): Promise<Delivery> {
  if (command.kind === "press") return backend.press(command.chord);
  if (command.kind === "deaden") {
    const [top] = await Promise.all(frames.map((frame) => frame.call("deaden", command.isOn)));
    return top ? sent() : NO_REPLY;
  }
  if (command.kind === "scroll") return scroll(frames, command.direction, command.within);
  if (command.kind === "scroll_to") {
    const { element, isAcross, position } = command;
    return (await frameOf(frames, element)?.call("scrollTo", element, isAcross, position)) ?? GONE;
  }
  if (command.kind === "focus" || command.kind === "leave")
    return (await frameOf(frames, command.element)?.call(command.kind, command.element)) ?? GONE;
  if (command.kind === "choose") {
    const frame = frameOf(frames, command.element);
    return frame ? ((await frame.call("choose", command.element, command.index, command.selected)) ?? NO_REPLY) : GONE;
  }
  const target = await framePointOf(frames, command.kind === "drag" ? command.from : command.spot);
  if (!target) return GONE;
  if (!(await isUncovered(frames, target))) return missed("something came over the target's frame");
  switch (command.kind) {
    case "click":
      return backend.click(target, command.button, command.count);
    case "hover":
      return hover(backend, frames, target);
    case "type":
      return type(backend, target, command.text);
    case "drag":
      return drag(backend, frames, target, command.to);
    case "upload":
      return (await target.frame.call("upload", target.local, command.file)) ?? NO_REPLY;
  }
}

async function framePointOf(frames: Frames, { element, point }: HitPoint): Promise<FramePoint | undefined> {
  const found = await localPoint(frames, point, element);
  return found && { point, frame: found.frame, local: { element, point: found.point } };
}

async function isUncovered(frames: Frames, { frame, point, local }: FramePoint): Promise<boolean> {
  if (frame.parent === undefined || local.element === null) return true;
  return (await localPoint(frames, point, null))?.frame.id === frame.id;
}

/** Hovers, and follows the target once if it moved, as it can when the menu that the pointer left closes. */
async function hover(backend: InputBackend, frames: Frames, target: FramePoint): Promise<Delivery> {
  const delivery = await backend.hover(target);
  const { element } = target.local;
  if (delivery.kind !== "sent" || element === null) return delivery;
  if ((await target.frame.call("obstacle", target.local, "even disabled"))?.kind !== "not_sent") return delivery;
  const tested = await hitTest(frames, element);
  const moved = tested.kind === "clear" ? await framePointOf(frames, tested.spot) : undefined;
  if (moved) await backend.hover(moved);
  return delivery;
}

async function type(backend: InputBackend, target: FramePoint, text: string): Promise<Delivery> {
  const { frame, local } = target;
  let start = await frame.call("startTyping", local, text);
  if (start?.kind === "click_first") {
    const click = await backend.click(target, "left", 1);
    if (click.kind !== "sent") return click;
    start = await frame.call("startTypingAfterClick", local.element, text);
  }
  return start?.kind === "keys" ? backend.type(frame, start) : (start ?? NO_REPLY);
}

/** With no element named: the top frame's main scroller, else that of the first frame that has one. */
async function scroll(frames: Frames, direction: Direction, within: string | null): Promise<Delivery> {
  const candidates = within === null ? frames : [frameOf(frames, within) ?? []].flat();
  for (const frame of candidates) {
    const delivery = await frame.call("scroll", direction, within);
    if (delivery !== null) return delivery ?? NO_REPLY;
  }
  const [top] = candidates;
  return top ? ((await top.call("wheel", direction)) ?? NO_REPLY) : GONE;
}

async function drag(backend: InputBackend, frames: Frames, from: FramePoint, to: HitPoint): Promise<Delivery> {
  const destination = await framePointOf(frames, to);
  if (!destination) return GONE;
  const grabbed = await backend.startDrag(from, destination);
  if (grabbed.kind !== "sent") return grabbed;

  const moves: Delivery[] = [];
  const dragTo = async (point: CssPoint): Promise<void> => {
    if (!moves.some((move) => move.kind === "unknown")) moves.push(await backend.dragTo(from, point));
  };
  const start = along(from.point, to.point, Math.min(DRAG_START_PIXELS, distance(from.point, to.point)));
  await dragTo(along(from.point, start, distance(from.point, start) / 2));
  await dragTo(start);

  // The destination may be out of view until now, or have moved to make room.
  const tested = to.element === null ? undefined : await hitTest(frames, to.element);
  const middle = tested?.kind === "clear" ? tested.spot.point : to.point;
  const length = distance(start, middle) + (to.element === null ? 0 : PAST_MIDDLE_PIXELS);
  for (let step = 1; step <= DRAG_STEPS; step++) await dragTo(along(start, middle, (length * step) / DRAG_STEPS));
  await from.frame.call("pauseBeforeDrop");
  await dragTo(along(start, middle, length));
  moves.push(await backend.drop(from));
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
