// Checks that a connection to the worker comes from one of the extension's own pages.

/** Accepts ports of this name from the extension's own pages. A content script's port is disconnected. */
export function onPort(name: string, accept: (port: chrome.runtime.Port) => void): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== name) return;
    if (isOwnPage(port.sender)) accept(port);
    else port.disconnect();
  });
}

/** The id is not enough: a content script has the extension's id too, but its page's address. */
function isOwnPage(sender: chrome.runtime.MessageSender | undefined): boolean {
  return sender?.id === chrome.runtime.id && sender.url?.startsWith(chrome.runtime.getURL("")) === true;
}
