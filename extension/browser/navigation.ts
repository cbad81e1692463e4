// Tracks whether a tab's top frame is navigating, and how its last navigation ended. Browsers send navigation and
// request events in no fixed order, so listeners only record facts, and each status poll draws the conclusions.

import type { PageStatus } from "../generated/types.ts";
import { isWeb } from "./site.ts";
import { isCancelled, type Traffic } from "./traffic.ts";
import { listen } from "./waiting.ts";

const BLANK = "about:blank";
/** A new tab may report a complete blank document for this long before it starts loading its address. */
const SET_OUT_WITHIN = 10_000;
/** If no request is reported for a navigation within this time, it made none. */
const TOLD_WITHIN = 5000;
/** How much earlier than its navigation a request's timestamp can be. */
const CLOCKS_APART = 2000;

export class Journey {
  /** Counts events, so that a status poll can tell that the page navigated while it ran. */
  events = 0;
  /** When the last navigation began. */
  begun = Number.POSITIVE_INFINITY;
  /** The address that the last navigation started for. */
  bound = "";
  /** The last navigation has not committed. */
  pending = false;
  /** The address that the present document was loaded from. */
  committed: string | undefined;
  error: string | undefined;
  /** The tab has started loading an address other than about:blank. */
  setOut = false;
  #expected = 0;
  #wake: (() => void) | undefined;

  /** Records that the tab was opened for this address, so a navigation is still to come. */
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
    const begin = inTop((journey, { timeStamp, url }) => {
      Object.assign(journey, { begun: Math.floor(timeStamp), bound: url, pending: true, error: undefined });
    });
    const commit = inTop((journey, { url }) => {
      Object.assign(journey, { pending: false, committed: url });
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
    const { begun, bound, pending, isExpected } = this.of(tab);
    if (isExpected || !pending) return isExpected;
    const requests = this.traffic.documents(tab).filter(({ started }) => started >= begun - CLOCKS_APART);
    const last = requests.some(({ url }) => bare(url) === bare(bound)) ? requests.at(-1) : undefined;
    // A cancelled navigation is over, even if the page that it left in place is still loading.
    if (last?.error && isCancelled(last.error) && last.started >= begun) return false;
    if (status === "loading") return true;
    // Firefox reports requests in batches, so the tab can be idle before the request's outcome is known.
    if (last) return last.ended === null && last.status === null;
    return isWeb(bound) && Date.now() < begun + TOLD_WITHIN;
  }

  /** The browser closes a new tab whose address turns out to be a download, but only after a delay. */
  isAboutToClose(tab: number): boolean {
    const last = this.traffic.documents(tab).at(-1);
    const isRecent = Date.now() < (last?.ended ?? Number.POSITIVE_INFINITY) + TOLD_WITHIN;
    return !isWeb(this.of(tab).committed ?? "") && last?.status === 200 && isRecent;
  }

  /** The load error, if the tab is showing the browser's own error page for `url`. */
  failure(tab: number, url: string): Pick<PageStatus, "loadError" | "httpStatus"> | undefined {
    const { error } = this.of(tab);
    const request = this.traffic.documents(tab).findLast((request) => bare(request.url) === bare(url));
    // Prefer the request's error: Firefox gives it by name, and a navigation's only by number.
    const loadError = request?.error ?? error;
    return loadError ? { loadError, httpStatus: request?.status ?? null } : undefined;
  }
}

function bare(url = ""): string | undefined {
  return url.split("#")[0];
}
