/** Accepts ports of this name from the extension's own pages. A content script's is closed unheard. */
export function onPort(name: string, accept: (port: chrome.runtime.Port) => void): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== name) return;
    if (isOwnPage(port.sender)) accept(port);
    else port.disconnect();
  });
}

/** A content script has the extension's id too, but the address of the page that it is in. */
export function isOwnPage(sender: chrome.runtime.MessageSender | undefined): boolean {
  return sender?.id === chrome.runtime.id && sender.url?.startsWith(chrome.runtime.getURL("")) === true;
}
