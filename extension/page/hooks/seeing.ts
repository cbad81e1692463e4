import type { Bridge } from "./bridge.ts";

export function hookSeeing(_window: Window & typeof globalThis, _bridge: Bridge): void {}
