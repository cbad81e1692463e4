// A navigation that the page has begun, in the moment before the browser tells the host of it.

import type { Page } from "../page.ts";

/** By then the host knows, or the navigation was a download or came to nothing. */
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
