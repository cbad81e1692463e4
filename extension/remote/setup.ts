// Keeps the cookies and the storage that a set-up flow has left, and gives a copy to each flow that names it. They stay
// in this script's memory, and never reach the command line.

import { registerPageCode, unregisterPageCode } from "../browser/injection.ts";
import { STOP_FRAGMENT } from "../browser/messages.ts";
import { load } from "../browser/second-tab.ts";
import { ignore } from "../browser/waiting.ts";
import { isWeb, originOf } from "../tab/urls.ts";
import { BLANK, untilLoaded } from "./reset.ts";
import { readStorage, type SiteStorage, writeStorage } from "./site-storage.ts";

interface Saved {
  cookies: chrome.cookies.Cookie[];
  /** Each origin's storage, with a page through which it can be written. */
  sites: { url: string; storage: SiteStorage }[];
}

const saved = new Map<number, Saved>();

/**
 * `visited` has the pages that the set-up was on, the latest last. Returns the address that it ended on, or null if its
 * storage cannot be copied.
 */
export async function saveSetup(key: number, tab: number, visited: string[]): Promise<string | null> {
  const cookies = await chrome.cookies.getAll({ partitionKey: {} });
  const url = (await chrome.tabs.get(tab).catch(ignore))?.url ?? "";
  const sites = [{ url, storage: await read(tab) }];
  const others = new Map(visited.filter(isWeb).map((page) => [originOf(page), page]));
  others.delete(originOf(url));
  for (const page of others.values()) {
    const storage = await atStoppedPage(tab, page, () => read(tab));
    // A sign-in service sends a visitor who has signed in straight back, and keeps all that it needs in cookies.
    if (storage?.origin === originOf(page)) sites.push({ url: page, storage });
  }
  if (!sites.every((site): site is Saved["sites"][number] => site.storage !== null)) return null;
  const hasAny = ({ local, session, databases }: SiteStorage): boolean =>
    local.length + session.length + databases.length > 0;
  saved.set(key, { cookies, sites: sites.filter(({ storage }) => hasAny(storage)) });
  return url;
}

/** Returns whether the blank tab now has all of it. */
export async function restoreSetup(key: number, tab: number): Promise<boolean> {
  const { cookies, sites } = saved.get(key) ?? {};
  if (!cookies || !sites || !(await setCookies(cookies))) return false;
  for (const { url, storage } of sites) {
    const script = {
      target: { tabId: tab },
      func: writeStorage,
      args: [JSON.stringify(storage)] as [string],
      injectImmediately: true,
    };
    if (!(await atStoppedPage(tab, url, () => chrome.scripting.executeScript(script).catch(ignore)))?.[0]?.result)
      return false;
  }
  return true;
}

async function read(tabId: number): Promise<SiteStorage | null> {
  const replies = await chrome.scripting
    .executeScript({ target: { tabId }, func: readStorage, injectImmediately: true })
    .catch(ignore);
  return JSON.parse(replies?.[0]?.result ?? "null");
}

/** Storage can be reached only from a page of its origin. The content script stops this one before its scripts run. */
async function atStoppedPage<T>(tab: number, url: string, work: () => Promise<T>): Promise<T> {
  await registerPageCode();
  try {
    await load(tab, `${url.split("#")[0]}${STOP_FRAGMENT}`);
    return await work();
  } finally {
    await Promise.all([unregisterPageCode(), load(tab, BLANK)]);
    await untilLoaded(tab);
  }
}

async function setCookies(cookies: chrome.cookies.Cookie[]): Promise<boolean> {
  const set = ({ hostOnly, session: _, domain, sameSite, ...cookie }: chrome.cookies.Cookie): Promise<unknown> => {
    const url = `${cookie.secure ? "https" : "http"}://${domain.replace(/^\./, "")}${cookie.path}`;
    // Firefox reports a cookie without SameSite as "none", which it then takes only from a secure one.
    const isUnset = sameSite === "no_restriction" && !cookie.secure;
    return chrome.cookies.set({ ...cookie, url, ...(!hostOnly && { domain }), ...(!isUnset && { sameSite }) });
  };
  const live = cookies.filter(({ expirationDate = Infinity }) => expirationDate > Date.now() / 1000 + 1);
  return (await Promise.allSettled(live.map(set))).every(({ status }) => status === "fulfilled");
}
