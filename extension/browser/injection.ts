// Puts page code into documents, but only while a run lasts.

import { ignore } from "./waiting.ts";

const SCRIPTS = [
  { id: "hooks", js: ["hooks.js"], world: "MAIN" },
  { id: "content", js: ["content.js"], world: "ISOLATED" },
] as const;
const HOLDING = { id: "holding", js: ["holding.js"], world: "MAIN" } as const;

/**
 * Has it run before the scripts of every document from now on. Browsers cannot limit that to one tab, and a tab that
 * has yet to open has no id, so in other tabs it lies dormant.
 */
export function registerPageCode(): Promise<void> {
  return register(SCRIPTS);
}

/** Has new documents hold their writes until they know whose tab they are in. */
export async function holdFromStart(on: boolean): Promise<void> {
  if (on) await register([HOLDING]);
  else await chrome.scripting.unregisterContentScripts({ ids: [HOLDING.id] }).catch(ignore);
}

function register(scripts: readonly ((typeof SCRIPTS)[number] | typeof HOLDING)[]): Promise<void> {
  return chrome.scripting.registerContentScripts(
    scripts.map(({ id, js, world }) => ({
      id,
      js: [...js],
      world,
      matches: ["<all_urls>"],
      allFrames: true,
      matchOriginAsFallback: true,
      runAt: "document_start",
      persistAcrossSessions: false,
    })),
  );
}

export function unregisterPageCode(): Promise<void> {
  return chrome.scripting.unregisterContentScripts().catch(ignore);
}

/** For a document that was there before the run. It rejects if the frame is closed to extensions. */
export async function injectPageCode(tabId: number, frameId: number): Promise<void> {
  const target = { tabId, frameIds: [frameId] };
  for (const { js, world } of SCRIPTS) {
    await chrome.scripting.executeScript({ target, files: [...js], world, injectImmediately: true });
  }
}
