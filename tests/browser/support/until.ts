// Polling, for conditions that have no event to wait on.

import { setTimeout } from "node:timers/promises";

/** The time limit for any one wait, in milliseconds. It is long enough on a heavily loaded machine. */
export const PATIENCE = 60_000;

interface Wait {
  /** For the failure's message. By default, the source of `check`. */
  what?: () => string;
  patience?: number;
}

/** Calls `check` until it returns something truthy, and returns that. Throws when the time limit has passed. */
export async function until<T>(check: () => T | Promise<T>, wait: Wait = {}): Promise<NonNullable<T>> {
  const { what = () => String(check), patience = PATIENCE } = wait;
  for (const deadline = Date.now() + patience; ; await setTimeout(20)) {
    // The clock is read before the check, so that a slow check which began in time is followed by one more.
    const late = Date.now() > deadline;
    const found = await check();
    if (found) return found;
    if (late) throw new Error(`timed out waiting for ${what()}`);
  }
}
