// Records the requests of a run's tabs through `webRequest`, which covers all frames and workers and which a page
// cannot evade.

import type { Purpose, Request } from "../generated/types.ts";
import { BARE_REQUEST } from "../tab/attribution.ts";
import { isSameSite } from "../tab/same-site.ts";
import { originOf } from "../tab/urls.ts";
import { listen } from "./waiting.ts";

export const WEB: chrome.webRequest.RequestFilter = { urls: ["http://*/*", "https://*/*"] };

const MAX_REQUESTS = 300;
/** How long an ended request is kept, so that it can still be matched with a hooked call or a navigation. */
const RECENT = 5000;
/** A service worker's requests belong to no tab. */
const NO_TAB = -1;
const PURPOSES: Partial<Record<string, Purpose>> = {
  main_frame: "document",
  sub_frame: "frame",
  xmlhttprequest: "data",
  script: "code",
  stylesheet: "code",
  ping: "beacon",
  beacon: "beacon",
  csp_report: "beacon",
};

export interface NavigationTarget {
  tabId: number;
  frameId: number;
  url: string;
}

interface LoggedRequest {
  tab: number;
  /** The origin or address that made the request. */
  maker: string;
  request: Omit<Request, "sameSite">;
}

/** Whether the error means that the page, a newer navigation or a download cancelled the request. */
export function isCancelled(error: string): boolean {
  // Firefox gives a navigation's error by number: these are NS_BINDING_ABORTED and NS_ERROR_ABORT.
  return /ABORT|NS_BINDING_|2152398850|2147500036/.test(error);
}

export class RequestLog {
  #logged: LoggedRequest[] = [];
  readonly #open = new Map<string, LoggedRequest>();

  /**
   * `concerns` includes tabs of unknown owner, because a new tab's first request can precede the event that names its
   * opener. `onNavigation` is called synchronously with each change to a frame's request, so a status poll sees both or
   * neither.
   */
  constructor(signal: AbortSignal, concerns: (tab: number) => boolean, onNavigation: (to: NavigationTarget) => void) {
    const { onBeforeRequest, onResponseStarted, onBeforeRedirect, onCompleted, onErrorOccurred } = chrome.webRequest;
    const noteNavigation = (details: NavigationTarget & { type: string }): void => {
      if (details.type.endsWith("_frame")) onNavigation(details);
    };
    const begin = (details: chrome.webRequest.OnBeforeRequestDetails): undefined => {
      noteNavigation(details);
      if (details.tabId === NO_TAB || concerns(details.tabId)) this.#begin(details);
    };
    const redirect = (details: chrome.webRequest.OnBeforeRedirectDetails): void => {
      noteNavigation({ ...details, url: details.redirectUrl });
      this.#end(details, { status: details.statusCode, redirect: details.redirectUrl });
    };
    const fail = (details: chrome.webRequest.OnErrorOccurredDetails): void => {
      noteNavigation(details);
      this.#end(details, { error: details.error });
    };
    listen(signal, onBeforeRequest, begin, WEB);
    listen(signal, onResponseStarted, (details) => this.#answer(details), WEB, ["responseHeaders"]);
    listen(signal, onBeforeRedirect, redirect, WEB);
    listen(signal, onCompleted, (details) => this.#end(details, { status: details.statusCode }), WEB);
    listen(signal, onErrorOccurred, fail, WEB);
  }

  /** Drops old requests, except the last document and the last write to each address, which verdicts still use. */
  setBaseline(at: number): void {
    const keyOf = ({ tab, request }: LoggedRequest): string =>
      request.purpose === "document" ? `${tab}` : `${tab} ${request.method} ${request.url.split("?")[0]}`;
    const last = new Map(this.#logged.map((logged) => [keyOf(logged), logged]));
    const isStillNeeded = (logged: LoggedRequest): boolean =>
      (logged.request.purpose === "document" || logged.request.method !== "GET") && last.get(keyOf(logged)) === logged;
    this.#logged = this.#logged.filter((logged) => (logged.request.ended ?? at) > at - RECENT || isStillNeeded(logged));
  }

  /** The requests of the tab (now at `url`) and its service worker, and those that `others` started after `since`. */
  requests(tab: number, url: string, others: ReadonlySet<number>, since: number): Request[] {
    const origin = originOf(url);
    const belongs = (logged: LoggedRequest): boolean =>
      logged.tab === tab ||
      (logged.tab === NO_TAB && originOf(logged.maker) === origin) ||
      (others.has(logged.tab) && logged.request.started >= since);
    return this.#logged.filter(belongs).map(({ request, maker }) => ({
      ...request,
      sameSite: request.purpose === "document" || isSameSite(request.url, url) || isSameSite(request.url, maker),
    }));
  }

