// Where a tab's top frame is on its way to, and how its last journey ended.
//
// The browsers send navigation and request events in no fixed order, so events only leave facts here, and
// conclusions are drawn when a pulse asks.

import type { Pulse } from "../generated/types.ts";
import { isCancelled, type Traffic } from "./traffic.ts";
import { listen } from "./waiting.ts";

const BLANK = "about:blank";
/** A tab that was opened for an address may show a blank document as complete before it sets out. */
const SET_OUT_WITHIN = 10_000;

export class Journey {
  /** Counts events, so that a pulse can tell that the page changed under it. */
  events = 0;
  /** When the navigation that has yet to commit began. */
  begun: number | undefined;
  /** The address that the present document was loaded from. */
  committed: string | undefined;
  error: string | undefined;
  /** It has gone for an address other than a blank one. */
  setOut = false;
  #expected = 0;
  #wake: (() => void) | undefined;

  /** The tab was opened for this address. */
  expect(url: string): void {
    if (url && url !== BLANK) this.#expected = Date.now() + SET_OUT_WITHIN;
  }

  get isExpected(): boolean {
    return !this.setOut && Date.now() < this.#expected;
  }

  nextEvent(): Promise<true> {
    return new Promise((resolve) => {
      this.#wake = () => resolve(true);
    });
  }

  note(url: string): void {
    this.events++;
    if (url === BLANK && this.isExpected) return;
    this.setOut ||= url !== BLANK;
    this.#wake?.();
  }
}

export class Navigation {
  readonly #journeys = new Map<number, Journey>();

  constructor(
    signal: AbortSignal,
    concerns: (tab: number) => boolean,
    readonly traffic: Traffic,
  ) {
    type Details = { tabId: number; frameId: number; url: string; timeStamp: number; error?: string };
    const inTop =
      (change?: (journey: Journey, details: Details) => void) =>
      (details: Details): void => {
        if (details.frameId !== 0 || !concerns(details.tabId)) return;
        change?.(this.of(details.tabId), details);
        this.of(details.tabId).note(details.url);
      };
    const begin = inTop((journey, { timeStamp }) => {
      journey.begun = Math.floor(timeStamp);
    });
    const commit = inTop((journey, { url }) => {
      Object.assign(journey, { begun: undefined, committed: url, error: undefined });
    });
    const fail = inTop((journey, { error }) => {
      if (error && !isCancelled(error)) journey.error = error;
    });
    const { webNavigation } = chrome;
    listen(signal, webNavigation.onBeforeNavigate, begin);
    listen(signal, webNavigation.onCommitted, commit);
    listen(signal, webNavigation.onErrorOccurred, fail);
    listen(signal, webNavigation.onHistoryStateUpdated, inTop());
    listen(signal, webNavigation.onReferenceFragmentUpdated, inTop());
  }

  of(tab: number): Journey {
    const journey = this.#journeys.get(tab) ?? new Journey();
    this.#journeys.set(tab, journey);
    return journey;
  }

  forget(tab: number): void {
    this.#journeys.delete(tab);
  }

  isUnderWay(tab: number, status: chrome.tabs.Tab["status"]): boolean {
    const { begun, isExpected } = this.of(tab);
    if (isExpected) return true;
    if (begun === undefined || status !== "loading") return false;
    // The page that a cancelled navigation leaves in place may itself be loading still.
    const request = this.traffic.documents(tab).at(-1);
    return !(request && request.started >= begun && request.error && isCancelled(request.error));
  }

  /** The status that the present document came with. */
  status(tab: number): Pulse["httpStatus"] {
    const bare = (url = ""): string | undefined => url.split("#")[0];
    const committed = bare(this.of(tab).committed);
    const request = this.traffic.documents(tab).findLast(({ url, status }) => status && bare(url) === committed);
    return request?.status ?? null;
  }

  /** Why the last navigation ended on the browser's own error page, if it did. */
  failure(tab: number): Pick<Pulse, "loadError" | "httpStatus"> | undefined {
    const { begun, error } = this.of(tab);
    const last = this.traffic.documents(tab).at(-1);
    const request = last && begun !== undefined && last.started >= begun ? last : undefined;
    // Firefox names the error of a request, but only numbers that of a navigation.
    const loadError = request?.error ?? error;
    return loadError ? { loadError, httpStatus: request?.status ?? null } : undefined;
  }
}
