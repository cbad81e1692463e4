// Waiting for what sends no event.

import { setTimeout } from "node:timers/promises";

/** What anything may take on a machine under any load. */
export const PATIENCE = 60_000;

interface Wait {
  /** For the failure's message. By default, the source of `look`. */
  what?: () => string;
  patience?: number;
}

/** The first truthy thing that `look` gives. */
export async function until<T>(look: () => T | Promise<T>, wait: Wait = {}): Promise<NonNullable<T>> {
  const { what = () => String(look), patience = PATIENCE } = wait;
  for (const deadline = Date.now() + patience; ; await setTimeout(20)) {
    // Read first, so that a look that began in time is not the last.
    const late = Date.now() > deadline;
    const found = await look();
    if (found) return found;
    if (late) throw new Error(`waited in vain for ${what()}`);
  }
}