  /** The tab's top-level document requests, oldest first. Each redirect is a separate request. */
  documents(tab: number): LoggedRequest["request"][] {
    return this.#logged
      .filter((logged) => logged.tab === tab && logged.request.purpose === "document")
      .map((logged) => logged.request);
  }

  wasRequested(url: string, tabs: ReadonlySet<number>): boolean {
    return this.#logged.some((logged) => tabs.has(logged.tab) && logged.request.url === url);
  }

  /** Ends a closed tab's open requests, since browsers do not always report that. */
  abandon(tab: number): void {
    for (const [requestId, logged] of this.#open) {
      if (logged.tab === tab) this.#end({ requestId, timeStamp: Date.now() }, {});
    }
  }

  #begin(details: chrome.webRequest.OnBeforeRequestDetails & { originUrl?: string }): void {
    const maker = details.initiator ?? details.originUrl ?? "";
    // Skip the extension's own requests, such as those to the model.
    if (details.tabId === NO_TAB && !maker.startsWith("http")) return;
    this.#end(details, {});
    const request = {
      method: details.method,
      url: details.url,
      purpose: PURPOSES[details.type] ?? "media",
      started: Math.ceil(details.timeStamp),
      ...BARE_REQUEST,
    };
    const logged = { tab: details.tabId, maker, request };
    this.#open.set(details.requestId, logged);
    this.#logged.push(logged);
    if (this.#logged.length > MAX_REQUESTS) this.#forgetOne();
  }

  #answer({ requestId, statusCode, responseHeaders }: chrome.webRequest.OnResponseStartedDetails): void {
    const request = this.#open.get(requestId)?.request;
    if (!request) return;
    request.status = statusCode;
    const type = responseHeaders?.find(({ name }) => name.toLowerCase() === "content-type")?.value;
    request.background = request.method === "GET" && type?.includes("text/event-stream") === true;
  }

  #end(
    { requestId, timeStamp }: { requestId: string; timeStamp: number },
    how: { status?: number; error?: string; redirect?: string },
  ): void {
    const request = this.#open.get(requestId)?.request;
    if (!request) return;
    this.#open.delete(requestId);
    request.ended = Math.max(request.started, Math.ceil(timeStamp));
    request.status = how.status || request.status;
    request.redirect = how.redirect ?? null;
    request.aborted = !request.status && (how.error === undefined || isCancelled(how.error));
    // Cancelling a response after its status has arrived is not a failure.
    if (how.error && !(request.status && isCancelled(how.error))) request.error = how.error;
  }

  /** Evicts the oldest of the least important requests, so that a flood of images cannot push out a failed write. */
  #forgetOne(): void {
    const priority = ({ tab, request }: LoggedRequest): number =>
      (request.ended === null ? 2 : 0) +
      (request.method === "GET" && request.purpose !== "document" ? 0 : 1) -
      Number(tab === NO_TAB);
    const older = this.#logged.slice(0, MAX_REQUESTS / 2);
    const least = older.reduce((least, logged) => (priority(logged) < priority(least) ? logged : least));
    this.#logged = this.#logged.filter((logged) => logged !== least);
    for (const [requestId, logged] of this.#open) if (logged === least) this.#open.delete(requestId);
  }
}
