// The background script. It adds its listeners synchronously, because the event that woke it is delivered at once.

import { serveTabs } from "../browser/attach.ts";
import { startPanel } from "../panel/host.ts";
import { serveRemote } from "../remote/worker.ts";

serveTabs();
serveRemote();
startPanel();
