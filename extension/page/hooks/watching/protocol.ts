// What the watching hooks and page code say to each other over the bridge.

import type { Exception, SocketFrame, Timer } from "../../../generated/types.ts";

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
  /** The mark of the action that it descends from. */
  baselineAt: number | null;
  started: number;
  answered: number | null;
  ended: number | null;
  /** 0 if the page may not read the answer. */
  status: number | null;
  beacon: boolean;
  /** The page called it off. */
  aborted: boolean;
  redirect: string | null;
  sent: string;
  digest: number;
  reply: string | null;
  follows: boolean;
  changedPage: boolean;
  detached: boolean;
}

/** What only the page's own world knows of the time since the mark. */
export interface Report {
  calls: Call[];
  timers: Timer[];
  frames: SocketFrame[];
  errors: string[];
  exceptions: Exception[];
  stored: boolean;
  printed: boolean;
  /** The history was written to. */
  steered: boolean;
  /** The press reached a listener. */
  heard: boolean;
  /** One of the page's loops has drawn on a canvas. */
  loopDrew: boolean;
  /** The hooks came after the page's scripts, so its older loops have no known cause. */
  late: boolean;
  /** A write is being held. */
  holding: boolean;
  openSocket: boolean;
  /** Only the page's own ticking has scrolled anything by script. */
  scrolledItself: boolean;
}

export const MAX_CALLS = 60;
export const MAX_TIMERS = 20;
export const MAX_ERRORS = 10;
export const MAX_URL = 2000;
export const MAX_FRAMES = 40;
export const MAX_BODY = 4000;
