// Trusted input: mouse and keyboard events sent through Chromium's debugger.

import type { Button, Chord, CssPoint, Delivery } from "../generated/types.ts";
import { missed, sent } from "../page/act/delivery.ts";
import { type Key, keyOf, modifiersOf, type Stroke } from "../page/act/keys.ts";
import type { Frames } from "../tab/frames.ts";
import { type FramePoint, type InputBackend, NO_REPLY, type PageInputCommand, perform } from "../tab/input.ts";
import { sleep } from "./waiting.ts";

/** Sends a command to the debugger. It also resolves, to `undefined`, if a native dialog opens meanwhile. */
type Send = (method: string, params?: object) => Promise<unknown>;
type Command = [method: string, params: object];

/** On macOS these shortcuts belong to the menu bar, and reach a page only as named commands. */
const MAC_COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", x: "cut", v: "paste", z: "undo", Z: "redo" };

const MAX_MOVES = 60;
const MOVE_GAP_MS = 30;

export function performTrusted(send: Send, frames: Frames, input: PageInputCommand): Promise<Delivery> {
  return perform(trustedBackend(send), frames, input);
}

function trustedBackend(send: Send): InputBackend {
  /** Sends all at once; the browser keeps their order. */
  async function deliver(commands: Command[]): Promise<Delivery> {
    try {
      await Promise.all(commands.map(([method, params]) => send(method, params)));
      return sent();
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      return { kind: "unknown", reason: `the browser did not confirm the input: ${cause}` };
    }
  }

  /** Moves the mouse, then hit-tests, because hovering can itself bring something over the target. */
  async function moveAndHitTest({ point, frame, local }: FramePoint): Promise<Delivery | null> {
    const moved = await deliver([mouse("mouseMoved", point)]);
    if (moved.kind === "unknown") return missed(moved.reason);
    // The browser routes input to a cross-site frame by the last paint, so a new or moved frame may miss a move.
    for (let moves = 0; frame.id !== 0 && moves < MAX_MOVES && (await frame.call("hasPointer")) === false; moves++) {
      await sleep(MOVE_GAP_MS);
      await deliver([mouse("mouseMoved", point)]);
    }
    const obstacle = await frame.call("obstacle", local);
    return obstacle === undefined ? missed("the page did not answer the last hit test") : obstacle;
  }

  let dragPoint: CssPoint = { x: 0, y: 0 };
  return {
    async click(target, button, count) {
      const clicks = Array.from({ length: count }, (_, before) => [
        mouse("mousePressed", target.point, button, before + 1),
        mouse("mouseReleased", target.point, button, before + 1),
      ]);
      return (await moveAndHitTest(target)) ?? deliver(clicks.flat());
    },

    async hover({ point, frame, local }) {
      const obstacle = await frame.call("obstacle", local, "even disabled");
      if (obstacle !== null) return obstacle ?? missed("the page did not answer the last hit test");
      // Hover-intent menus need more than one move.
      await deliver([mouse("mouseMoved", { x: point.x - 1, y: point.y })]);
      return deliver([mouse("mouseMoved", point)]);
    },

    press: (chord) => deliver(chordCommands(chord)),

    async type(frame, { strokes, paced }) {
      if (!paced) return deliver(strokes.flatMap(strokeCommands));
      for (const [at, stroke] of strokes.entries()) {
        // The debugger cannot paste without the user's own clipboard.
        const isPaste = typeof stroke !== "string" && "paste" in stroke;
        const delivery = isPaste
          ? ((await frame.call("type", [stroke])) ?? NO_REPLY)
          : await deliver(strokeCommands(stroke));
        if (delivery.kind !== "sent") return delivery;
        if (at < strokes.length - 1 && !(await frame.call("followStroke", stroke))) break;
      }
      return sent();
    },

    startDrag: async (from) => (await moveAndHitTest(from)) ?? deliver([mouse("mousePressed", from.point, "left", 1)]),

    dragTo(_, point) {
      dragPoint = point;
      return deliver([mouse("mouseMoved", point, "left")]);
    },

    drop: () => deliver([mouse("mouseReleased", dragPoint, "left", 1)]),
  };
}

function mouse(type: string, { x, y }: CssPoint, button: Button | "none" = "none", clickCount = 0): Command {
  const buttons = type === "mouseReleased" ? 0 : { none: 0, left: 1, right: 2 }[button];
  return ["Input.dispatchMouseEvent", { type, x, y, button, buttons, clickCount, force: buttons ? 0.5 : 0 }];
}

function strokeCommands(stroke: Stroke): Command[] {
  if (typeof stroke === "string") return [["Input.insertText", { text: stroke }]];
  return "paste" in stroke ? [] : chordCommands(stroke);
}

function chordCommands(chord: Chord): Command[] {
  const key = keyOf(chord);
  const modifiers = modifiersOf(chord);
  return [
    ...modifiers.map(({ down }) => keyCommand(down, "down")),
    keyCommand(key, "down"),
    keyCommand(key, "up"),
    ...modifiers.toReversed().map(({ up }) => keyCommand(up, "up")),
  ];
}

function keyCommand({ key, code, keyCode, text, alt, control, meta, shift }: Key, way: "down" | "up"): Command {
  const modifiers = Number(alt) + 2 * Number(control) + 4 * Number(meta) + 8 * Number(shift);
  const params = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  if (way === "up") return ["Input.dispatchKeyEvent", { ...params, type: "keyUp" }];
  const command = meta && key.length === 1 && navigator.platform.startsWith("Mac") ? MAC_COMMANDS[key] : undefined;
  const down = {
    type: text === "" ? "rawKeyDown" : "keyDown",
    text,
    unmodifiedText: text,
    commands: command ? [command] : [],
  };
  return ["Input.dispatchKeyEvent", { ...params, ...down }];
}
