// Midscene's aiAct() on Puppeteer, where it waits for the network to go idle. It sends the model pixels alone.

import { TURNS, VIEWPORT } from "../cases.ts";
import { fromPeer } from "../install.ts";
import { CDP, drive, ENDPOINT } from "./driver.ts";

interface Page {
  goto(url: string, options: { timeout: number }): Promise<unknown>;
}

interface Agent {
  aiAct(objective: string): Promise<unknown>;
  destroy(): Promise<void>;
}

interface Puppeteer {
  connect(options: object): Promise<{ pages(): Promise<[Page]> }>;
}

interface Package {
  PuppeteerAgent: new (page: Page, options: { replanningCycleLimit: number }) => Agent;
}

Object.assign(process.env, {
  MIDSCENE_MODEL_BASE_URL: ENDPOINT,
  MIDSCENE_MODEL_API_KEY: "none",
  MIDSCENE_MODEL_NAME: "qwen3-vl-plus",
  MIDSCENE_MODEL_FAMILY: "qwen3-vl",
});
const { PuppeteerAgent } = fromPeer<Package>("midscene", "@midscene/web/puppeteer");
const puppeteer = fromPeer<Puppeteer>("midscene", "puppeteer-core");
const [page] = await (await puppeteer.connect({ browserURL: CDP, defaultViewport: VIEWPORT })).pages();
let agent: Agent | undefined;

await drive({
  async open(url, job) {
    await agent?.destroy();
    await page.goto(url, { timeout: 0 });
    agent = job && new PuppeteerAgent(page, { replanningCycleLimit: 2 * TURNS });
  },
  work: async ({ objective }) => agent?.aiAct(objective),
});
