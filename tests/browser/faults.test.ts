// Faults in a real browser. Each is caused while a step waits for something that only the test can make happen.

import assert from "node:assert/strict";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { after, afterEach, before, beforeEach, it } from "node:test";
import type { Page } from "playwright-core";
import type { Input, ModelSettings, TabSettings } from "../../extension/generated/types.ts";
import { flow, ORIGIN, Remote } from "./support/remote.ts";
import { type Site, serveSite } from "./support/site.ts";
import { until } from "./support/until.ts";

const PAGES = {
  "": `<button onclick="did('add')">Add</button> <button onclick="did('order')">Order</button>`,
  away: `<h1>Elsewhere</h1> <button onclick="did('wrong order')">Order</button>
    <a href="$OTHER/away?event=user" target="_blank">Partner</a>`,
};
const ORDER = flow(null, ['click "Add"', 'text "Did add"'], ['click "Order"', 'text "Thank you"']);

let remote: Remote;
let site: Site;

before(async () => {
  remote = await Remote.launch();
});
after(() => remote.context.close());
beforeEach(async () => {
  site = await serveSite(PAGES);
});
afterEach(async () => {
  await remote.send({ kind: "stop" });
  site.close();
});

/** Starts a run, and returns when its second action has arrived and its expectation is awaited. */
async function ordering(settings: Partial<TabSettings>): Promise<{ tab: number; page: Page }> {
  const opened = await remote.open(`${site.url}/`);
  await remote.start(ORDER, { tab: opened.tab, ...settings });
  await remote.waitForEvent((event) => event.kind === "waiting" && event.reason?.includes("Thank you") === true);
  assert.deepEqual(site.events, ["add", "order"]);
  return opened;
}

function thank(page: Page): Promise<void> {
  return page.evaluate(() => document.body.append("Thank you"));
}

function endedSteps(): string[] {
  return remote.events.flatMap((event) => (event.kind === "step_ended" ? [event.status] : []));
}

async function assertNothingIsLeft(): Promise<void> {
  const left = await remote.relay.evaluate(() =>
    Promise.all([chrome.scripting.getRegisteredContentScripts(), chrome.declarativeNetRequest.getSessionRules()]),
  );
  assert.deepEqual(left, [[], []]);
}

for (const input of ["page", "trusted"] satisfies Input[]) {
  it(`tells what was finished and sent when the worker is killed, ${input}`, async () => {
    const { tab } = await ordering({ input, allow: ["127.0.0.1"] });
    await remote.killWorker();
    await assert.rejects(remote.ending(), /worker stopped/);
    await remote.reconnect();
    await remote.send({ kind: "recover" });
    assert.equal((await remote.ending()).status, "could_not_run");
    assert.deepEqual(endedSteps(), ["passed"]);
    assert.equal(remote.events.filter(({ kind }) => kind === "sending").length, 2);

    await remote.start(flow(null, ['click "Add"']), { tab, input });
    assert.equal((await remote.ending()).status, "passed");
    assert.deepEqual(site.events, ["add", "order", "add"]);
    await assertNothingIsLeft();
  });

  it(`says that the tab crashed, ${input}`, async () => {
    const { page } = await ordering({ input });
    // The command is never answered.
    (await remote.context.newCDPSession(page)).send("Page.crash").catch(() => {});
    assert.deepEqual(await remote.ending(), { status: "could_not_run", summary: "the tab crashed" });
    assert.deepEqual([endedSteps(), site.events], [["passed"], ["add", "order"]]);
    await page.close();
  });

  it(`says that the tab was closed, ${input}`, async () => {
    await (await ordering({ input })).page.close();
    assert.deepEqual(await remote.ending(), { status: "could_not_run", summary: "the tab was closed" });
    await assertNothingIsLeft();
  });
}

it("never sends a write that was held when the worker was killed", async () => {
  const held = await serveSite({
    "": `<button onclick="fetch('/api?event=deleted', { method: 'DELETE' }).catch(() => did('refused'))">Continue</button>`,
  });
  const { tab, page } = await remote.open(`${held.url}/`);
  await remote.start({ kind: "session" }, { tab }, { ownBrowser: true, attended: true });
  const call = { screenshot: false, timeout: null, model: null, vars: {}, files: [] };
  await remote.send({ kind: "call", call: { ...call, operation: { kind: "act", step: 'click "Continue"' } } });
  await remote.waitForEvent((event) => event.kind === "asked" && event.question.text.includes("DELETE"));
  await remote.killWorker();
  await remote.reconnect();
  await page.getByText("Did refused").waitFor();
  held.close();
  assert.deepEqual(held.events, ["refused"]);
  await remote.send({ kind: "recover" });
  assert.equal((await remote.ending()).status, "could_not_run");
  await assertNothingIsLeft();
});

it("fails a step whose tab is taken to an error page, and sends nothing there", async () => {
  const { page } = await ordering({});
  await page.goto(`${site.url}/away?status=503`);
  assert.match((await remote.ending()).summary, /503/);
  assert.deepEqual(
    [endedSteps(), site.events],
    [
      ["passed", "failed"],
      ["add", "order"],
    ],
  );
});

