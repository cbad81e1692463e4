import type { FrameCalls } from "../page/calls.ts";

type Result<Name extends keyof FrameCalls> = Awaited<ReturnType<FrameCalls[Name]>>;

/** One frame of a tab, with page code in it. */
export interface Frame {
  /** 0 for the top frame. */
  readonly id: number;
  readonly parent: number | undefined;
  readonly url: string;
  /**
   * Gives `undefined` if the frame is silent, gone, frozen by a native dialog or closed to page code.
   * The call may have arrived even so, and is never sent a second time.
   */
  call<Name extends keyof FrameCalls>(
    name: Name,
    ...args: Parameters<FrameCalls[Name]>
  ): Promise<Result<Name> | undefined>;
}

/** The frames of a tab, parents before their children. The files beside this one make one page of them. */
export type Frames = readonly Frame[];

/** The frame that an element's id belongs to. */
export function frameOf(frames: Frames, element: string): Frame | undefined {
  const id = Number.parseInt(element, 10);
  return frames.find((frame) => frame.id === id);
}
