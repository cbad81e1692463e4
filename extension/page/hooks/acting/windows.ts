import type { Bridge } from "../bridge.ts";
import { asker, intercept } from "./intercept.ts";

export function hookWindows(window: Window & typeof globalThis, bridge: Bridge): void {
  const mayOpen = asker<boolean>(bridge, "may-open");
  const open = (address: unknown, linked: boolean): void => {
    const url = URL.parse(String(address), window.document.baseURI)?.href;
    if (address && url?.startsWith("http")) bridge.send("open", { url, linked });
  };

  intercept(window, "open", (original, [address = "", target = "", features = ""]) => {
    if (/^_(self|top|parent)$/i.test(String(target)) || !mayOpen()) return original();
    // With no opener, `open` returns null whether or not the popup was blocked, so let the host open it.
    if (/noopener|noreferrer/i.test(String(features))) {
      open(address, false);
      return null;
    }
    const popup = original();
    if (popup) return popup;
    if (!address || address === "about:blank") bridge.send("open-later");
    else open(address, true);
    return standIn((later) => open(later, true));
  });

  intercept(window, "close", (original) => {
    bridge.send("close");
    return original();
  });

  // Runs under the page's own content security policy, as a real click on the link would.
  bridge.on<string>("follow-link", (href) => Object.assign(window.document.createElement("a"), { href }).click());
}

/** A minimal fake window, so that the page does not think it was blocked and can set an address later. */
function standIn(go: (address: unknown) => void): object {
  const location = Object.defineProperty({ assign: go, replace: go }, "href", { get: () => "about:blank", set: go });
  const nothing = (): void => {};
  const popup = { closed: false, opener: null, focus: nothing, blur: nothing, close: nothing, postMessage: nothing };
  return Object.defineProperty(popup, "location", { get: () => location, set: go });
}
