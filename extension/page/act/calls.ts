import type { Page } from "../page.ts";

export type ActCalls = Record<never, never>;

export function acting(_page: Page, _signal: AbortSignal): ActCalls {
  return {};
}
