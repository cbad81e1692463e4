// An outside AI in the user's own browser, over native messaging.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import type { Page } from "playwright-core";
import { type Shop, serve } from "../../www/serve.ts";
import { commandLine, mcp } from "./support/callers.ts";
import { button, UsersBrowser } from "./support/popup.ts";
import { ROOT, scratch, surefoot } from "./support/program.ts";
import { type Answer, buyLantern, hintOf, type SessionClient } from "./support/shopper.ts";
import { serveSite } from "./support/site.ts";
import { until } from "./support/until.ts";

const SHARE = "Share this tab with an outside agent";
const profile = scratch();
// The browser hands its own environment on to the program.
process.env.SUREFOOT_SESSIONS = scratch();
const launch = { cwd: scratch(), env: { XDG_DATA_HOME: scratch() } };
const agent = commandLine("browser", launch);

describe("a tab that the user shares", () => {
  let user: UsersBrowser;
  let shop: Shop;
  let tab: Page;
  let popup: Page;
  before(async () => {
    [user, shop] = [
      await UsersBrowser.launch(`--user-data-dir=${profile}`),
      await serve({ root: join(ROOT, "dist/www") }),
    ];
    tab = await user.visit(`${shop.url}/shop/`);
    popup = await user.popup();
    await button(popup, "Start without one").click();
  });
  after(() => Promise.all([user.close(), shop.close()]));

  async function share(): Promise<void> {
    await button(popup, SHARE).click();
    await until(async () => (await agent.observe()).ok);
  }

  /** Buys a lantern. Only the order needs the user's approval, and it is not placed before that. */
  async function approving({ observe, act }: SessionClient): Promise<void> {
    let transcript = "";
    const record = (answer: Answer): Answer => {
      transcript += `\n${answer.text}`;
      return answer;
    };
    await buyLantern({
      observe: () => observe().then(record),
      async act(step) {
        const orders = shop.orders.length;
        const acting = act(step).then(record);
        if (step === `click ${hintOf(transcript, 'button "Place order"')}`) {
          assert.match(await popup.locator(".question").innerText(), /Place order/);
          assert.equal(shop.orders.length, orders);
          await button(popup, "Allow once").click();
        }
        return acting;
      },
    });
  }

  it("before connect and before sharing, each side says what to do", async () => {
    assert.match((await agent.observe()).text, /share a tab/);
    await button(popup, SHARE).click();
    await popup.getByText("surefoot connect").waitFor();
    assert.equal((await surefoot(["connect", "--user-data-dir", profile], launch)).status, 0);
  });

  it("the command line buys, the user approves the order, and the panel shows each step", async () => {
    await share();
    await approving(agent);
    assert.equal(shop.orders.length, 1);
    assert.match(await popup.getByLabel("Timeline").innerText(), /1 Example Street/);
  });

  it("a file of megabytes reaches the page, once the user allows the site and the upload", async (test) => {
    const site = await serveSite({ "": '<input type="file" aria-label="File" onchange="did(this.files[0].size)">' });
    test.after(site.close);
    const opening = agent.call("open", site.other);
    await button(popup, "For this run").click();
    assert.ok((await opening).ok, (await opening).text);
    writeFileSync(join(launch.cwd, "big.bin"), Buffer.alloc(1_500_000));
    const uploading = agent.act('upload "big.bin" to "File"');
    await popup.getByText(/upload "big.bin" .* sends something/).waitFor();
    assert.deepEqual(site.events, []);
    await button(popup, "Allow once").click();
    const uploaded = await uploading;
    assert.ok(uploaded.ok, uploaded.text);
    assert.deepEqual(site.events, ["1500000"]);
  });

  it("Stop takes the tab back", async () => {
    await button(popup, "Stop").click();
    await until(async () => /has stopped sharing/.test((await agent.observe()).text));
  });

  it("MCP buys too, and closing ends the sharing", async (test) => {
    await tab.goto(`${shop.url}/shop/`);
    await tab.evaluate(() => [localStorage, sessionStorage].map((storage) => storage.clear()));
    await user.context.clearCookies();
    await tab.goto(`${shop.url}/shop/`);
    await share();
    const server = await mcp(["--session", "browser"], launch);
    test.after(() => server.client.close());
    await approving(server);
    assert.equal(shop.orders.length, 2);
    await server.call("close");
    await button(popup, "Stop").waitFor({ state: "detached" });
  });
});
