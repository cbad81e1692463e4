import type { Page } from "../page.ts";

export type SeeCalls = Record<never, never>;

export function seeing(_page: Page, _signal: AbortSignal): SeeCalls {
  return {};
}
