// Takes screenshots of the run's own tab, and finds the areas to mask in them.

import type { CssSize, Screenshot } from "../generated/types.ts";
import { TabFailure } from "../tab/port.ts";
import { masks } from "../tab/query.ts";
import type { AttachedTab } from "./attached-tab.ts";
import { listen, messageOf, sleep, within } from "./waiting.ts";

const JPEG: Format = { format: "jpeg", quality: 90 };
/** Chromium allows two captures in a second. The margin is for the time that a call takes to reach it. */
const QUOTA_PERIOD = 1030;
const CAPTURE_LIMIT = 15_000;
/** How many times to retake a screenshot when the areas to mask moved while it was taken. */
const RETAKES = 2;

type Format = { format: "jpeg" | "png"; quality?: number };
type Firefox = { captureTab?(tab: number, options: Format): Promise<string> };

/** When the last two captures that count toward the quota began. */
let counted: [earlier: number, later: number] = [0, 0];

export async function capture(tab: AttachedTab, hide: string[], format = JPEG): Promise<Screenshot> {
  const deadline = Date.now() + CAPTURE_LIMIT;
  for (let retakes = 0; ; ) {
    const frames = await tab.frames.listCached();
    // Without page code nothing can be masked, so return a blank image.
    if (tab.frames.refused || tab.debugger?.dialog) return blank(await tab.details());
    try {
      // Cached hit tests will do here, because the full search afterwards must give the same masks.
      const before = await masks(frames, hide, true);
      const dataUrl = await take(tab, format);
      const after = await masks(await tab.frames.list(), hide);
      if (JSON.stringify(before) === JSON.stringify(after)) return { dataUrl, ...after };
      if (++retakes <= RETAKES) continue;
      if (before.masks.length + after.masks.length === 0) return { dataUrl, ...after };
      return blank(await tab.details());
    } catch (error) {
      // Capture fails briefly between two documents. Retry, unless the tab has closed or crashed.
      await tab.details();
      if (error instanceof TabFailure) throw error;
      if (Date.now() > deadline) throw new Error(`no screenshot could be taken: ${messageOf(error)}`);
      await sleep(100);
    }
  }
}

/** Whether a capture would have to wait for Chromium's quota. */
export function mustWaitToCapture(tab: AttachedTab): boolean {
  return !tab.hasDebugger && !(chrome.tabs as Firefox).captureTab && Date.now() < counted[0] + QUOTA_PERIOD;
}

async function take(tab: AttachedTab, format: Format): Promise<string> {
  const dataUrl = await within(CAPTURE_LIMIT, captureAnyWay(tab, format));
  if (!dataUrl) throw new Error("the browser gave no picture");
  return dataUrl;
}

async function captureAnyWay(tab: AttachedTab, format: Format): Promise<string | undefined> {
  const session = await tab.display();
  if (session) {
    const reply = await session.send<{ data: string }>("Page.captureScreenshot", { ...format, optimizeForSpeed: true });
    return reply && `data:image/${format.format};base64,${reply.data}`;
  }
  return (chrome.tabs as Firefox).captureTab?.(tab.id, format) ?? captureActiveTab(tab, format);
}

/** `captureVisibleTab` captures whichever tab is active, so this fails unless ours was active throughout. */
async function captureActiveTab(tab: AttachedTab, format: Format): Promise<string> {
  await sleep(counted[0] + QUOTA_PERIOD - Date.now());
  const watchCalls = new AbortController();
  const switched = new Set<number>();
  listen(
    watchCalls.signal,
    chrome.tabs.onActivated,
    ({ tabId, windowId }) => tabId !== tab.id && switched.add(windowId),
  );
  try {
    const { active, windowId } = await tab.details();
    if (!active || (await chrome.windows.get(windowId)).state === "minimized") throw new TabFailure({ kind: "hidden" });
    counted = [counted[1], Date.now()];
    const dataUrl = await chrome.tabs.captureVisibleTab(windowId, format);
    const after = await tab.details();
    if (!after.active || after.windowId !== windowId || switched.has(windowId))
      throw new TabFailure({ kind: "hidden" });
    return dataUrl;
  } finally {
    watchCalls.abort();
  }
}

async function blank({ width, height }: chrome.tabs.Tab): Promise<Screenshot> {
  const viewport: CssSize = { width: width || 1280, height: height || 800 };
  const canvas = new OffscreenCanvas(viewport.width, viewport.height);
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = "white";
    context.fillRect(0, 0, viewport.width, viewport.height);
  }
  const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { dataUrl: `data:image/png;base64,${base64}`, viewport, masks: [] };
}
