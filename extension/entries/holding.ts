// Runs before a page's scripts while some run holds writes, so that even the first of them waits.

import { HOLD_FROM_START } from "../page/hooks/holding/queue.ts";

Object.defineProperty(window, HOLD_FROM_START, { value: true });
