// The `Frame` interface, through which this folder calls page code in any host.

import type { FrameCalls } from "../page/calls.ts";

type Result<Name extends keyof FrameCalls> = Awaited<ReturnType<FrameCalls[Name]>>;

/** One frame of a tab, with page code in it. */
export interface Frame {
  /** 0 for the top frame. */
  readonly id: number;
  readonly parent: number | undefined;
  readonly url: string;
  /**
   * Resolves to `undefined` if the frame is unresponsive, gone, blocked by a native dialog or not scriptable. The call
   * may still have arrived, so it is never resent.
   */
  call<Name extends keyof FrameCalls>(
    name: Name,
    ...args: Parameters<FrameCalls[Name]>
  ): Promise<Result<Name> | undefined>;
}

/** The frames of a tab, parents before their children. */
export type Frames = readonly Frame[];

/** The frame that an element's id belongs to. */
export function frameOf(frames: Frames, element: string): Frame | undefined {
  const id = Number.parseInt(element, 10);
  return frames.find((frame) => frame.id === id);
}
