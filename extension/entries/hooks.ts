// The entry point of the hooks, which run in the page's own world.

import { installHooks } from "../page/hooks/install.ts";

installHooks(window);
