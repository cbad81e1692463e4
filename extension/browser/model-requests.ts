// Sends the extension's own requests to a model, as any other program would send them.

import { ignore, listen, within } from "./waiting.ts";

/** Rule 1 is the allow-list's. */
const RULE = 2;
/** The browser reports its error code a moment after the request has failed. */
const ERROR_WITHIN_MS = 1000;

let originRemoved: Promise<void> | undefined;

export async function fetchModel(request: Request): Promise<Response> {
  originRemoved ??= removeOrigin();
  await originRemoved;
  const life = new AbortController();
  const code = new Promise<string>((resolve) => {
    const note = ({ url, tabId, error }: chrome.webRequest.OnErrorOccurredDetails): void => {
      if (tabId < 0 && url === request.url) resolve(error);
    };
    listen(life.signal, chrome.webRequest.onErrorOccurred, note, { urls: ["<all_urls>"] });
  });
  try {
    return await fetch(request);
  } catch (error) {
    // `fetch` says only that it failed.
    const known = request.signal.aborted ? undefined : await within(ERROR_WITHIN_MS, code);
    throw known ? new Error(known) : error;
  } finally {
    life.abort();
  }
}

/** Ollama, and Anthropic for some organisations, refuse a request that has an extension's origin. */
function removeOrigin(): Promise<void> {
  const rule: chrome.declarativeNetRequest.Rule = {
    id: RULE,
    // Above the rule that lets a held write through, which would otherwise switch this one off.
    priority: 4,
    action: { type: "modifyHeaders", requestHeaders: [{ header: "origin", operation: "remove" }] },
    condition: { initiatorDomains: [location.hostname], resourceTypes: ["xmlhttprequest", "other"] },
  };
  return chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [RULE], addRules: [rule] }).catch(ignore);
}