it("sends nothing that it cannot write to the journal first", async () => {
  const { tab } = await remote.open(`${site.url}/`);
  const session = await remote.context.newCDPSession(remote.relay);
  await session.send("Storage.overrideQuotaForOrigin", { origin: ORIGIN, quotaSize: 1 });
  // Chromium remembers how much room a database had, until the database is gone.
  await session.send("Storage.clearDataForOrigin", { origin: ORIGIN, storageTypes: "indexeddb" });
  await remote.start(flow(null, ['click "Order"']), { tab });
  const ending = await remote.ending();
  await session.send("Storage.overrideQuotaForOrigin", { origin: ORIGIN });
  assert.match(ending.summary, /not sent.*storage is full/);
  assert.deepEqual(site.events, []);
});

it("neither applies the allow-list to the user's own tabs nor follows them", async () => {
  const users = await remote.open(`${site.url}/away`);
  const { page } = await ordering({ allow: ["127.0.0.1"] });
  await users.page.bringToFront();
  await users.page.getByText("Partner").click();
  await until(() => site.events.includes("user"));
  await users.page.goto(`${site.other}/away`);
  await thank(page);
  assert.equal((await remote.ending()).status, "passed");
});

it("with trusted input, works and captures in the background", async () => {
  const { tab } = await remote.open(`${site.url}/`);
  await remote.open(`${site.url}/away`);
  await remote.start(flow(null, ['click "Order"', 'text "Did order"']), { tab, input: "trusted" }, { pictures: true });
  assert.equal((await remote.ending()).status, "passed");
  assert.ok(remote.events.some(({ kind }) => kind === "picture"));
  assert.deepEqual(site.events, ["order"]);
  assert.equal((await remote.relay.evaluate((tab) => chrome.tabs.get(tab), tab)).active, false);
});

it("says that the browser's own pages are out of reach", async () => {
  const { tab } = await remote.open("chrome://version/");
  await remote.start(flow(null, ['click "Order"']), { tab, input: "trusted" });
  assert.match((await remote.ending()).summary, /lets no extension touch this page/);
  await remote.start(flow(`${site.url}/`, ['click "Order"']), { tab, input: "trusted" });
  assert.equal((await remote.ending()).status, "passed");
});

/** Runs `use` with a provider that leaves each request to `answer`. */
async function withProvider(answer: (response: ServerResponse) => void, use: (model: ModelSettings) => Promise<void>) {
  const server = createServer((request, response) => request.resume().on("end", () => answer(response)));
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  await use({ provider: "openai", endpoint, model: "any", key: "test-key" }).finally(() =>
    server.close().closeAllConnections(),
  );
}

function say(response: ServerResponse, content: string): void {
  response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
}

it("with page input, captures nothing until its tab is in front again", async () => {
  let asked = 0;
  const answer = (response: ServerResponse): void => say(response, `{"answer": "Answer ${++asked}"}`);
  await withProvider(answer, async (model) => {
    const { tab, page } = await remote.open(`${site.url}/`);
    await remote.open(`${site.url}/away`);
    await remote.start({ kind: "ask", question: "What is here?" }, { tab }, { model });
    await remote.waitForEvent((event) => event.kind === "waiting" && event.reason?.includes("background") === true);
    assert.equal(asked, 0);
    await page.bringToFront();
    assert.match((await remote.ending()).summary, /Answer 1/);
  });
});

it("aborts the request to a stalled provider on Stop", async () => {
  const held: ServerResponse[] = [];
  await withProvider(
    (response) => held.push(response),
    async (model) => {
      await remote.start({ kind: "test_model" }, {}, { model });
      const response = await until(() => held[0]);
      await remote.send({ kind: "stop" });
      assert.equal((await remote.ending()).status, "stopped");
      await until(() => response.destroyed);
    },
  );
});

it("asks again after a dropped or a redirected reply, and the key follows no redirect", async () => {
  const mishaps = [
    (response: ServerResponse) => response.write("{", () => response.destroy()),
    (response: ServerResponse) => response.writeHead(307, { location: `${site.url}/api?event=key` }).end(),
  ];
  const { tab } = await remote.open(`${site.url}/`);
  for (const mishap of mishaps) {
    let asked = 0;
    const answer = (response: ServerResponse) =>
      asked++ === 0 ? mishap(response) : say(response, `{"answer": "Two buttons"}`);
    await withProvider(answer, async (model) => {
      await remote.start({ kind: "ask", question: "What is here?" }, { tab }, { model });
      assert.match((await remote.ending()).summary, /Two buttons/);
    });
  }
  assert.deepEqual(site.events, []);
});

it("stops reading a reply that has no end", async () => {
  await withProvider(
    (response) => response.write(Buffer.alloc(2_000_000, " ")),
    async (model) => {
      await remote.start({ kind: "test_model" }, {}, { model });
      assert.match((await remote.ending()).summary, /more than 1 MB/);
    },
  );
});
