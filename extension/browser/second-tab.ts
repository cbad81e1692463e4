// Opens the tab in which a fresh load is checked. It gets a window of its own, because a background tab does not paint.

import { originOf } from "../tab/urls.ts";
import { STOP_FRAGMENT } from "./messages.ts";
import { isCancelled } from "./request-log.ts";
import { ignore, listen, within } from "./waiting.ts";

const BLANK = "about:blank";
const LOAD_WITHIN = 10_000;

/** Opens a blank, unfocused window of the same size as the tab's, and returns its tab. */
export async function openBeside(tab: chrome.tabs.Tab): Promise<number> {
  const { width, height } = await chrome.windows.get(tab.windowId);
  const size = width && height ? { width, height } : {};
  const opened = await chrome.windows.create({ url: BLANK, focused: false, incognito: tab.incognito, ...size });
  const id = opened?.tabs?.[0]?.id;
  if (id === undefined) throw new Error("the browser opened no second tab");
  return id;
}

/**
 * A reload keeps session storage, where some sites keep their sign-in. Storage can be written only from a page of its
 * origin, so one is loaded and stopped before any of its scripts run.
 */
export async function copySessionStorage(from: chrome.tabs.Tab, to: number): Promise<void> {
  const read = (): [string, string][] => Object.entries(sessionStorage);
  const target = { tabId: from.id ?? -1 };
  const entries = (await chrome.scripting.executeScript({ target, func: read }).catch(ignore))?.[0]?.result;
  if (!entries?.length) return;
  const origin = originOf(from.url ?? "");
  await load(to, `${from.url?.split("#")[0]}${STOP_FRAGMENT}`);
  const write = (origin: string, entries: [string, string][]): void => {
    if (location.origin === origin) for (const [key, value] of entries) sessionStorage.setItem(key, value);
  };
  await chrome.scripting
    .executeScript({ target: { tabId: to }, func: write, args: [origin, entries], injectImmediately: true })
    .catch(ignore);
  await load(to, BLANK);
}

/** Returns once the tab has left its previous document. */
export async function load(tab: number, url: string): Promise<void> {
  const life = new AbortController();
  const committed = new Promise<void>((resolve) => {
    const hear = (event: { tabId: number; frameId: number; url: string }): void => {
      if (event.tabId === tab && event.frameId === 0 && event.url.startsWith(BLANK) === url.startsWith(BLANK))
        resolve();
    };
    listen(life.signal, chrome.webNavigation.onCommitted, hear);
    // Firefox reports a change of process as a cancelled navigation.
    listen(life.signal, chrome.webNavigation.onErrorOccurred, (event) => isCancelled(event.error) || hear(event));
  });
  try {
    await chrome.tabs.update(tab, { url });
    await within(LOAD_WITHIN, committed);
  } finally {
    life.abort();
  }
}
