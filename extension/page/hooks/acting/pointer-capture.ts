// Emulates pointer capture. The browser does not know the simulated pointer, so it would throw or ignore the call.

import type { Bridge } from "../bridge.ts";
import { wrapMethod } from "../wrap.ts";

export function hookPointerCapture(window: Window & typeof globalThis, bridge: Bridge): void {
  let pressed = false;
  let captureTarget: Element | null = null;
  bridge.on<boolean>("pressed", (now) => {
    pressed = now;
    captureTarget = null;
  });
  const capture = (element: Element, held: boolean): void => {
    captureTarget = held ? element : null;
    element.dispatchEvent(new window.CustomEvent("surefoot:capture", { detail: held, composed: true }));
  };

  const { prototype } = window.Element;
  wrapMethod(prototype, "setPointerCapture", (native, args, element) =>
    pressed ? capture(element, true) : native(...args),
  );
  wrapMethod(prototype, "releasePointerCapture", (native, args, element) =>
    pressed ? capture(element, false) : native(...args),
  );
  wrapMethod(prototype, "hasPointerCapture", (native, args, element) =>
    pressed ? captureTarget === element : native(...args),
  );
}
