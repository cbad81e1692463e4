// Installs the hooks: patches to built-in functions in the page's own JavaScript world.

import { hookPageInput } from "./acting.ts";
import { openBridge } from "./bridge.ts";
import { hookListeners } from "./listeners.ts";
import { hookScrollWatchers } from "./scroll-watchers.ts";
import { hookWatching } from "./watching.ts";

const INSTALLED = Symbol.for("surefoot.hooks");

/** Installs all hooks in the page's own world, once for each document, ideally before the page's scripts. */
export function installHooks(window: Window & typeof globalThis): void {
  if (INSTALLED in window) return;
  Object.defineProperty(window, INSTALLED, { value: true });
  const bridge = openBridge(window);
  hookListeners(window);
  hookScrollWatchers(window);
  hookWatching(window, bridge);
  hookPageInput(window, bridge);
}
