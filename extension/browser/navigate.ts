// Performs the navigation commands: navigate, reload, back and forward.

import type { Delivery, InputCommand } from "../generated/types.ts";
import type { AttachedTab } from "./attached-tab.ts";
import { ignore, messageOf, within } from "./waiting.ts";

export const SENT: Delivery = { kind: "sent", caveat: null };

/** How long to wait for a navigation to start. Going back from the first page starts none. */
const BEGIN_WITHIN = { navigate: 10_000, reload: 10_000, back: 3000, forward: 3000 };

export function notSent(reason: string, passing = false): Delivery {
  return { kind: "not_sent", reason, passing };
}

/** Returns once the navigation has started, so that the next status poll cannot mistake the old page for the result. */
export async function navigate(
  tab: AttachedTab,
  command: Extract<InputCommand, { kind: keyof typeof BEGIN_WITHIN }>,
): Promise<Delivery> {
  const begun = tab.navigationState.nextEvent();
  let delivery = SENT;
  try {
    if (command.kind === "navigate") await chrome.tabs.update(tab.id, { url: command.url });
    else if (command.kind === "reload") await chrome.tabs.reload(tab.id);
    else delivery = await traverse(tab, command.kind);
  } catch (error) {
    await tab.details();
    return notSent(`the browser would not go there: ${messageOf(error)}`);
  }
  if (delivery.kind === "sent") await within(BEGIN_WITHIN[command.kind], begun, tab.debugger?.frozen);
  return delivery;
}

/** Prefers `history.go`, because the browser's Back and Forward skip pages that had no user gesture. */
async function traverse(tab: AttachedTab, way: "back" | "forward"): Promise<Delivery> {
  const nowhere = notSent(`there is no page to go ${way} to`);
  await tab.frames.list();
  if (tab.frames.refused && way === "back" && tab.lastShown) {
    await chrome.tabs.update(tab.id, { url: tab.lastShown });
    return { kind: "sent", caveat: "the history is out of reach here, so the page before was opened by its address" };
  }
  if (tab.frames.refused) {
    return (way === "back" ? chrome.tabs.goBack(tab.id) : chrome.tabs.goForward(tab.id))
      .then(() => SENT)
      .catch(() => nowhere);
  }
  const step = way === "back" ? -1 : 1;
  const func = (step: number): boolean => {
    history.go(step);
    return history.length > 1;
  };
  const run = chrome.scripting.executeScript({
    target: { tabId: tab.id },
    injectImmediately: true,
    func,
    args: [step],
  });
  // No result means that the page has already unloaded, or is showing a `beforeunload` prompt.
  const results = await within(BEGIN_WITHIN.back, run.catch(ignore), tab.debugger?.frozen);
  return results?.[0]?.result === false ? nowhere : SENT;
}
