// page-agent runs in the page, and Playwright only puts it there. It has its fastest settings: the viewport alone,
// and no animated mask, which is costly without a GPU.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, type JSHandle } from "playwright-core";
import { PEERS } from "../install.ts";
import { drive, ENDPOINT, playwrightPage } from "./driver.ts";

interface Agent {
  panel: { wrapper: Element };
  execute(objective: string): Promise<{ success: boolean; data: string }>;
}

declare const PageAgent: new (settings: object) => Agent;

const SETTINGS = { baseURL: ENDPOINT, model: "scripted", apiKey: "none", language: "en-US" };
const body = readFileSync(join(PEERS, "page-agent/node_modules/page-agent/dist/iife/page-agent.demo.js"), "utf8");
const page = await playwrightPage(chromium);
page.setDefaultTimeout(0);

async function install(): Promise<JSHandle<Agent>> {
  // Without this query, the bundle starts an agent that talks to its makers' demo server.
  const url = "/page-agent.js?autoInit=false";
  await page.route("**/page-agent.js?*", (route) =>
    route.fulfill({ body, contentType: "text/javascript; charset=utf-8" }),
  );
  await page.addScriptTag({ url });
  // Routing slows every request down.
  await page.unrouteAll();
  return page.evaluateHandle((settings) => {
    const agent = new PageAgent({ ...settings, enableMask: false, viewportExpansion: 0 });
    // Its panel would lie over the cookie banner.
    agent.panel.wrapper.remove();
    return agent;
  }, SETTINGS);
}

let agent: JSHandle<Agent> | undefined;

await drive({
  async open(url, job) {
    await page.goto(url);
    agent = job && (await install());
  },
  async work({ objective }) {
    const failure = await agent?.evaluate(async (agent, objective) => {
      const { success, data } = await agent.execute(objective);
      return success ? null : data;
    }, objective);
    if (failure !== null) throw new Error(failure);
  },
});
