// Who is measured.

import { MODES } from "../../tests/browser/support/program.ts";
import { DIALECTS, type Dialect } from "./dialects.ts";

export interface Tool {
  name: string;
  /** A file in drivers/, and its arguments. */
  driver: [file: string, ...args: string[]];
  dialect: Dialect;
  /** Further switches for the Chromium that is started for it. Surefoot starts its own browser, and has none. */
  chromium?: string[];
  /** What a peer is installed from. The first package is the peer itself. */
  install?: { registry: "npm" | "pypi"; packages: string[] };
}

export const FLOOR = "playwright";
export const OURS = "surefoot";

export const TOOLS: Tool[] = [
  { name: FLOOR, driver: ["playwright.ts"], dialect: DIALECTS.script, chromium: [] },
  { name: OURS, driver: ["surefoot.ts", ...MODES.trusted], dialect: DIALECTS.surefoot },
  { name: "surefoot-page", driver: ["surefoot.ts", ...MODES.page], dialect: DIALECTS.surefoot },
  { name: "surefoot-firefox", driver: ["surefoot.ts", ...MODES.firefox], dialect: DIALECTS.surefoot },
];
