import { hookActing } from "./acting.ts";
import { openBridge } from "./bridge.ts";
import { hookSeeing } from "./seeing.ts";
import { hookWatching } from "./watching.ts";

const INSTALLED = Symbol.for("surefoot.hooks");

/** Installs all hooks in the page's own world, once for each document, ideally before the page's scripts. */
export function installHooks(window: Window & typeof globalThis): void {
  if (INSTALLED in window) return;
  Object.defineProperty(window, INSTALLED, { value: true });
  const bridge = openBridge(window);
  hookSeeing(window, bridge);
  hookWatching(window, bridge);
  hookActing(window, bridge);
}
