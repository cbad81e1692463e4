// Gives a tab a viewport, a colour scheme, a language and a time zone: through the debugger in Chromium, and through its window in Firefox.

import type { Emulation, Viewport } from "../generated/types.ts";
import type { Debugger } from "./debugger.ts";
import { ignore, messageOf, sleep } from "./waiting.ts";

const POLL_MS = 20;
const ROUNDS_A_RESIZE = 40;
const FITTING_ROUNDS = 3 * ROUNDS_A_RESIZE;
/** An ordinary Firefox window cannot be narrower than this, but a popup can. */
const NARROWEST_WINDOW = 500;

interface Setting {
  set(details: { value: string }): Promise<unknown>;
  clear(details: object): Promise<unknown>;
}

/** Only a Firefox that the command line has launched has the permission for this. */
function colorSetting(): Setting | undefined {
  return (chrome as { browserSettings?: { overrideContentColorScheme: Setting } }).browserSettings
    ?.overrideContentColorScheme;
}

export async function emulateWithDebugger(
  session: Debugger,
  { viewport, colorScheme, locale, timezone }: Emulation,
): Promise<void> {
  if (viewport)
    await session.send("Emulation.setDeviceMetricsOverride", { ...viewport, deviceScaleFactor: 0, mobile: false });
  if (colorScheme)
    await session.sendToFrames("Emulation.setEmulatedMedia", {
      features: [{ name: "prefers-color-scheme", value: colorScheme }],
    });
  // Tabs that share a process share these two, and only the first may set them.
  const unlessShared =
    (what: string) =>
    (error: unknown): void => {
      if (!messageOf(error).includes("already in effect")) throw new Error(`the browser does not know the ${what}`);
    };
  if (locale) {
    await session.sendToFrames("Emulation.setUserAgentOverride", {
      userAgent: navigator.userAgent,
      acceptLanguage: locale,
    });
    await session.sendToFrames("Emulation.setLocaleOverride", { locale }).catch(unlessShared(`locale ${locale}`));
  }
  if (timezone)
    await session
      .sendToFrames("Emulation.setTimezoneOverride", { timezoneId: timezone })
      .catch(unlessShared(`time zone ${timezone}; name it as in Europe/Oslo`));
}

/** Throws if this browser cannot do it. */
export async function emulateWithWindow(
  tabId: number,
  { viewport, colorScheme, locale, timezone }: Emulation,
): Promise<void> {
  // Firefox takes these two only as it starts, which the command line sees to.
  const zoneOf = (timeZone?: string): string => new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  if (
    (locale && locale.toLowerCase() !== navigator.language.toLowerCase()) ||
    (timezone && zoneOf(timezone) !== zoneOf())
  )
    throw new Error("in Firefox, only the surefoot program can set the locale or the time zone, and not on a grid");
  if (colorScheme) {
    const setting = colorSetting();
    if (!setting) throw new Error("in Firefox, only the surefoot program can set the colour scheme");
    await setting.set({ value: colorScheme });
  }
  if (!viewport) return;
  const { windowId } = await chrome.tabs.get(tabId);
  if (viewport.width < NARROWEST_WINDOW && (await chrome.windows.get(windowId)).type !== "popup")
    await chrome.windows.create({ tabId, type: "popup", ...viewport });
  if (!(await fitWindow(tabId, viewport))) throw new Error("the browser's window cannot take that size");
}

export async function resetColorScheme(): Promise<void> {
  await colorSetting()?.clear({}).catch(ignore);
}

/** Resizes the tab's window until the tab has this size. False if the window manager refuses. */
export async function fitWindow(tabId: number, { width, height }: Viewport): Promise<boolean> {
  let resizedFrom: { tab: string; frame: string } | undefined;
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    const tab = await chrome.tabs.get(tabId);
    if (tab.width === width && tab.height === height) return true;
    const frame = await chrome.windows.get(tab.windowId);
    // A tab takes its new size later than its window, and the margin between them is wrong until it has.
    const sizes = { tab: `${tab.width} ${tab.height}`, frame: `${frame.width} ${frame.height}` };
    const lags = sizes.tab === resizedFrom?.tab && sizes.frame !== resizedFrom.frame;
    if (round % ROUNDS_A_RESIZE === 0 && !lags && tab.width && tab.height && frame.width && frame.height) {
      resizedFrom = sizes;
      const size = { width: frame.width + width - tab.width, height: frame.height + height - tab.height };
      await chrome.windows.update(tab.windowId, { state: "normal", ...size }).catch(ignore);
    }
    await sleep(POLL_MS);
  }
  return false;
}
