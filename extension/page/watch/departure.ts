// Detects a navigation that the page has started but that the browser has not yet reported to the host.

import type { Page } from "../page.ts";

/** After this long the host knows of it, or it was a download or was cancelled. */
const HANDOVER_MS = 300;

export function watchDeparture({ window }: Page, signal: AbortSignal): () => boolean {
  let departure: { event: Event; at: number } | undefined;
  const note = (event: Event): void => {
    departure = { event, at: Date.now() };
  };
  const submitted = (event: SubmitEvent): void => {
    if (event.isTrusted && (event.target as HTMLFormElement).matches(":not([method=dialog], [target])")) note(event);
  };
  const navigating = (event: Event): void => {
    if (!(event as Event & { destination?: { sameDocument: boolean } }).destination?.sameDocument) note(event);
  };
  const stayed = (): void => {
    departure = undefined;
  };
  const { navigation } = window as { navigation?: EventTarget };
  window.addEventListener("submit", submitted, { capture: true, signal });
  navigation?.addEventListener("navigate", navigating, { signal });
  for (const type of ["currententrychange", "navigateerror"]) navigation?.addEventListener(type, stayed, { signal });
  return () => departure !== undefined && !departure.event.defaultPrevented && Date.now() < departure.at + HANDOVER_MS;
}
