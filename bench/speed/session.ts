// A tool at work: its driver in a process of its own, and the browser that it drives.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { findChromium, PROGRAM, scratch } from "../../tests/browser/support/program.ts";
import { VIEWPORT } from "./cases.ts";
import type { Order } from "./drivers/driver.ts";
import { PEERS } from "./install.ts";
import type { Tool } from "./tools.ts";

const LIMIT_SECONDS = 120;
/** As far as they bear on speed, these are the switches that surefoot gives its own Chromium. */
const SWITCHES = [
  "--headless",
  "--screen-info={1920x1200}",
  `--window-size=${VIEWPORT.width},${VIEWPORT.height + 143}`,
  "--no-first-run",
  "--password-store=basic",
  "--allow-pre-commit-input",
  "--disable-dev-shm-usage",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-background-networking",
  "--disable-component-extensions-with-background-pages",
  "--disable-component-update",
  "--disable-field-trial-config",
  "--disable-sync",
  "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--remote-debugging-port=0",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const running = new Set<Session>();
// Ahead of the listener that removes their folders.
process.prependListener("exit", () => {
  for (const session of running) session.end();
});

export class Session {
  #browser: ChildProcess | undefined;
  #driver: ChildProcess | undefined;
  #replies: AsyncIterator<string> | undefined;

  get pid(): number | undefined {
    return this.#driver?.pid;
  }

  async start({ name, driver: [file, ...args], chromium }: Tool, site: string): Promise<void> {
    running.add(this);
    const cwd = scratch();
    // Nothing else is inherited: no key, no proxy and no setting.
    const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: cwd, TMPDIR: cwd, SITE: site };
    Object.assign(env, { SUREFOOT: PROGRAM, SUREFOOT_PEERS: PEERS });
    if (chromium) {
      // Not about:blank, where browser-use fetches a logo from its makers.
      const switches = [...SWITCHES, ...chromium, `--user-data-dir=${cwd}/profile`, `${site}/idle`];
      this.#browser = spawn(findChromium(), switches, { env, detached: true, stdio: ["ignore", "ignore", "pipe"] });
      env.CDP = await within(debuggingAddress(this.#browser));
    }
    // Stagehand needs the WebSocket that Node.js has by default only from 22 on.
    const node = [process.execPath, "--experimental-websocket", "--import", import.meta.resolve("tsx")];
    const [program = "", ...before] = file.endsWith(".py") ? [join(PEERS, name, "bin/python")] : node;
    const command = [...before, join(import.meta.dirname, "drivers", file), ...args];
    this.#driver = spawn(program, command, { cwd, env, detached: true, stdio: ["pipe", 2, 2, "pipe"] });
    // The driver's exit is detected when its replies end.
    this.#driver.stdin?.on("error", () => {});
    this.#replies = createInterface(this.#driver.stdio[3] as NodeJS.ReadableStream)[Symbol.asyncIterator]();
  }

  async order(order: Order): Promise<void> {
    if (!this.#replies) throw new Error("the driver has not started");
    this.#driver?.stdin?.write(`${JSON.stringify(order)}\n`);
    const reply = await within(this.#replies.next());
    const error: string | null = reply.done ? "the driver ended" : JSON.parse(reply.value);
    if (error !== null) throw new Error(error);
  }

  end(): void {
    running.delete(this);
    endGroup(this.#driver, "SIGTERM");
    endGroup(this.#browser, "SIGKILL");
  }
}

function endGroup(leader: ChildProcess | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader?.pid) process.kill(-leader.pid, signal);
  } catch {
    // It has already exited.
  }
}

async function within<T>(work: Promise<T>): Promise<T> {
  const late = sleep(LIMIT_SECONDS * 1000, undefined, { ref: false }).then(() => {
    throw new Error(`no answer in ${LIMIT_SECONDS} s`);
  });
  return Promise.race([work, late]);
}

function debuggingAddress(browser: ChildProcess): Promise<string> {
  return new Promise((found, fail) => {
    createInterface(browser.stderr as NodeJS.ReadableStream).on("line", (line) => {
      const host = /^DevTools listening on ws:\/\/([^/]+)/.exec(line)?.[1];
      if (host) found(`http://${host}`);
    });
    once(browser, "exit").then(() => fail(new Error("Chromium did not start")), fail);
  });
}
