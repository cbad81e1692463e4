// Resets the browser before a run: one blank tab of a known size, and nothing left from the previous run.

import { ignore, sleep } from "../browser/waiting.ts";

const POLL_MS = 20;
const ROUNDS_A_RESIZE = 40;
const FITTING_ROUNDS = 3 * ROUNDS_A_RESIZE;
/** With a bare `about:blank`, Chromium leaves the focus in the address bar, and pages get no focus events. */
const BLANK = "about:blank#";

/** Closes all tabs, opens a blank one and returns its id. With `wipe`, it also clears site data and downloads. */
export async function freshTab(width: number, height: number, wipe: boolean): Promise<number> {
  const [tabs, own] = await Promise.all([openTabs(), chrome.tabs.getCurrent()]);
  const home = own ?? tabs.find((tab) => tab.url === "about:blank") ?? tabs[0];
  const { id, windowId } = await chrome.tabs.create({ url: BLANK, active: true, windowId: home?.windowId });
  if (id === undefined) throw new Error("the browser opened no tab");
  // One at a time, since closing a tab can close those that it opened.
  for (const tab of tabs) {
    if (tab.id !== own?.id && tab.id !== undefined) await chrome.tabs.remove(tab.id).catch(ignore);
  }
  if (wipe) await Promise.all([wipeSiteData(), wipeDownloads()]);
  while ((await chrome.tabs.get(id)).status !== "complete") await sleep(POLL_MS);
  await fit(id, windowId, width, height);
  return id;
}

/** Waits until there is a tab: the extension can start before the browser's first window. */
export async function openTabs(): Promise<chrome.tabs.Tab[]> {
  for (;;) {
    const tabs = await chrome.tabs.query({});
    if (tabs.length > 0) return tabs;
    await sleep(POLL_MS);
  }
}

/**
 * Resizes the window until the tab has this size. If the window manager refuses, the run goes on at the current size.
 */
async function fit(tabId: number, windowId: number, width: number, height: number): Promise<void> {
  let resizedFrom: { tab: string; frame: string } | undefined;
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    const [tab, frame] = await Promise.all([chrome.tabs.get(tabId), chrome.windows.get(windowId)]);
    if (tab.width === width && tab.height === height) return;
    // A tab takes its new size later than its window, and the margin between them is wrong until it has.
    const sizes = { tab: `${tab.width} ${tab.height}`, frame: `${frame.width} ${frame.height}` };
    const lags = sizes.tab === resizedFrom?.tab && sizes.frame !== resizedFrom.frame;
    if (round % ROUNDS_A_RESIZE === 0 && !lags && tab.width && tab.height && frame.width && frame.height) {
      resizedFrom = sizes;
      const size = { width: frame.width + width - tab.width, height: frame.height + height - tab.height };
      await chrome.windows.update(windowId, { state: "normal", ...size }).catch(ignore);
    }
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
