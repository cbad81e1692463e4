// The types that the watching hooks send to page code over the bridge, and their size limits.

import type { Exception, SocketFrame, StubAnswer, Timer } from "../../../generated/types.ts";

/** What caused the running code. */
export const ORIGINS = [
  /** The input sent since the baseline. */
  "action",
  /** A loop that this input started. It belongs to the action, but may never end. */
  "action_loop",
  /** The pointer or the focus arriving. That is the whole of a hover action, but only precedes a click. */
  "hover",
  /** The document's loading. */
  "loading",
  /** The page's own loops, and anything started before the baseline. */
  "background",
  "unknown",
] as const;
export type Origin = (typeof ORIGINS)[number];

/** A `fetch`, an `XMLHttpRequest` or a beacon, as the page made it. */
export interface Call {
  method: string;
  url: string;
  origin: Origin;
  /** The baseline of the action that caused it. */
  baselineAt: number | null;
  started: number;
  answered: number | null;
  ended: number | null;
  /** 0 for an opaque response. */
  status: number | null;
  beacon: boolean;
  /** The page aborted it. */
  aborted: boolean;
  redirect: string | null;
  sent: string;
  digest: number;
  reply: string | null;
  answer: StubAnswer | null;
  follows: boolean;
  changedPage: boolean;
  detached: boolean;
  /** A stub answered it, so the browser knows nothing of it. */
  stubbed: boolean;
}

/** What the hooks have seen since the baseline. */
export interface Report {
  calls: Call[];
  timers: Timer[];
  frames: SocketFrame[];
  errors: string[];
  exceptions: Exception[];
  stored: boolean;
  printed: boolean;
  /** The action may have called `pushState` or `replaceState`. */
  historyChanged: boolean;
  /** The click reached a listener. */
  reachedListener: boolean;
  /** Background code has drawn on a canvas. */
  loopDrew: boolean;
  /** The hooks were installed after the page's scripts ran, so its older loops have no known cause. */
  late: boolean;
  /** A write is being held. */
  holding: boolean;
  openSocket: boolean;
  /** Background code has scrolled something, and the action has not. */
  scrolledItself: boolean;
}

export const MAX_CALLS = 60;
export const MAX_TIMERS = 20;
export const MAX_ERRORS = 10;
export const MAX_CONSOLE = 100;
export const MAX_URL = 2000;
export const MAX_FRAMES = 40;
export const MAX_KEPT_MESSAGES = 500;
export const MAX_BODY = 4000;
export const MAX_ANSWER = 500_000;
