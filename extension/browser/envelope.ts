// Messages between the worker and a content script. The script can reply and report events, but not give commands.

import type { PageNews } from "../page/act/news.ts";
import type { FrameCalls } from "../page/calls.ts";

/** Tells a frame which `RunTabs` it serves. Page code restarts when `attachment` changes. */
export interface Lease {
  hold: string;
  frame: number;
  /** The run holds writes. */
  holdsWrites: boolean;
}

export type ToFrame =
  | { kind: "start"; lease: Lease }
  | { kind: "call"; lease: Lease; name: keyof FrameCalls; args: unknown[] }
  | { kind: "stop"; hold: string };

/** Sent as JSON text, so that both browsers pass the same values. */
export interface Reply {
  result?: unknown;
  thrown?: string;
}

/** The worker answers either with an `Assignment` if the tab belongs to a run, or with null. */
export type FromFrame = { kind: "am_i_wanted" } | { kind: "news"; news: PageNews };
