// Page input: sends each command to the frame whose page code simulates it.

import type { Delivery, DialogAnswer, NativeDialog } from "../generated/types.ts";
import { GONE, needsTrustedInput, refused } from "../page/act/delivery.ts";
import type { DialogPolicy } from "../page/act/dialogs.ts";
import type { AnsweredDialog } from "../page/events.ts";
import { type Frame, type Frames, frameOf } from "./frames.ts";
import { type FramePoint, type InputBackend, NO_REPLY, type PageInputCommand, perform } from "./input.ts";
import { query } from "./query.ts";

export type { PageInputCommand };

export function performInPage(frames: Frames, command: PageInputCommand): Promise<Delivery> {
  return perform(pageBackend(frames), frames, command);
}

function pageBackend(frames: Frames): InputBackend {
  /** Clears the hover in other frames. Ancestor frames keep theirs, as they do under a real pointer. */
  const enter = ({ frame }: FramePoint): Frame => {
    const above = new Set<number | undefined>([frame.id, frame.parent]);
    for (const other of frames.toReversed()) {
      if (above.has(other.id)) above.add(other.parent);
      else void other.call("unhover");
    }
    return frame;
  };
  return {
    click: async (target, button, count) =>
      (await enter(target).call("click", target.local, button, count)) ?? NO_REPLY,
    hover: async (target) => (await enter(target).call("hover", target.local)) ?? NO_REPLY,
    async press(chord) {
      const frame = await focusedFrame(frames);
      return frame ? ((await frame.call("press", chord)) ?? NO_REPLY) : GONE;
    },
    type: async (frame, { strokes }) => (await frame.call("type", strokes)) ?? NO_REPLY,
    async startDrag(from, to) {
      if (from.frame.id !== to.frame.id) return refused(needsTrustedInput("drag from one frame to another"));
      return (await enter(from).call("startDrag", from.local)) ?? NO_REPLY;
    },
    async dragTo({ frame, point, local }, { x, y }) {
      return (
        (await frame.call("dragTo", { x: x - point.x + local.point.x, y: y - point.y + local.point.y })) ?? NO_REPLY
      );
    },
    drop: async ({ frame }) => (await frame.call("drop")) ?? NO_REPLY,
  };
}

async function focusedFrame(frames: Frames): Promise<Frame | undefined> {
  const focused = frames.length > 1 ? (await query(frames, { kind: "focused" })).elements.at(-1) : undefined;
  return (focused && frameOf(frames, focused.id)) ?? frames[0];
}

/** With page input, native dialogs are answered as they open. This keeps the prepared answer across documents. */
export class PageDialogs {
  #policy: DialogPolicy | null = null;
  readonly #answered = new Map<string, NativeDialog>();

  /** Sets the answer for the next dialog. Called at each baseline. */
  async arm(frames: Frames, answer: DialogAnswer | null): Promise<void> {
    this.#policy = { id: Math.random().toString(36).slice(2), answer };
    this.#answered.clear();
    await this.answered(frames);
  }

  /** The dialogs answered since the baseline. Called at each status poll. */
  async answered(frames: Frames): Promise<NativeDialog[]> {
    await Promise.all(frames.map((frame) => this.syncDialogs(frame)));
    return [...this.#answered.values()];
  }

  /** Sends a frame the current policy, and collects the dialogs that it has answered. */
  async syncDialogs(frame: Frame): Promise<void> {
    for (const answered of (await frame.call("dialogs", this.#policy)) ?? []) this.record(answered);
  }

  record({ id, policyId, dialog }: AnsweredDialog): void {
    if (policyId !== this.#policy?.id) return;
    this.#answered.set(id, dialog);
    this.#policy = { id: policyId, answer: null };
  }

  /** Runs every frame's `beforeunload` check, which the browser would skip. */
  async mayLeave(frames: Frames): Promise<boolean> {
    for (const frame of frames) if ((await frame.call("mayLeave")) === false) return false;
    return true;
  }

  /** Gives dialogs back to the user. */
  async release(frames: Frames): Promise<void> {
    this.#policy = null;
    await this.answered(frames);
  }
}
