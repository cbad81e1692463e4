// What the drivers share. A driver reads an order a line, and answers each on descriptor 3 with null or an error.

import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import type { BrowserType, Page } from "playwright-core";
import { type Job, VIEWPORT } from "../cases.ts";
import type { Message } from "../model.ts";

/** Only `work` is timed. It does the job that came with the last `open`. */
export type Order = { open: string; job?: Job } | "work";

export interface Driver {
  open(url: string, job: Job | undefined): Promise<unknown>;
  work(job: Job): Promise<unknown>;
}

export const CDP = process.env.CDP ?? "";
export const ENDPOINT = `${process.env.SITE}/v1`;

export async function drive(driver: Driver): Promise<never> {
  process.on("SIGTERM", () => process.exit());
  let job: Job | undefined;
  for await (const line of createInterface(process.stdin)) {
    const order: Order = JSON.parse(line);
    try {
      if (order !== "work") {
        job = order.job;
        await driver.open(order.open, job);
      } else if (job) await driver.work(job);
      writeSync(3, "null\n");
    } catch (error) {
      writeSync(3, `${JSON.stringify(String(error).slice(0, 2000))}\n`);
    }
  }
  process.exit();
}

export async function ask<Reply>(request: { messages: Message[]; [more: string]: unknown }): Promise<Reply> {
  const response = await fetch(`${ENDPOINT}/chat/completions`, { method: "POST", body: JSON.stringify(request) });
  if (!response.ok) throw new Error(await response.text());
  return JSON.parse((await response.json()).choices[0].message.content);
}

export async function playwrightPage(chromium: BrowserType): Promise<Page> {
  const [context] = (await chromium.connectOverCDP(CDP)).contexts();
  if (!context) throw new Error("the browser has no window");
  const page = context.pages()[0] ?? (await context.waitForEvent("page"));
  await page.setViewportSize(VIEWPORT);
  return page;
}
