import type { HeldWrite, NativeDialog } from "../../generated/types.ts";

import type { FrameStatus } from "../watch/watcher.ts";

/** A native dialog that page code answered. It is both told and returned, since its document may be about to go. */
export interface Answered {
  id: string;
  turn: string;
  dialog: NativeDialog;
}

/** What a frame tells its host unasked. A page can cause these, so the host checks each one. */
export type PageNews =
  | { kind: "started" }
  | { kind: "held"; document: string; write: HeldWrite }
  /** Its document is going, and this is its last pulse. */
  | { kind: "left"; baselineAt: number; pageStatus: FrameStatus }
  | ({ kind: "dialog" } & Answered)
  /** A popup or new tab that the browser blocked, for want of a real click. */
  | { kind: "open"; url: string }
  /** The page asked to be closed, which only a tab that a script opened may do. */
  | { kind: "close" };
