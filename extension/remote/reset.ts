// Resets the browser before a run: one blank tab of a known size, and nothing left from the previous run.

import { fitWindow } from "../browser/emulation.ts";
import { ignore, sleep } from "../browser/waiting.ts";
import type { Viewport } from "../generated/types.ts";

const POLL_MS = 5;
/** With a bare `about:blank`, Chromium leaves the focus in the address bar, and pages get no focus events. */
export const BLANK = "about:blank#";

/**
 * Closes all tabs, opens a blank one and returns its id. With `wipe`, it also clears site data and downloads.
 * `hasNewTab` says that no run has used the tabs that are open.
 */
export async function freshTab(viewport: Viewport | null, wipe: boolean, hasNewTab: boolean): Promise<number> {
  const [tabs, own] = await Promise.all([openTabs(), chrome.tabs.getCurrent()]);
  const home = own ?? tabs.find((tab) => tab.url?.startsWith("about:blank")) ?? tabs[0];
  const opened = hasNewTab && tabs.length === 1 && (home?.pendingUrl ?? home?.url) === BLANK ? home : undefined;
  const { id } = opened ?? (await chrome.tabs.create({ url: BLANK, active: true, windowId: home?.windowId }));
  if (id === undefined) throw new Error("the browser opened no tab");
  // One at a time, since closing a tab can close those that it opened.
  for (const tab of tabs) {
    if (tab.id !== own?.id && tab.id !== id && tab.id !== undefined) await chrome.tabs.remove(tab.id).catch(ignore);
  }
  if (wipe) await Promise.all([wipeSiteData(), wipeDownloads()]);
  await untilLoaded(id);
  // If the window manager refuses, the run goes on at the current size.
  if (viewport) await fitWindow(id, viewport);
  return id;
}

export async function untilLoaded(tab: number): Promise<void> {
  while ((await chrome.tabs.get(tab)).status !== "complete") await sleep(POLL_MS);
}

/** Waits until there is a tab: the extension can start before the browser's first window. */
export async function openTabs(): Promise<chrome.tabs.Tab[]> {
  for (;;) {
    const tabs = await chrome.tabs.query({});
    if (tabs.length > 0) return tabs;
    await sleep(POLL_MS);
  }
}

function wipeSiteData(): Promise<void> {
  const kinds = { cache: true, cookies: true, indexedDB: true, localStorage: true, serviceWorkers: true };
  // Firefox rejects the kinds that it does not know.
  const isChromium = globalThis.location.protocol === "chrome-extension:";
  return chrome.browsingData.remove({}, isChromium ? { ...kinds, cacheStorage: true, fileSystems: true } : kinds);
}

/** Otherwise the next download of `report.csv` would be named `report (1).csv`. */
export async function wipeDownloads(): Promise<void> {
  for (const { id, state } of await chrome.downloads.search({})) {
    await (state === "complete" ? chrome.downloads.removeFile(id) : chrome.downloads.cancel(id)).catch(ignore);
  }
  await chrome.downloads.erase({});
}
