// Playwright MCP, with its default tools and waits.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SHOWS, VIEWPORT } from "../cases.ts";
import { PEERS } from "../install.ts";
import { CDP, drive } from "./driver.ts";
import { host, type Step } from "./host.ts";
import { call, connect } from "./mcp.ts";

const server = join(PEERS, "playwright-mcp/node_modules/@playwright/mcp/cli.js");
const client = await connect(process.execPath, [server, "--cdp-endpoint", CDP]);
const tools = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
  type: "function",
  function: { name, description, parameters: inputSchema },
}));
await call(client, "browser_resize", VIEWPORT);

function perform(step: Step): Promise<string> {
  if (step.verb === "wait") return call(client, "browser_wait_for", { text: SHOWS.result });
  const target = { element: step.name, target: step.ref };
  return call(client, `browser_${step.verb}`, step.verb === "type" ? { ...target, text: step.text } : target);
}

/** A result may link to a snapshot. Reading that spares the tool a second one. */
async function act(step: Step): Promise<string | undefined> {
  const result = await perform(step);
  const file = /\[Snapshot\]\(([^)]+)\)/.exec(result)?.[1];
  return file && result + readFileSync(file, "utf8");
}

await drive({
  open: (url) => call(client, "browser_navigate", { url }),
  work: (job) => host(job, { tools, act, observe: () => call(client, "browser_snapshot") }),
});
