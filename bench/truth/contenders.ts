// The four ways to run the journeys. Each says, for every journey, whether it passed.

import { randomInt } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { describeRun, findChromium, results, surefoot } from "../../tests/browser/support/program.ts";
import type { Journey } from "./application.ts";
import type { Site } from "./proxy.ts";

/** In seconds, for each action and each check of both tools. */
const TIMEOUT = 10;
const JOBS = 4;
/** A recorded script ends with its last click. Its page is left open this long, so that the write is not cut off. */
const LINGER_MS = 1500;

export interface Entry {
  /** The application and the journey, such as `django-add-group`. */
  id: string;
  key: string;
  site: Site;
  journey: Journey;
}

export interface Said {
  hasPassed: boolean;
  why: string;
}

export type Contender = (entries: Entry[], folder: string) => Promise<Said[]>;

export const CONTENDERS = {
  surefoot: (entries, folder) => runFlows(entries, join(folder, "actions")),
  proved: (entries, folder) => runFlows(entries, join(folder, "proved")),
  playwright: (entries) => runScripts(entries, false),
  checked: (entries) => runScripts(entries, true),
} satisfies Record<string, Contender>;

const FLAGS = ["--json", "--timeout", String(TIMEOUT), "--jobs", String(JOBS)];
const fileOf = ({ id }: Entry): string => `${id}.yaml`;

export function writeFlows(entries: Entry[], folder: string): void {
  mkdirSync(join(folder, "actions"), { recursive: true });
  for (const entry of entries) {
    const steps = entry.journey.steps.map((step) => `  - ${JSON.stringify(step)}\n`).join("");
    const url = `/__start/${entry.key}/{{unique}}`;
    writeFileSync(join(folder, "actions", fileOf(entry)), `url: ${entry.site.origin}${url}\nsteps:\n${steps}`);
  }
}

/** Copies the flows, and lets `prove --apply` add its checks. Returns what it printed. */
export async function proveFlows(entries: Entry[], folder: string): Promise<string> {
  const cwd = join(folder, "proved");
  mkdirSync(cwd, { recursive: true });
  for (const file of entries.map(fileOf)) copyFileSync(join(folder, "actions", file), join(cwd, file));
  const { stdout, stderr } = await surefoot(["prove", ...entries.map(fileOf), "--apply", ...FLAGS.slice(1)], { cwd });
  return stdout + stderr;
}

async function runFlows(entries: Entry[], cwd: string): Promise<Said[]> {
  const { runs } = results(await surefoot(["run", ...entries.map(fileOf), ...FLAGS], { cwd }));
  return entries.map((entry) => {
    const run = runs.find(({ file }) => file === fileOf(entry));
    if (!run) throw new Error(`${entry.id} was not run`);
    return { hasPassed: run.ending?.status === "passed", why: describeRun(run) };
  });
}

async function runScripts(entries: Entry[], isChecked: boolean): Promise<Said[]> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const play = async ({ site, key, journey }: Entry): Promise<Said> => {
    const name = Array.from({ length: 8 }, () => "bcdfghjklmnpqrstvwxz"[randomInt(20)]).join("");
    const page = await browser.newPage();
    page.setDefaultTimeout(TIMEOUT * 1000);
    try {
      await page.goto(site.startOf(key, name), { timeout: 30_000 });
      await journey.play(page, name);
      await (isChecked ? journey.check(page, name) : page.waitForTimeout(LINGER_MS));
      return { hasPassed: true, why: "" };
    } catch (error) {
      return { hasPassed: false, why: String(error) };
    } finally {
      // Closing a page while it navigates sometimes never returns.
      await Promise.race([page.close().catch(() => {}), sleep(TIMEOUT * 1000, undefined, { ref: false })]);
    }
  };
  const [said, queue] = [[] as Said[], entries.entries()];
  const work = async (): Promise<void> => {
    for (const [index, entry] of queue) said[index] = await play(entry);
  };
  await Promise.all(Array.from({ length: JOBS }, work));
  await browser.close();
  return said;
}
