// Attaches to a tab for a run, and restores the browser afterwards, even if an earlier worker died.

import type { TabSettings } from "../generated/types.ts";
import type { TabPort } from "../tab/port.ts";
import { detachAll } from "./debugger.ts";
import type { FromFrame, Lease } from "./envelope.ts";
import { removeFence } from "./fence.ts";
import { registerPageCode, unregisterPageCode } from "./injection.ts";
import { RunTabs } from "./run-tabs.ts";
import { ignore } from "./waiting.ts";
import { removeWriteRules } from "./write-rules.ts";

const holds = new Set<RunTabs>();
/** The queue that serialises changes to registered scripts and rules. */
let changing: Promise<unknown> = Promise.resolve();

export function serveTabs(): void {
  chrome.runtime.onMessage.addListener((message: FromFrame | null, sender, respond) => {
    if (message?.kind !== "am_i_wanted" && message?.kind !== "news") return;
    const { tab: { id: tab = -1 } = {}, frameId: frame, documentLifecycle } = sender;
    const hold = [...holds].find((held) => held.holds(tab));
    // A prerendered page's frame gets another id when it is shown.
    if (!hold || frame === undefined || documentLifecycle === "prerender") return respond(null);
    if (message.kind === "news") hold.hear(tab, frame, message.news);
    respond({ hold: hold.id, frame, holdsWrites: hold.holdsWrites } satisfies Lease);
  });
  inTurn(() => Promise.all([unregisterPageCode(), removeFence(), removeWriteRules(), detachAll()]));
}

export function holdTab(settings: TabSettings): Promise<TabPort> {
  return inTurn(async () => {
    if (settings.input === "trusted" && !chrome.debugger) {
      throw new Error("trusted input needs Chromium's debugger; use page input in this browser");
    }
    const all = await chrome.tabs.query({});
    const id = settings.tab ?? (await chrome.tabs.query({ active: true, lastFocusedWindow: true }))[0]?.id;
    if (id === undefined || !all.some((tab) => tab.id === id)) throw new Error("there is no tab to work in; open one");
    const hold = new RunTabs(id, all, settings, forget);
    holds.add(hold);
    try {
      await Promise.all([holds.size === 1 && registerPageCode(), hold.start()]);
    } catch (error) {
      // Not awaited: it joins the queue that this function is running in, which would deadlock.
      hold.release();
      throw error;
    }
    return hold;
  });
}

export async function releaseAll(): Promise<void> {
  await Promise.all([...holds].map((hold) => hold.release()));
}

function forget(hold: RunTabs): Promise<void> {
  return inTurn(async () => {
    holds.delete(hold);
    if (holds.size === 0) await unregisterPageCode();
  });
}

function inTurn<T>(change: () => Promise<T>): Promise<T> {
  const changed = changing.then(change);
  changing = changed.catch(ignore);
  return changed;
}
