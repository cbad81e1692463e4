// Constructors for `Delivery`, which says whether input reached the page.

import type { Delivery } from "../../generated/types.ts";

export function sent(caveat: string | null = null): Delivery {
  return { kind: "sent", caveat };
}

/** Nothing was sent, and retrying will not help. */
export function refused(reason: string): Delivery {
  return { kind: "not_sent", reason, passing: false };
}

/** Nothing was sent, but a retry may succeed. */
export function missed(reason: string): Delivery {
  return { kind: "not_sent", reason, passing: true };
}

export const GONE = missed("the target left the page just before the action");

/** The message for something that only trusted input can do. */
export function needsTrustedInput(what: string): string {
  return `page input cannot ${what}; trusted input can (--input trusted, or the switch in the panel; Chromium only)`;
}
