// Intercepts `window.open` and `window.close`, so that the host can do what the browser blocks.

import { asker, type Bridge } from "../bridge.ts";
import { wrapMethod } from "../wrap.ts";

export function hookPopups(window: Window & typeof globalThis, bridge: Bridge): void {
  const mayOpen = asker<boolean>(bridge, "may-open");
  const open = (address: unknown, linked: boolean): void => {
    const url = URL.parse(String(address), window.document.baseURI)?.href;
    if (address && url?.startsWith("http")) bridge.send("open", { url, linked });
  };

  wrapMethod(window, "open", (native, args) => {
    const [address = "", target = "", features = ""] = args;
    if (/^_(self|top|parent)$/i.test(String(target)) || !mayOpen()) return native(...args);
    // With no opener, `open` returns null whether or not the popup was blocked, so let the host open it.
    if (/noopener|noreferrer/i.test(String(features))) {
      open(address, false);
      return null;
    }
    const popup = native(...args);
    if (popup) return popup;
    if (!address || address === "about:blank") bridge.send("open-later");
    else open(address, true);
    return fakePopup((later) => open(later, true));
  });

  wrapMethod(window, "close", (native, args) => {
    bridge.send("close");
    return native(...args);
  });

  // Runs under the page's own content security policy, as a real click on the link would.
  bridge.on<string>("follow-link", (href) => Object.assign(window.document.createElement("a"), { href }).click());
}

/** A minimal fake window, so that the page does not think it was blocked and can set an address later. */
function fakePopup(go: (address: unknown) => void): object {
  const location = Object.defineProperty({ assign: go, replace: go }, "href", { get: () => "about:blank", set: go });
  const nothing = (): void => {};
  const popup = { closed: false, opener: null, focus: nothing, blur: nothing, close: nothing, postMessage: nothing };
  return Object.defineProperty(popup, "location", { get: () => location, set: go });
}
