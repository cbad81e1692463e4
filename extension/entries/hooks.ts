import { installHooks } from "../page/hooks/install.ts";

installHooks(window);
