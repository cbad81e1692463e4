// Runs before a page's scripts while some run has stubs, so that even the first request waits to learn of them.

import { STUBS_FROM_START } from "../page/hooks/stubs/list.ts";

Object.defineProperty(window, STUBS_FROM_START, { value: true });
