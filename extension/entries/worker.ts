// The background script. Listeners are added at once, because a browser that wakes it delivers the event straight away.

import { serveTabs } from "../browser/hold.ts";
import { startPanel } from "../panel/host.ts";
import { serveRemote } from "../remote/worker.ts";

serveTabs();
serveRemote();
startPanel();
