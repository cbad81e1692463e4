// The lower bound: a plain script that knows what to wait for, and whose observation is a bare screenshot.

import { chromium } from "playwright-core";
import { SHOWS } from "../cases.ts";
import { ask, drive, playwrightPage } from "./driver.ts";

const page = await playwrightPage(chromium);
page.setDefaultTimeout(0);

async function show(text: string): Promise<void> {
  const url = `data:image/jpeg;base64,${(await page.screenshot({ type: "jpeg", quality: 80 })).toString("base64")}`;
  await ask({ messages: [{ role: "user", content: [{ text }, { image_url: { url } }] }] });
}

await drive({
  open: (url) => page.goto(url),
  async work({ kind, moves }) {
    if (kind === "look") return show("");
    for (const move of moves) {
      if (move.verb === "type") await page.getByLabel(move.name).fill(move.text);
      else await page.getByRole("button", { name: move.name }).click();
    }
    // This polls at every frame. A locator's wait backs off, and would flatter everyone else.
    await page.waitForFunction((text) => document.querySelector("h1")?.textContent?.includes(text), SHOWS.result);
    if (kind === "wait") await show(await page.innerText("h1"));
  },
});
