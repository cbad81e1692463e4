// The entry point of the content script.

import { serveFrame } from "../browser/content.ts";

// This script can run twice, once registered and once injected.
const world = globalThis as { surefoot?: () => void };
if (world.surefoot) world.surefoot();
else world.surefoot = serveFrame();
