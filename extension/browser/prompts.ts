// Answers what the browser would ask the user: permissions and HTTP sign-in. Only the program's browser allows this.

import type { Permission } from "../generated/types.ts";
import { ignore, listen } from "./waiting.ts";

interface ContentSetting {
  set(details: { primaryPattern: string; setting: "allow" | "block" }): Promise<unknown>;
  clear(details: object): Promise<unknown>;
}

function settingFor(permission: Permission): ContentSetting | undefined {
  return (chrome.contentSettings as unknown as Record<Permission, ContentSetting> | undefined)?.[permission];
}

function canSignIn(): boolean {
  const { permissions = [] } = chrome.runtime.getManifest();
  return permissions.includes("webRequestAuthProvider") && permissions.includes("browsingData");
}

/** The origins that earlier runs signed in to. Firefox remembers such a sign-in, and no extension can clear it. */
const signedInBefore = new Set<string>();

export class Prompts {
  readonly #changed = new Set<Permission>();
  readonly #credentials = new Map<string, chrome.webRequest.AuthCredentials>();
  /** The requests that have been given credentials. One that asks again has refused them. */
  readonly #answered = new Set<string>();
  /** The address of a page that asked for a sign-in. Firefox then stays where it was, and shows no error. */
  turnedAway: string | undefined;

  constructor(signal: AbortSignal, concerns: (tab: number) => boolean) {
    if (!canSignIn()) return;
    const answer = (details: chrome.webRequest.OnAuthRequiredDetails): chrome.webRequest.BlockingResponse => {
      if (details.isProxy || !concerns(details.tabId)) return {};
      const authCredentials = this.#credentials.get(new URL(details.url).origin);
      // Nobody is there to fill in the browser's own prompt, so the page gets its 401.
      const isRefused = !authCredentials || this.#answered.has(details.requestId);
      if (details.type === "main_frame") this.turnedAway = isRefused ? details.url : undefined;
      if (isRefused) return { cancel: true };
      this.#answered.add(details.requestId);
      return { authCredentials };
    };
    listen(signal, chrome.webNavigation.onCommitted, ({ tabId, frameId }) => {
      if (frameId === 0 && concerns(tabId)) this.turnedAway = undefined;
    });
    chrome.webRequest.onAuthRequired.addListener(answer, { urls: ["<all_urls>"] }, ["blocking"]);
    signal.addEventListener("abort", () => chrome.webRequest.onAuthRequired.removeListener(answer));
    if (!chrome.contentSettings && signedInBefore.size > 0) this.#withholdEarlierSignIns(signal);
  }

  #withholdEarlierSignIns(signal: AbortSignal): void {
    const withhold = (details: chrome.webRequest.OnBeforeSendHeadersDetails): chrome.webRequest.BlockingResponse => {
      if (!signedInBefore.has(new URL(details.url).origin)) return {};
      const isSignIn = ({ name, value = "" }: chrome.webRequest.HttpHeader): boolean =>
        name.toLowerCase() === "authorization" && /^(?:basic|digest) /i.test(value);
      const isOwn = this.#answered.has(details.requestId);
      if (isOwn) signedInBefore.delete(new URL(details.url).origin);
      return isOwn ? {} : { requestHeaders: details.requestHeaders?.filter((header) => !isSignIn(header)) ?? [] };
    };
    chrome.webRequest.onBeforeSendHeaders.addListener(withhold, { urls: ["<all_urls>"] }, [
      "blocking",
      "requestHeaders",
    ]);
    signal.addEventListener("abort", () => chrome.webRequest.onBeforeSendHeaders.removeListener(withhold));
  }

  /** Throws if this browser cannot do it. */
  async setPermission(origin: string, permission: Permission, allowed: boolean): Promise<void> {
    const setting = settingFor(permission);
    // The program's Firefox denies them all.
    if (!setting && !allowed && canSignIn()) return;
    if (!setting)
      throw new Error("only a Chromium that the surefoot program has started can allow a permission or set a location");
    this.#changed.add(permission);
    const { protocol, hostname, port } = new URL(origin);
    const primaryPattern = `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}/*`;
    await setting.set({ primaryPattern, setting: allowed ? "allow" : "block" });
  }

  /** Throws if this browser cannot do it. */
  signIn(origin: string, username: string, password: string): void {
    if (!canSignIn())
      throw new Error("only the surefoot program can do this; fill in the browser's own prompt instead");
    this.#credentials.set(origin, { username, password });
  }

  async reset(): Promise<void> {
    for (const origin of this.#credentials.keys()) signedInBefore.add(origin);
    await Promise.all([...this.#changed].map((permission) => settingFor(permission)?.clear({}).catch(ignore)));
  }
}
