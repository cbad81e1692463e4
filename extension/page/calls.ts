import { type ActCalls, acting } from "./act/calls.ts";
import { type HeldCalls, passingHeld } from "./held.ts";
import type { Page } from "./page.ts";
import { type SeeCalls, seeing } from "./see/calls.ts";
import { type WatchCalls, watching } from "./watch/calls.ts";

/** Everything that the host can call in one frame. Arguments and results are JSON. */
export type FrameCalls = SeeCalls & WatchCalls & ActCalls & HeldCalls;

/** Starts page code in a frame. It stops, and leaves nothing behind, when `signal` aborts. */
export function startPage(page: Page, signal: AbortSignal): FrameCalls {
  return { ...seeing(page, signal), ...watching(page, signal), ...acting(page, signal), ...passingHeld(page, signal) };
}
