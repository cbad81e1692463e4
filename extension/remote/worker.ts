// The worker's end of the command line. It does nothing in a copy of the extension that a user installed.

import { host } from "../browser/core.ts";
import { connectRemote } from "../browser/engine.ts";
import { onPort } from "../browser/ports.ts";
import { ignore } from "../browser/waiting.ts";
import { isDriven, isRelayed } from "./driven.ts";
import { Mailbox } from "./mailbox.ts";
import { openTabs } from "./reset.ts";

const KEEP_ALIVE_MS = 20_000;

export function serveRemote(): void {
  if (!isDriven()) return;
  setInterval(() => void chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  // The core is compiled while the browser is still opening its tab. A failure is reported with the first command.
  host().catch(ignore);
  if (!isRelayed()) {
    new Mailbox(connectRemote).expose();
    return;
  }
  // WebDriver can neither reach the worker nor open an extension's page, but it can use one that is open.
  onPort("remote", (port) => port.onMessage.addListener(connectRemote((message) => port.postMessage(message))));
  chrome.runtime.onInstalled.addListener(() => void openRelay());
}

async function openRelay(): Promise<void> {
  await openTabs();
  await chrome.tabs.create({ url: "remote.html", active: false });
}
