// Emulates pointer capture. The browser does not know the simulated pointer, so it would throw or ignore the call.

import type { Bridge } from "../bridge.ts";
import { intercept } from "./intercept.ts";

export function hookPointerCapture(window: Window & typeof globalThis, bridge: Bridge): void {
  let pressed = false;
  let captor: Element | null = null;
  bridge.on<boolean>("pressed", (now) => {
    pressed = now;
    captor = null;
  });
  const capture = (element: Element, held: boolean): void => {
    captor = held ? element : null;
    element.dispatchEvent(new window.CustomEvent("surefoot:capture", { detail: held, composed: true }));
  };

  const { prototype } = window.Element;
  intercept(prototype, "setPointerCapture", (original, _, element) => (pressed ? capture(element, true) : original()));
  intercept(prototype, "releasePointerCapture", (original, _, element) =>
    pressed ? capture(element, false) : original(),
  );
  intercept(prototype, "hasPointerCapture", (original, _, element) => (pressed ? captor === element : original()));
}
