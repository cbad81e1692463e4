import type { Page } from "../page.ts";

export type WatchCalls = Record<never, never>;

export function watching(_page: Page, _signal: AbortSignal): WatchCalls {
  return {};
}
