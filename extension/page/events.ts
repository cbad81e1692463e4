// The events that page code sends to its host without being asked.

import type { HeldWrite, NativeDialog } from "../generated/types.ts";

import type { FrameStatus } from "./frame-status.ts";

/**
 * A native dialog that page code answered. It is sent as an event and also returned, since its document may be about to
 * unload.
 */
export interface AnsweredDialog {
  id: string;
  policyId: string;
  dialog: NativeDialog;
}

/** Events that a frame sends to its host. A page can forge them, so the host checks each one. */
export type FrameEvent =
  | { kind: "started" }
  /** The page has changed since a status that had a loading indicator. */
  | { kind: "changed" }
  | { kind: "held"; document: string; write: HeldWrite }
  /** The document is unloading, and this is its final status. */
  | { kind: "left"; baselineAt: number; pageStatus: FrameStatus }
  | ({ kind: "dialog" } & AnsweredDialog)
  /** A popup or new tab that the browser blocked because the click was not trusted. */
  | { kind: "open"; url: string }
  /** The page asked to be closed, which only a tab that a script opened may do. */
  | { kind: "close" };
