// What passes between the worker and a content script. The script answers and tells; it can give no command.

import type { PageNews } from "../page/act/news.ts";
import type { FrameCalls } from "../page/calls.ts";

/** Tells a frame which hold of its tab it serves. Page code starts afresh for each hold. */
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

/** The answer to either is a `Lease` if the frame's tab belongs to a run, else null. */
export type FromFrame = { kind: "am_i_wanted" } | { kind: "news"; news: PageNews };
