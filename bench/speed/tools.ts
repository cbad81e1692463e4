// The tools that are measured.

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

function npm(...packages: string[]): Tool["install"] {
  return { registry: "npm", packages };
}

export const FLOOR = "playwright";
export const OURS = "surefoot";

export const TOOLS: Tool[] = [
  { name: FLOOR, driver: ["playwright.ts"], dialect: DIALECTS.script, chromium: [] },
  { name: OURS, driver: ["surefoot.ts", ...MODES.trusted], dialect: DIALECTS.surefoot },
  { name: "surefoot-page", driver: ["surefoot.ts", ...MODES.page], dialect: DIALECTS.surefoot },
  { name: "surefoot-firefox", driver: ["surefoot.ts", ...MODES.firefox], dialect: DIALECTS.surefoot },
  {
    name: "agent-browser",
    driver: ["agent-browser.ts"],
    dialect: DIALECTS.hosted,
    chromium: [],
    install: npm("agent-browser@0.41.2"),
  },
  {
    name: "playwright-mcp",
    driver: ["playwright-mcp.ts"],
    dialect: DIALECTS.hosted,
    chromium: [],
    install: npm("@playwright/mcp@0.0.88"),
  },
  {
    name: "stagehand",
    driver: ["stagehand.ts"],
    dialect: DIALECTS.stagehand,
    // Its own launcher gives these, to load its extension and let that reach the browser.
    chromium: ["--enable-unsafe-extension-debugging", "--remote-allow-origins=*"],
    install: npm("@browserbasehq/stagehand@4.4.0"),
  },
  {
    name: "browser-use",
    driver: ["browser_use_driver.py"],
    dialect: DIALECTS.browserUse,
    chromium: [],
    install: { registry: "pypi", packages: ["browser-use==0.13.14"] },
  },
  {
    name: "midscene",
    driver: ["midscene.ts"],
    dialect: DIALECTS.midscene,
    chromium: [],
    install: npm("@midscene/web@1.13.1"),
  },
  {
    name: "page-agent",
    driver: ["page-agent.ts"],
    dialect: DIALECTS.pageAgent,
    chromium: [],
    install: npm("page-agent@1.12.4"),
  },
];
