// Tracks whether a tab's top frame is navigating, and how its last navigation ended. Browsers send navigation and
// request events in no fixed order, so listeners only record facts, and each status poll draws the conclusions.

import type { PageStatus } from "../generated/types.ts";
import { isWeb } from "../tab/urls.ts";
import { isCancelled, type RequestLog } from "./request-log.ts";
import { listen } from "./waiting.ts";

const BLANK = "about:blank";
/** A new tab may report a complete blank document for this long before it starts loading its address. */
const START_WITHIN_MS = 10_000;
/** If no request is reported for a navigation within this time, it made none. */
const REPORTED_WITHIN_MS = 5000;
/** How much earlier than its navigation a request's timestamp can be. */
const CLOCK_SKEW_MS = 2000;

export class NavigationState {
  /** Counts events, so that a status poll can tell that the page navigated while it ran. */
  events = 0;
  /** Counts the events of all frames, so that a list of them can tell that it is out of date. */
  frameEvents = 0;
  /** When the last navigation began. */
  startedAt = Number.POSITIVE_INFINITY;
  /** The address that the last navigation started for. */
  destination = "";
  /** The last navigation has not committed. */
  pending = false;
  /** The address that the present document was loaded from. */
  committed: string | undefined;
  error: string | undefined;
  /** The tab has started loading an address other than about:blank. */
  hasStarted = false;
  #expected = 0;
  #wake: (() => void) | undefined;

  /** Records that the tab was opened for this address, so a navigation is still to come. */
  expect(url: string): void {
    if (url && url !== BLANK) this.#expected = Date.now() + START_WITHIN_MS;
  }

  get isExpected(): boolean {
    return !this.hasStarted && Date.now() < this.#expected;
  }

  nextEvent(): Promise<true> {
    return new Promise((resolve) => {
      this.#wake = () => resolve(true);
    });
  }

  note(url: string): void {
    this.events++;
    if (url === BLANK && this.isExpected) return;
    this.hasStarted ||= url !== BLANK;
    this.#wake?.();
  }
}

export class Navigation {
  readonly #states = new Map<number, NavigationState>();

  constructor(
    signal: AbortSignal,
    concerns: (tab: number) => boolean,
    readonly requestLog: RequestLog,
  ) {
    type Details = { tabId: number; frameId: number; url: string; timeStamp: number; error?: string };
    const inTop =
      (change?: (state: NavigationState, details: Details) => void) =>
      (details: Details): void => {
        if (!concerns(details.tabId)) return;
        this.of(details.tabId).frameEvents++;
        if (details.frameId !== 0) return;
        change?.(this.of(details.tabId), details);
        this.of(details.tabId).note(details.url);
      };
    const begin = inTop((state, { timeStamp, url }) => {
      Object.assign(state, {
        startedAt: Math.floor(timeStamp),
        destination: url,
        pending: true,
        error: undefined,
      });
    });
    const commit = inTop((state, { url }) => {
      Object.assign(state, { pending: false, committed: url });
    });
    const fail = inTop((state, { error }) => {
      if (error && !isCancelled(error)) state.error = error;
    });
    const { webNavigation } = chrome;
    listen(signal, webNavigation.onBeforeNavigate, begin);
    listen(signal, webNavigation.onCommitted, commit);
    listen(signal, webNavigation.onErrorOccurred, fail);
    listen(signal, webNavigation.onHistoryStateUpdated, inTop());
    listen(signal, webNavigation.onReferenceFragmentUpdated, inTop());
  }

  of(tab: number): NavigationState {
    const state = this.#states.get(tab) ?? new NavigationState();
    this.#states.set(tab, state);
    return state;
  }

  forget(tab: number): void {
    this.#states.delete(tab);
  }

  isUnderWay(tab: number, status: chrome.tabs.Tab["status"]): boolean {
    const { startedAt, destination, pending, isExpected } = this.of(tab);
    if (isExpected || !pending) return isExpected;
    const requests = this.requestLog.documents(tab).filter(({ started }) => started >= startedAt - CLOCK_SKEW_MS);
    const last = requests.some(({ url }) => withoutFragment(url) === withoutFragment(destination))
      ? requests.at(-1)
      : undefined;
    // A cancelled navigation is over, even if the page that it left in place is still loading.
    if (last?.error && isCancelled(last.error) && last.started >= startedAt) return false;
    if (status === "loading") return true;
    // Firefox reports requests in batches, so the tab can be idle before the request's outcome is known.
    if (last) return last.ended === null && last.status === null;
    return isWeb(destination) && Date.now() < startedAt + REPORTED_WITHIN_MS;
  }

  /** The browser closes a new tab whose address turns out to be a download, but only after a delay. */
  isAboutToClose(tab: number): boolean {
    const last = this.requestLog.documents(tab).at(-1);
    const isRecent = Date.now() < (last?.ended ?? Number.POSITIVE_INFINITY) + REPORTED_WITHIN_MS;
    return !isWeb(this.of(tab).committed ?? "") && last?.status === 200 && isRecent;
  }

  /** The load error, if the tab is showing the browser's own error page for `url`. */
  failure(tab: number, url: string): Pick<PageStatus, "loadError" | "httpStatus"> | undefined {
    const { error } = this.of(tab);
    const request = this.requestLog
      .documents(tab)
      .findLast((request) => withoutFragment(request.url) === withoutFragment(url));
    // Prefer the request's error: Firefox gives it by name, and a navigation's only by number.
    const loadError = request?.error ?? error;
    return loadError ? { loadError, httpStatus: request?.status ?? null } : undefined;
  }
}

function withoutFragment(url = ""): string | undefined {
  return url.split("#")[0];
}
