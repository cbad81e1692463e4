// Attaches to a tab for a run, and restores the browser afterwards, even if an earlier worker died.

import type { TabSettings } from "../generated/types.ts";
import type { TabPort } from "../tab/port.ts";
import { removeAllowList } from "./allow-list.ts";
import { detachAll } from "./debugger.ts";
import { registerPageCode, unregisterPageCode } from "./injection.ts";
import type { Assignment, FromFrame } from "./messages.ts";
import { RunTabs } from "./run-tabs.ts";
import { removeStubRules } from "./stubs.ts";
import { ignore } from "./waiting.ts";
import { removeWriteRules } from "./write-rules.ts";

const attachments = new Set<RunTabs>();
/** The queue that serialises changes to registered scripts and rules. */
let changing: Promise<unknown> = Promise.resolve();

export function serveTabs(): void {
  chrome.runtime.onMessage.addListener((message: FromFrame | null, sender, respond) => {
    if (message?.kind !== "get_assignment" && message?.kind !== "event") return;
    const { tab: { id: tab = -1 } = {}, frameId: frame, documentLifecycle } = sender;
    const attachment = [...attachments].find((tabs) => tabs.owns(tab));
    // A prerendered page's frame gets another id when it is shown.
    if (!attachment || frame === undefined || documentLifecycle === "prerender") return respond(null);
    if (message.kind === "event") attachment.onEvent(tab, frame, message.event);
    respond({
      attachment: attachment.id,
      frame,
      holdsWrites: attachment.holdsWrites,
      stubs: attachment.stubs,
      keepsAnswers: attachment.keepsAnswers,
    } satisfies Assignment);
  });
  enqueue(() =>
    Promise.all([unregisterPageCode(), removeAllowList(), removeWriteRules(), removeStubRules(), detachAll()]),
  );
}

export function attachTab(settings: TabSettings): Promise<TabPort> {
  return attach(settings);
}

function attachSecond(tab: number, working: RunTabs): Promise<RunTabs> {
  return attach({ tab, input: "page", allow: [] }, working);
}

function attach(settings: TabSettings, working?: RunTabs): Promise<RunTabs> {
  return enqueue(async () => {
    if (settings.input === "trusted" && !chrome.debugger) {
      throw new Error("trusted input needs Chromium's debugger; use page input in this browser");
    }
    const all = await chrome.tabs.query({});
    const id = settings.tab ?? (await chrome.tabs.query({ active: true, lastFocusedWindow: true }))[0]?.id;
    if (id === undefined || !all.some((tab) => tab.id === id)) throw new Error("there is no tab to work in; open one");
    const attachment = new RunTabs(id, all, settings, { attachSecond, forget }, working);
    attachments.add(attachment);
    try {
      await Promise.all([attachments.size === 1 && registerPageCode(), attachment.start()]);
    } catch (error) {
      // Not awaited: it joins the queue that this function is running in, which would deadlock.
      attachment.release();
      throw error;
    }
    return attachment;
  });
}

export async function releaseAll(): Promise<void> {
  await Promise.all([...attachments].map((attachment) => attachment.release()));
}

function forget(attachment: RunTabs): Promise<void> {
  return enqueue(async () => {
    attachments.delete(attachment);
    if (attachments.size === 0) await unregisterPageCode();
  });
}

function enqueue<T>(change: () => Promise<T>): Promise<T> {
  const changed = changing.then(change);
  changing = changed.catch(ignore);
  return changed;
}
