// A Chromium in which a test is both the remote control and the user: it starts runs, and interferes with their tabs.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContext, chromium, type Page } from "playwright-core";
import type { Command, Ending, Event, Job, Message, Options, TabSettings } from "../../../extension/generated/types.ts";
import { CHROMIUM_ID } from "../../../extension/manifest.ts";
import type { Mailbox } from "../../../extension/remote/mailbox.ts";
import { findChromium, ROOT, scratch } from "./program.ts";
import { PATIENCE, until } from "./until.ts";

declare const surefootRemote: Mailbox;

export const ORIGIN = `chrome-extension://${CHROMIUM_ID}`;

/** Each step is an action, or an action and what to expect of it. */
export function flow(url: string | null, ...steps: [action: string | null, expect?: string][]): Job {
  const place = { file: "", line: 0, column: 0 };
  const rest = { name: null, optional: false, retries: null, timeout: null, ignore: [], place };
  const full = steps.map(([action, expect]) => ({ action, expect: expect ? [expect] : [], ...rest }));
  return {
    kind: "flow",
    flow: { name: "Test", url, timeout: PATIENCE, vars: {}, ignore: [], nodes: full.map((step) => ({ step })) },
  };
}

export class Remote {
  /** The events of the latest run that have been received so far. */
  events: Event[] = [];

  private constructor(
    readonly context: BrowserContext,
    /** A page of the extension, where its APIs can be called. */
    readonly relay: Page,
  ) {}

  static async launch(): Promise<Remote> {
    const folder = join(scratch(), "extension");
    cpSync(join(ROOT, "dist/chromium"), folder, { recursive: true });
    const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
    writeFileSync(join(folder, "manifest.json"), JSON.stringify({ ...manifest, short_name: "Surefoot via" }));
    const context = await chromium.launchPersistentContext(scratch(), {
      executablePath: findChromium(),
      ignoreDefaultArgs: ["--disable-extensions"],
      args: [`--load-extension=${folder}`],
      viewport: null,
    });
    context.setDefaultTimeout(PATIENCE);
    const relay = await until(() => context.pages().find((page) => page.url().endsWith("/remote.html")));
    await relay.waitForLoadState();
    return new Remote(context, relay);
  }

  /** A tab in front, as the user would have opened it before the run. */
  async open(url: string): Promise<{ tab: number; page: Page }> {
    const known = this.context.pages();
    const { id } = await this.relay.evaluate((url) => chrome.tabs.create({ url }), url);
    const page = await until(() => this.context.pages().find((page) => page.url() === url && !known.includes(page)));
    await page.waitForLoadState();
    return { tab: id as number, page };
  }

  async send(command: Command): Promise<void> {
    if (command.kind === "start" || command.kind === "recover") this.events = [];
    await this.relay.evaluate((text) => surefootRemote.send(JSON.parse(text)), JSON.stringify(command));
  }

  start(job: Job, tab: Partial<TabSettings>, options: Partial<Options> = {}): Promise<void> {
    return this.send({ kind: "start", job, tab: tab as TabSettings, options: options as Options });
  }

  /** The first event of the run that `wanted` accepts. It throws on a refusal, and if the worker has gone. */
  waitForEvent(wanted: (event: Event) => boolean): Promise<Event> {
    return until(async () => {
      if (this.events.some(wanted)) return this.events.find(wanted);
      if (this.events.some(isEnd)) throw new Error(`the run has ended: ${JSON.stringify(this.events.at(-1))}`);
      const messages: Message[] = await this.relay.evaluate(() => surefootRemote.receive());
      for (const message of messages) {
        if (message.kind !== "logged") throw new Error(JSON.stringify(message));
        this.events.push(message.entry.event);
      }
    });
  }

  async ending(): Promise<Ending> {
    return ((await this.waitForEvent(isEnd)) as Extract<Event, { kind: "run_ended" }>).ending;
  }

  async killWorker(): Promise<void> {
    const session = await this.context.newCDPSession(this.relay);
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    await session.detach();
  }

  async reconnect(): Promise<void> {
    await this.relay.reload();
  }
}

function isEnd(event: Event): boolean {
  return event.kind === "run_ended";
}
