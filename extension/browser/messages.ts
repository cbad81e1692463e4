// Messages between the worker and a content script. The script can reply and report events, but not give commands.

import type { Stub } from "../generated/types.ts";
import type { FrameCalls } from "../page/calls.ts";
import type { FrameEvent } from "../page/events.ts";

/** Tells a frame which `RunTabs` it serves. Page code restarts when `attachment` changes. */
export interface Assignment {
  attachment: string;
  frame: number;
  /** The run holds writes. */
  holdsWrites: boolean;
  /** These two are left out of a call, where they would only be repeated. */
  keepsAnswers?: boolean;
  stubs?: Stub[];
}

export type ToFrame =
  | { kind: "start"; assignment: Assignment }
  | { kind: "call"; assignment: Assignment; name: keyof FrameCalls; args: unknown[] }
  | { kind: "stop"; attachment: string };

/** Sent as JSON text, so that both browsers pass the same values. */
export interface Reply {
  result?: unknown;
  thrown?: string;
}

/** A reply has the id of its message. */
export interface Numbered<Content> {
  id: number;
  content: Content;
}

/** The worker answers either with an `Assignment` if the tab belongs to a run, or with null. */
export type FromFrame = { kind: "get_assignment" } | { kind: "event"; event: FrameEvent };

/** The content script stops a page that is loaded with this fragment, before any of its scripts run. */
export const STOP_FRAGMENT = "#surefoot-stop";
