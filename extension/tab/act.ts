// Page input: sends each command to the frame whose page code simulates it.

import type { Delivery, DialogAnswer, NativeDialog } from "../generated/types.ts";
import { beyondPageInput, GONE, refused } from "../page/act/delivery.ts";
import type { Turn } from "../page/act/dialogs.ts";
import type { Answered } from "../page/act/news.ts";
import { type Frame, type Frames, frameOf } from "./frames.ts";
import { type Hands, type PageInputCommand, type Place, perform, SILENT } from "./hands.ts";
import { query } from "./see.ts";

export type { PageInputCommand };

export function performInPage(frames: Frames, command: PageInputCommand): Promise<Delivery> {
  return perform(pageHands(frames), frames, command);
}

function pageHands(frames: Frames): Hands {
  /** Clears the hover in other frames. Ancestor frames keep theirs, as they do under a real pointer. */
  const enter = ({ frame }: Place): Frame => {
    const above = new Set<number | undefined>([frame.id, frame.parent]);
    for (const other of frames.toReversed()) {
      if (above.has(other.id)) above.add(other.parent);
      else void other.call("unhover");
    }
    return frame;
  };
  return {
    click: async (place, button, count) => (await enter(place).call("click", place.local, button, count)) ?? SILENT,
    hover: async (place) => (await enter(place).call("hover", place.local)) ?? SILENT,
    async press(chord) {
      const frame = await focusedFrame(frames);
      return frame ? ((await frame.call("press", chord)) ?? SILENT) : GONE;
    },
    type: async (frame, { strokes }) => (await frame.call("type", strokes)) ?? SILENT,
    async grab(from, to) {
      if (from.frame.id !== to.frame.id) return refused(beyondPageInput("drag from one frame to another"));
      return (await enter(from).call("grab", from.local)) ?? SILENT;
    },
    async carry({ frame, point, local }, { x, y }) {
      return (await frame.call("carry", { x: x - point.x + local.point.x, y: y - point.y + local.point.y })) ?? SILENT;
    },
    drop: async ({ frame }) => (await frame.call("drop")) ?? SILENT,
  };
}

async function focusedFrame(frames: Frames): Promise<Frame | undefined> {
  const focused = frames.length > 1 ? (await query(frames, { kind: "focused" })).elements.at(-1) : undefined;
  return (focused && frameOf(frames, focused.id)) ?? frames[0];
}

/** With page input, native dialogs are answered as they open. This keeps the prepared answer across documents. */
export class PageDialogs {
  #turn: Turn | null = null;
  readonly #answered = new Map<string, NativeDialog>();

  /** Sets the answer for the next dialog. Called at each baseline. */
  async arm(frames: Frames, answer: DialogAnswer | null): Promise<void> {
    this.#turn = { id: Math.random().toString(36).slice(2), answer };
    this.#answered.clear();
    await this.answered(frames);
  }

  /** The dialogs answered since the baseline. Called at each status poll. */
  async answered(frames: Frames): Promise<NativeDialog[]> {
    await Promise.all(frames.map((frame) => this.greet(frame)));
    return [...this.#answered.values()];
  }

  /** Sends a frame the current policy, and collects the dialogs that it has answered. */
  async greet(frame: Frame): Promise<void> {
    for (const answered of (await frame.call("dialogs", this.#turn)) ?? []) this.hear(answered);
  }

  hear({ id, turn, dialog }: Answered): void {
    if (turn !== this.#turn?.id) return;
    this.#answered.set(id, dialog);
    this.#turn = { id: turn, answer: null };
  }

  /** Runs every frame's `beforeunload` check, which the browser would skip. */
  async mayLeave(frames: Frames): Promise<boolean> {
    for (const frame of frames) if ((await frame.call("mayLeave")) === false) return false;
    return true;
  }

  /** Gives dialogs back to the user. */
  async release(frames: Frames): Promise<void> {
    this.#turn = null;
    await this.answered(frames);
  }
}
