import type { Bridge } from "./bridge.ts";

export function hookWatching(_window: Window & typeof globalThis, _bridge: Bridge): void {}
