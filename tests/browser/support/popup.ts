// A Chromium with the extension as users install it, and its real popup.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Page } from "playwright-core";
import { CHROMIUM_ID } from "../../../extension/manifest.ts";
import { environment, findChromium, ROOT, scratch } from "./program.ts";
import { PATIENCE, until } from "./until.ts";

export const PANEL = `chrome-extension://${CHROMIUM_ID}/panel.html`;

const SWITCHES = [
  "--headless",
  "--no-sandbox",
  "--no-first-run",
  "--remote-debugging-port=0",
  "--disable-dev-shm-usage",
  // Otherwise clicks and keys are dropped until a new page has been drawn.
  "--allow-pre-commit-input",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--password-store=basic",
  "--screen-info={1920x1200}",
  "--window-size=1280,900",
];

// A popup is not a tab, and Playwright passes it over without this.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = "1";

export class UsersBrowser {
  private constructor(
    readonly address: string,
    public browser: Browser,
    readonly close: () => Promise<void>,
  ) {}

  static async launch(...switches: string[]): Promise<UsersBrowser> {
    const profile = switches.some((each) => each.startsWith("--user-data-dir")) ? [] : [`--user-data-dir=${scratch()}`];
    const own = [...profile, `--load-extension=${join(ROOT, "dist/chromium")}`];
    const child = spawn(findChromium(), [...SWITCHES, ...own, ...switches, "about:blank"], {
      env: environment(),
      stdio: ["ignore", "ignore", "pipe"],
    });
    const ended = once(child, "exit");
    process.on("exit", () => child.kill());
    for await (const line of createInterface(child.stderr)) {
      const address = /DevTools listening on (\S+)/.exec(line)?.[1];
      if (!address) continue;
      child.stderr.resume();
      return new UsersBrowser(address, await attach(address), async () => {
        child.kill();
        await ended;
        child.stderr.destroy();
      });
    }
    throw new Error("Chromium did not start");
  }

  get context() {
    const [context] = this.browser.contexts();
    if (!context) throw new Error("Chromium has no window");
    return context;
  }

  async worker() {
    const running = this.context.serviceWorkers().find((worker) => worker.url().includes(CHROMIUM_ID));
    const worker =
      running ?? (await this.context.waitForEvent("serviceworker", (worker) => worker.url().includes(CHROMIUM_ID)));
    // It can be reached a moment before it has the extension's API.
    await until(() => worker.evaluate(() => typeof chrome === "object" && chrome.runtime?.onConnect.hasListeners()));
    return worker;
  }

  async visit(url: string): Promise<Page> {
    const page = await this.context.newPage();
    await page.goto(url);
    await page.bringToFront();
    return page;
  }

  /** Opens the popup, as a click on the toolbar's button does. */
  async popup(): Promise<Page> {
    const worker = await this.worker();
    const [popup] = await Promise.all([
      this.context.waitForEvent("page"),
      worker.evaluate(() => chrome.action.openPopup()),
    ]);
    await popup.getByRole("navigation").waitFor();
    return popup;
  }

  async closePopup(popup: Page): Promise<void> {
    // It may be closing by itself.
    await popup.evaluate(() => void setTimeout(window.close)).catch(() => {});
    await until(() => popup.isClosed());
    const worker = await this.worker();
    await until(() =>
      worker.evaluate(async () => (await chrome.runtime.getContexts({ contextTypes: ["POPUP"] })).length === 0),
    );
  }

  async badge(): Promise<string> {
    return (await this.worker()).evaluate(() => chrome.action.getBadgeText({}));
  }

  /** Runs `wait` with no debugger attached to anything, since one would keep the worker alive. */
  async unwatched(wait: () => Promise<unknown>): Promise<void> {
    await this.browser.close();
    await wait();
    this.browser = await attach(this.address);
  }
}

async function attach(address: string): Promise<Browser> {
  const browser = await chromium.connectOverCDP(address, { timeout: PATIENCE });
  for (const context of browser.contexts()) context.setDefaultTimeout(PATIENCE);
  return browser;
}

export function button(popup: Page, name: string | RegExp) {
  return popup.getByRole("button", { name, exact: true });
}

export async function show(popup: Page, screen: string): Promise<void> {
  await popup.getByRole("navigation").getByRole("button", { name: screen }).click();
  await popup.getByRole("main", { name: screen }).waitFor();
}

/** Types into the box and runs it, as a new task. */
export async function run(popup: Page, text: string, how: string | RegExp = /^Run \(/): Promise<void> {
  await show(popup, "Run");
  if (await button(popup, "New task").isVisible()) await button(popup, "New task").click();
  await popup.locator(".outcome").waitFor({ state: "detached" });
  await popup.getByLabel("Objective or steps").fill(text);
  await button(popup, how).click();
}

/** Waits for the run to end, and gives the timeline's text. It throws if the run did not end with this word. */
export async function ending(popup: Page, word = "Done"): Promise<string> {
  const said = await popup.locator(".outcome h3").innerText();
  const timeline = await popup.getByLabel("Timeline").innerText();
  if (said !== word) throw new Error(`the run did not end "${word}":\n${timeline}`);
  return timeline;
}

export async function commit(popup: Page, label: string, text: string): Promise<void> {
  await popup.getByLabel(label, { exact: true }).fill(text);
  await popup.keyboard.press("Tab");
}

export async function chooseModel(popup: Page, endpoint: string): Promise<void> {
  await show(popup, "Settings");
  await popup.getByLabel("Provider").selectOption("openai");
  await commit(popup, "Endpoint", endpoint);
  await commit(popup, "Model", "scripted");
}
