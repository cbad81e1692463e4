import { hookActing } from "./acting.ts";
import { openBridge } from "./bridge.ts";
import { hookSeeing } from "./seeing.ts";
import { hookWatching } from "./watching.ts";

const INSTALLED = Symbol.for("surefoot.hooks");

/** Hooks what only the page's own world can see or do. Once for each document; best before the page's scripts. */
export function installHooks(window: Window & typeof globalThis): void {
  if (INSTALLED in window) return;
  Object.defineProperty(window, INSTALLED, { value: true });
  const bridge = openBridge(window);
  hookSeeing(window, bridge);
  hookWatching(window, bridge);
  hookActing(window, bridge);
}
