// What the watching hooks and page code say to each other over the bridge.

import type { Timer } from "../../../generated/types.ts";

/** What the code that is running descends from. */
export const ORIGINS = [
  /** The input sent since the mark. */
  "action",
  /** A loop that this input started. It is the action's doing, but it may never end. */
  "echo",
  /** The pointer or the focus arriving, which is all of a hover but only the prelude to a click. */
  "approach",
  /** The document's loading. */
  "startup",
  /** The page's own loops, and all that was set going before the mark. */
  "ticking",
  "unknown",
] as const;
export type Origin = (typeof ORIGINS)[number];

/** A `fetch`, an `XMLHttpRequest` or a beacon, as the page made it. */
export interface Call {
  method: string;
  url: string;
  origin: Origin;
  started: number;
  ended: number | null;
  status: number | null;
  beacon: boolean;
}

/** What only the page's own world knows of the time since the mark. */
export interface Report {
  calls: Call[];
  timers: Timer[];
  errors: string[];
  stored: boolean;
  openSocket: boolean;
  /** Only the page's own ticking has scrolled anything by script. */
  scrolledItself: boolean;
}

export const MAX_CALLS = 60;
export const MAX_TIMERS = 20;
export const MAX_ERRORS = 10;
export const MAX_URL = 2000;
