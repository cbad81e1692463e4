// Stagehand has no loop: it gets an act() for each move, and one more as the closing look. Its telemetry is opt-in.

import { join } from "node:path";
import { VIEWPORT } from "../cases.ts";
import { PEERS } from "../install.ts";
import { ask, CDP, drive } from "./driver.ts";

interface Question {
  systemPrompt: string;
  messages: { role: string; content: { text: string } | { text: string }[] }[];
  responseFormat: unknown;
}

interface Page {
  goto(url: string, options: { waitUntil: "load"; timeout: number }): Promise<unknown>;
  setViewportSize(width: number, height: number): Promise<void>;
}

interface Package {
  localBrowser: { connect(options: { cdpUrl: string }): Promise<{ context: { pages(): Promise<[Page]> } }> };
  Stagehand: { create(options: object): Promise<{ act(instruction: string): Promise<unknown> }> };
}

/** The model has seen a spinner, and wants another look. */
let looksAgain = false;

async function generate({ systemPrompt, messages, responseFormat }: Question): Promise<object> {
  const chat = messages.map(({ role, content }) => ({ role, content: [content].flat() }));
  const { again = false, ...reply } = await ask<{ again?: boolean }>({
    messages: [{ role: "system", content: systemPrompt }, ...chat],
    response_format: responseFormat,
  });
  looksAgain = again;
  const content = { type: "text", text: JSON.stringify(reply) };
  return { role: "assistant", content, outputFormat: "json_schema", structuredContent: reply };
}

const entry = join(PEERS, "stagehand/node_modules/@browserbasehq/stagehand/dist/index.mjs");
const { Stagehand, localBrowser }: Package = await import(entry);
const browser = await localBrowser.connect({ cdpUrl: CDP });
const stagehand = await Stagehand.create({ browser, model: { generate }, logging: { level: "off" } });
const [page] = await browser.context.pages();
await page.setViewportSize(VIEWPORT.width, VIEWPORT.height);

await drive({
  open: (url) => page.goto(url, { waitUntil: "load", timeout: 120_000 }),
  async work({ moves }) {
    for (const move of moves) {
      await stagehand.act(move.verb === "type" ? `type ${move.text} into ${move.name}` : `click ${move.name}`);
    }
    do await stagehand.act("click Continue, if there is such a button");
    while (looksAgain);
  },
});
