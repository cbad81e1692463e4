// Injects page code into documents, only while a run lasts.

import { ignore } from "./waiting.ts";

const SCRIPTS = [
  { id: "hooks", js: ["hooks.js"], world: "MAIN" },
  { id: "content", js: ["content.js"], world: "ISOLATED" },
] as const;
const HOLDING = { id: "holding", js: ["holding.js"], world: "MAIN" } as const;

/** A run and its second tab may both hold writes. */
const holders = new Set<object>();

/**
 * Runs page code before the scripts of every new document. Browsers cannot limit this to one tab, so in other tabs it
 * stays idle.
 */
export function registerPageCode(): Promise<void> {
  return register(SCRIPTS);
}

/** Makes new documents hold their writes until they learn whether their tab belongs to a run. */
export async function holdFromStart(holder: object, on: boolean): Promise<void> {
  const wasOn = holders.size > 0;
  if (on) holders.add(holder);
  else holders.delete(holder);
  if (wasOn === holders.size > 0) return;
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
  holders.clear();
  return chrome.scripting.unregisterContentScripts().catch(ignore);
}

/** For a document loaded before the run began. Rejects if extensions may not script the frame. */
export async function injectPageCode(tabId: number, frameId: number): Promise<void> {
  const target = { tabId, frameIds: [frameId] };
  for (const { js, world } of SCRIPTS) {
    await chrome.scripting.executeScript({ target, files: [...js], world, injectImmediately: true });
  }
}
