// A page that relays between the worker and a driver that cannot reach it. It stays in a background tab.

import { Mailbox } from "../remote/mailbox.ts";

const port = chrome.runtime.connect({ name: "remote" });
const mailbox = new Mailbox((onMessage) => {
  port.onMessage.addListener(onMessage);
  return (command) => port.postMessage(command);
});
port.onDisconnect.addListener(() => mailbox.lose("the extension's worker stopped"));
mailbox.expose();
