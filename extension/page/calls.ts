// Starts page code in a frame, and gathers all the calls that it serves.

import { type InputCalls, inputCalls } from "./act/calls.ts";
import { type DeadenCalls, deadenCalls } from "./act/deaden.ts";
import { type RequestCalls, requestCalls } from "./act/request.ts";
import type { Page } from "./page.ts";
import { type QueryCalls, queryCalls } from "./see/calls.ts";
import { type StillnessCalls, stillnessCalls } from "./see/stillness.ts";
import { type WatchCalls, watchCalls } from "./watch/calls.ts";
import { type HeldWriteCalls, heldWriteCalls } from "./watch/held-writes.ts";

/** Everything that the host can call in one frame. Arguments and results are JSON. */
export type FrameCalls = QueryCalls &
  WatchCalls &
  InputCalls &
  HeldWriteCalls &
  RequestCalls &
  StillnessCalls &
  DeadenCalls;

/** Starts page code in a frame. It stops, and leaves nothing behind, when `signal` aborts. */
export function startPage(page: Page, signal: AbortSignal): FrameCalls {
  return {
    ...queryCalls(page, signal),
    ...watchCalls(page, signal),
    ...inputCalls(page, signal),
    ...heldWriteCalls(page, signal),
    ...requestCalls(page),
    ...stillnessCalls(page),
    ...deadenCalls(page, signal),
  };
}
