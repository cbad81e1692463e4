import type { NativeDialog } from "../../generated/types.ts";

/** A native dialog that page code answered. It is both told and returned, since its document may be about to go. */
export interface Answered {
  id: string;
  turn: string;
  dialog: NativeDialog;
}

/** What a frame tells its host unasked, with page input. A page can cause these, so the host checks each one. */
export type PageNews =
  | { kind: "started" }
  | ({ kind: "dialog" } & Answered)
  /** A popup or new tab that the browser blocked, for want of a real click. */
  | { kind: "open"; url: string }
  /** The page asked to be closed, which only a tab that a script opened may do. */
  | { kind: "close" };
