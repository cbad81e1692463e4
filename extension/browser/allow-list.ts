// Restricts a run's tabs to the allowed sites, with a browser rule that blocks other navigations before they are sent.

import { hostOf, isWeb } from "../tab/urls.ts";
import { type NavigationTarget, WEB } from "./request-log.ts";
import { ignore, listen } from "./waiting.ts";

const RULE = 1;
const BLOCKED_TYPES = ["main_frame", "sub_frame", "object"] as const;
const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_KEPT = 100;

export function removeAllowList(): Promise<void> {
  return chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [RULE] }).catch(ignore);
}

export class AllowList {
  readonly #hosts: string[];
  #blocked: { tab: number; url: string; top: boolean }[] = [];

  constructor(
    readonly signal: AbortSignal,
    allow: string[],
    readonly concerns: (tab: number) => boolean,
  ) {
    this.#hosts = allow.map((entry) => {
      const host = hostOf(entry.includes("://") ? entry : `http://${entry.replace(/^\*\./, "")}`);
      if (!host) throw new Error(`${JSON.stringify(entry)} is not a host; allow one such as example.com`);
      return host;
    });
    if (allow.length === 0) return;

    // Which event reports a blocked request, and in what order, varies between browsers and runs. So listen to all.
    const { webRequest, webNavigation } = chrome;
    const redirected = (details: chrome.webRequest.OnHeadersReceivedDetails): undefined => {
      const to = details.responseHeaders?.find(({ name }) => name.toLowerCase() === "location")?.value;
      const follows = REDIRECTS.includes(details.statusCode) && to !== undefined && URL.canParse(to, details.url);
      if (follows) this.note({ ...details, url: new URL(to, details.url).href });
    };
    listen(signal, webRequest.onHeadersReceived, redirected, { ...WEB, types: [...BLOCKED_TYPES] }, [
      "responseHeaders",
    ]);
    listen(signal, webNavigation.onBeforeNavigate, this.note);
    listen(signal, webNavigation.onErrorOccurred, this.note);
    listen(signal, webNavigation.onCreatedNavigationTarget, ({ tabId, url }) => this.note({ tabId, url, frameId: 0 }));
  }

  /** Records a navigation if its address is not allowed. */
  readonly note = ({ tabId: tab, url, frameId }: NavigationTarget): void => {
    if (!this.isActive || !this.concerns(tab) || this.allows(url)) return;
    if (this.#blocked.some((known) => known.tab === tab && known.url === url && known.top === (frameId === 0))) return;
    this.#blocked = [...this.#blocked.slice(1 - MAX_KEPT), { tab, url, top: frameId === 0 }];
  };

  get isActive(): boolean {
    return this.#hosts.length > 0;
  }

  allows(url: string): boolean {
    const host = hostOf(url);
    const within = (allowed: string): boolean => host === allowed || host.endsWith(`.${allowed}`);
    return !isWeb(url) || this.#hosts.some(within);
  }

  /** Installs the rule for all tabs except the user's, because a tab that is not open yet has no id to list. */
  async install(foreign: Iterable<number>): Promise<void> {
    if (!this.isActive || this.signal.aborted) return;
    const excludedTabIds = [...foreign];
    const condition = {
      urlFilter: "|http",
      resourceTypes: [...BLOCKED_TYPES],
      excludedRequestDomains: this.#hosts,
      ...(excludedTabIds.length > 0 && { excludedTabIds }),
    };
    // Higher priority than the rule that lets a held write through.
    const rule = { id: RULE, priority: 3, action: { type: "block" as const }, condition };
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [RULE], addRules: [rule] });
  }

  /** The addresses blocked in these tabs since the baseline: those of whole pages if `top`, else those of frames. */
  blocked(tabs: ReadonlySet<number>, top: boolean): string[] {
    return [...new Set(this.#blocked.filter((one) => tabs.has(one.tab) && one.top === top).map(({ url }) => url))];
  }

  /** The last top-level address blocked in a tab, to load again if the tab turns out to be the user's. */
  lastBlocked(tab: number): string | undefined {
    return this.#blocked.findLast((blocked) => blocked.tab === tab && blocked.top)?.url;
  }

  setBaseline(tabs: ReadonlySet<number>): void {
    this.#blocked = this.#blocked.filter(({ tab }) => !tabs.has(tab));
  }
}
