// Installs the hooks that page input needs in the page's own world. Each does nothing unless page code responds.

import { hookDialogs } from "./acting/dialogs.ts";
import { hookFiles } from "./acting/files.ts";
import { hookPointerCapture } from "./acting/pointer-capture.ts";
import { hookPopups } from "./acting/popups.ts";
import type { Bridge } from "./bridge.ts";

export function hookPageInput(window: Window & typeof globalThis, bridge: Bridge): void {
  hookDialogs(window, bridge);
  hookPopups(window, bridge);
  hookFiles(window, bridge);
  hookPointerCapture(window, bridge);
}
