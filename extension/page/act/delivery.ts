import type { Delivery } from "../../generated/types.ts";

export function sent(caveat: string | null = null): Delivery {
  return { kind: "sent", caveat };
}

/** Nothing reached the page, and another look will not change that. */
export function refused(reason: string): Delivery {
  return { kind: "not_sent", reason, passing: false };
}

/** Nothing reached the page, but another look may find the way clear. */
export function missed(reason: string): Delivery {
  return { kind: "not_sent", reason, passing: true };
}

export const GONE = missed("the target left the page just before the action");

/** Says what page input cannot do, and names the switch. */
export function beyondPageInput(what: string): string {
  return `page input cannot ${what}; trusted input can (--input trusted, or the switch in the panel; Chromium only)`;
}
