// Intercepts `alert`, `confirm`, `prompt` and `beforeunload`, so that page code can answer them.

import type { DialogAnswer } from "../../../generated/types.ts";
import { asker, type Bridge } from "../bridge.ts";
import { wrapMethod } from "../wrap.ts";

/** A dialog that the hooks intercepted. `forced` means that its navigation can no longer be stopped. */
export interface DialogRequest {
  kind: string;
  message: string;
  forced?: boolean;
}

export function hookDialogs(window: Window & typeof globalThis, bridge: Bridge): void {
  const ask: (request: DialogRequest) => DialogAnswer | null = asker(bridge, "dialog");
  // A person who takes over during a run gets the dialogs that their own clicks and keys open.
  const byUser = (): boolean =>
    window.event?.isTrusted === true &&
    /^(click|keydown)$/.test(window.event.type) &&
    window.navigator.userActivation.isActive;

  for (const kind of ["alert", "confirm", "prompt"] as const) {
    wrapMethod(window, kind, (native, args) => {
      const [message = "", suggestion = ""] = args;
      const answer = byUser() ? null : ask({ kind, message: String(message) });
      if (!answer) return native(...args);
      if (kind === "prompt") return answer.accept ? (answer.text ?? String(suggestion)) : null;
      return kind === "confirm" ? answer.accept : undefined;
    });
  }
  hookLeaving(window, bridge, asker(bridge, "leaving"), ask);
}

/** Sends `beforeunload` listeners a synthetic event, which they can cancel without opening a dialog. */
function hookLeaving(
  window: Window & typeof globalThis,
  bridge: Bridge,
  isGuarded: () => boolean | null,
  ask: (request: DialogRequest) => DialogAnswer | null,
): void {
  let asked = false;
  const cancelsUnload = (): boolean => {
    const event = window.document.createEvent("BeforeUnloadEvent");
    event.initEvent("beforeunload", false, true);
    return !window.dispatchEvent(event) || Boolean(event.returnValue);
  };

  const mayLeave = (): boolean => {
    asked = !cancelsUnload() || ask({ kind: "beforeunload", message: "" })?.accept !== false;
    return asked;
  };

  // A navigation that the browser starts cannot be cancelled, so the host runs this check beforehand.
  let cleared = false;
  bridge.on("may-leave?", () => {
    cleared = !isGuarded() || mayLeave();
    bridge.send("may-leave", cleared);
  });
  window.navigation?.addEventListener("navigate", (event) => {
    const { sameDocument, url } = event.destination;
    const leaves = !sameDocument && event.downloadRequest === null && url.startsWith("http");
    const wasCleared = cleared;
    cleared = false;
    if (!leaves || wasCleared || !event.cancelable || event.userInitiated || !isGuarded()) return;
    if (!mayLeave()) event.preventDefault();
  });

  const onLeaving = (event: Event): void => {
    if (!event.isTrusted || !isGuarded()) return;
    event.stopImmediatePropagation();
    if (!asked && cancelsUnload()) ask({ kind: "beforeunload", message: "", forced: true });
    asked = cleared = false;
  };
  window.addEventListener("beforeunload", onLeaving, true);
}
