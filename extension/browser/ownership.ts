// Tracks which tabs belong to the run: the one that it starts in, and those that its tabs open.

import { ignore, listen, sleep } from "./waiting.ts";

/** A new tab is the user's if no tab of the run is reported as its opener within this time. */
const CLAIM_WITHIN = 1000;

export interface TabEvents {
  opened(tab: number, url: string, opener: number): void;
  closed(tab: number): void;
  /** A tab that opened during the run has turned out to be the user's. */
  disowned(tab: number): void;
}

export class TabOwnership {
  /** Includes closed tabs, because their last requests still count. */
  readonly own: Set<number>;
  readonly foreign: Set<number>;

  /** Second tabs. They are not the user's, so the allow-list holds in them, but the run does not act in them. */
  readonly second = new Set<number>();

  constructor(first: number, all: chrome.tabs.Tab[]) {
    this.own = new Set([first]);
    this.foreign = new Set(all.flatMap(({ id }) => (id === undefined || id === first ? [] : [id])));
  }

  /** The run's tabs, and new ones whose owner is not known yet. */
  readonly concerns = (tab: number): boolean => tab >= 0 && !this.foreign.has(tab);

  /** Marks a tab as the run's. Returns false if it already was. */
  claim(tab: number): boolean {
    if (this.own.has(tab)) return false;
    this.own.add(tab);
    this.foreign.delete(tab);
    return true;
  }

  watch(signal: AbortSignal, events: TabEvents): void {
    const disown = (tab: number): void => {
      if (signal.aborted || this.own.has(tab) || this.foreign.has(tab) || this.second.has(tab)) return;
      this.foreign.add(tab);
      events.disowned(tab);
    };
    // `openerTabId` cannot decide this: popups lack it, and a tab that the user opens by hand has it.
    listen(signal, chrome.webNavigation.onCreatedNavigationTarget, ({ sourceTabId, tabId, url }) => {
      if (this.own.has(sourceTabId)) events.opened(tabId, url, sourceTabId);
      else if (this.foreign.has(sourceTabId)) disown(tabId);
    });
    listen(signal, chrome.tabs.onCreated, async ({ id, openerTabId, pendingUrl }) => {
      if (id === undefined) return;
      if (/^(chrome|edge):/.test(pendingUrl ?? "")) return disown(id);
      if (openerTabId !== undefined && this.own.has(openerTabId)) return;
      await sleep(CLAIM_WITHIN);
      // A round trip, so that any opener event that the browser has already sent arrives first.
      await chrome.tabs.get(id).catch(ignore);
      disown(id);
    });
    listen(signal, chrome.tabs.onRemoved, (tab) => this.own.has(tab) && events.closed(tab));
  }
}
