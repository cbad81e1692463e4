// Tracks how this page is left and how it was reached. Unlike the extension, the library gets no browser events.

import type { Departure, PageStatus, Request } from "../../extension/generated/types.ts";
import { type Bridge, openBridge } from "../../extension/page/hooks/bridge.ts";
import { before } from "../../extension/page/hooks/wrap.ts";
import { BARE_REQUEST } from "../../extension/tab/attribution.ts";
import type { Realm } from "./frames.ts";

/** What the next page is told, beside the bookmark. */
export interface Handover {
  departure: Departure | null;
  /** The address that a form was posted to. */
  posted: string | null;
}

export class Leaving {
  /** The action started the navigation. */
  caused = false;
  posted: string | null = null;
  #event: Event | undefined;
  readonly #bridge: Bridge;

  constructor(window: Realm, signal: AbortSignal) {
    this.#bridge = openBridge(window);
    let origin: unknown;
    const keep = (said: unknown): void => {
      origin = said;
    };
    this.#bridge.on("origin", keep, signal);
    const noteCause = (): void => {
      this.#bridge.send("origin?");
      this.caused ||= origin === "action" || origin === "action_loop";
    };
    // A form's navigation begins in a later task, where its cause is lost.
    const noteForm = (form: HTMLFormElement, button?: HTMLElement | null): void => {
      const setting = (name: string): string | null => button?.getAttribute(`form${name}`) ?? form.getAttribute(name);
      noteCause();
      const address = new URL(setting("action") ?? "", window.document.baseURI).href;
      this.posted = this.caused && setting("method")?.toLowerCase() === "post" ? address : null;
    };
    const submitted = (event: SubmitEvent): void => {
      if (!event.defaultPrevented) noteForm(event.target as HTMLFormElement, event.submitter);
    };
    const navigating = (event: NavigateEvent): void => {
      if (!event.destination.sameDocument) noteCause();
    };
    const unloading = (event: Event): void => {
      this.#event = event;
      noteCause();
    };
    window.addEventListener("submit", submitted, { signal });
    before<HTMLFormElement>(window.HTMLFormElement.prototype, ["submit"], (form) => noteForm(form));
    before(window.History.prototype, ["back", "forward", "go"], noteCause);
    window.navigation?.addEventListener("navigate", navigating, { signal });
    window.addEventListener("beforeunload", unloading, { signal });
    window.addEventListener("pageshow", () => this.forget(), { signal });
  }

  get isUnderWay(): boolean {
    return this.#event?.defaultPrevented === false;
  }

  setBaseline(): void {
    [this.caused, this.posted] = [false, null];
  }

  /** Forgets a navigation that never happened. */
  forget(): void {
    this.#event = undefined;
  }

  /** Attributes the code that runs next, the caller's function, to the action. */
  beginCallback(): void {
    this.#bridge.send("callback");
  }
}

export function arrivalStatus(realm: Window = window): number | null {
  return arrival(realm)?.responseStatus || null;
}

/** Adds what the extension would have seen: the form's request, and the previous page's messages and exceptions. */
export function withHandover(pageStatus: PageStatus, { departure, posted }: Handover): PageStatus {
  const came = departure?.notices.filter(({ beforeBaseline }) => !beforeBaseline) ?? [];
  const changes = {
    ...pageStatus.changes,
    came: [...came.map(({ text }) => text), ...pageStatus.changes.came],
    exceptions: [...(departure?.exceptions ?? []), ...pageStatus.changes.exceptions],
  };
  const requests = [...(posted ? [formRequest(posted)] : []), ...pageStatus.requests];
  return { ...pageStatus, changes, requests, notices: [...pageStatus.notices, ...came] };
}

function formRequest(url: string): Request {
  const redirect = arrival()?.redirectCount ? location.href : null;
  const at = Math.floor(performance.timeOrigin);
  const status = redirect ? 303 : (arrivalStatus() ?? 200);
  return {
    ...BARE_REQUEST,
    method: "POST",
    url,
    purpose: "document",
    sameSite: true,
    started: at,
    ended: at,
    status,
    redirect,
  };
}

function arrival({ performance }: Window = window): PerformanceNavigationTiming | undefined {
  return performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
}
