// Injects page code into documents, only while a run lasts.

import { ignore } from "./waiting.ts";

const SCRIPTS = [
  { id: "hooks", js: ["hooks.js"], world: "MAIN" },
  { id: "content", js: ["content.js"], world: "ISOLATED" },
] as const;
/** Flags that tell the hooks of a new document to wait, and who needs each. A run and its second tab both may. */
const FLAGS = { holding: new Set<object>(), stubbing: new Set<object>() };

type Script = { id: string; js: readonly string[]; world: "MAIN" | "ISOLATED" };

/**
 * Runs page code before the scripts of every new document. Browsers cannot limit this to one tab, so in other tabs it
 * stays idle.
 */
export function registerPageCode(): Promise<void> {
  return register(SCRIPTS);
}

/** Makes new documents delay their writes, or all requests, until they learn whether their tab belongs to a run. */
export async function flagFromStart(id: keyof typeof FLAGS, holder: object, on: boolean): Promise<void> {
  const holders = FLAGS[id];
  const wasOn = holders.size > 0;
  if (on) holders.add(holder);
  else holders.delete(holder);
  if (wasOn === holders.size > 0) return;
  if (on) await register([{ id, js: [`${id}.js`], world: "MAIN" }]);
  else await chrome.scripting.unregisterContentScripts({ ids: [id] }).catch(ignore);
}

function register(scripts: readonly Script[]): Promise<void> {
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
  for (const holders of Object.values(FLAGS)) holders.clear();
  return chrome.scripting.unregisterContentScripts().catch(ignore);
}

/** For a document loaded before the run began. Rejects if extensions may not script the frame. */
export async function injectPageCode(tabId: number, frameId: number): Promise<void> {
  const target = { tabId, frameIds: [frameId] };
  for (const { js, world } of SCRIPTS) {
    await chrome.scripting.executeScript({ target, files: [...js], world, injectImmediately: true });
  }
}

/** Resolves once the frame's document can run scripts. Rejects if extensions may not script the frame. */
export function untilScriptable(tabId: number, frameId: number): Promise<unknown> {
  const target = { tabId, frameIds: [frameId] };
  return chrome.scripting.executeScript({ target, func: () => true, injectImmediately: true });
}
