import type { Bridge } from "./bridge.ts";

export function hookActing(_window: Window & typeof globalThis, _bridge: Bridge): void {}
