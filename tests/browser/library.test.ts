// The in-page library where it needs a browser of its own: navigations, other origins, policies and pixels.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, before, it, type TestContext } from "node:test";
import { type Browser, chromium, type Page } from "playwright-core";
import { serve } from "../../www/serve.ts";
import { keepPictures } from "./support/audit.ts";
import { example } from "./support/manual.ts";
import { serveModel } from "./support/model.ts";
import { findChromium, ROOT } from "./support/program.ts";
import { serveSite } from "./support/site.ts";

const root = join(ROOT, "dist/www");
const PANEL = example("docs/library.md", "The floating panel");
const FORM = `<form onsubmit="event.preventDefault(); show('Thank you')"><input aria-label="Name"></form>`;

let browser: Browser;
before(async () => {
  const args = ["--auto-accept-this-tab-capture"];
  browser = await chromium.launch({ executablePath: findChromium(), args, timeout: 120_000 });
});
after(() => browser.close());

async function blank(test: TestContext): Promise<Page> {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  test.after(() => page.close());
  return page;
}

async function visit(test: TestContext, pages: Record<string, string>, headers = {}) {
  const [site, page] = [await serveSite(pages, headers), await blank(test)];
  test.after(site.close);
  await page.route(/\/(surefoot|panel)\.(js|wasm)$/, (route) => {
    return route.fulfill({ path: join(root, new URL(route.request().url()).pathname) });
  });
  await page.goto(site.url);
  return { site, page };
}

function withLibrary(page: Page, expression: string, settings = "{ timeout: 60 }") {
  return page.evaluate(
    `import("/surefoot.js").then(({ Surefoot }) => Surefoot.create(${settings})).then(async (surefoot) => ${expression})`,
  );
}

it("the manual's workflow runs", async (test) => {
  const { page } = await visit(test, {
    "": `${FORM}<script type="importmap">{"imports":{"surefoot":"/surefoot.js"}}</script>`,
  });
  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  await page.addScriptTag({ type: "module", content: example("docs/library.md", "A workflow") });
  assert.deepEqual(await Promise.all((await logged).args().map((value) => value.jsonValue())), [
    true,
    ["Fill", "Send"],
  ]);
});

it("a workflow stubs, sends, counts and looks inside", async (test) => {
  const row = (name: string) =>
    `<li>${name} <button onclick="post('${name}').then(({ status }) => show('Got ' + status))">Add</button>`;
  const { page, site } = await visit(test, { "": `<ul>${row("Tea")}${row("Rice")}</ul>` });
  const steps = [
    'stub POST "event=Rice" with 201',
    {
      do: 'click "Add" inside listitem "Rice"',
      expect: ['text "Got 201"', 'count of button "Add" is 2', "no console errors"],
    },
    'send POST "/api?event=sent"',
  ];
  assert.equal(await withLibrary(page, `(await surefoot.runWorkflow(${JSON.stringify(steps)})).error`), null);
  assert.deepEqual(site.events, ["sent"]);
});

it("the floating panel is never seen, and resumes in the next page without acting twice", async (test) => {
  const next = `${PANEL}<h1>Second page</h1><button onclick="did('run')">Run</button>`;
  const { page, site } = await visit(test, { "": `${PANEL}<a href="/next?event=left">Onwards</a>`, next });
  const steps = ['click "Onwards"', 'expect text "Second page"', 'click "Run"', 'expect no text "Surefoot"'];
  await page.getByLabel("Steps, one a line").fill(steps.join("\n"));
  await page.getByLabel("Surefoot").getByRole("button", { name: "Run" }).click();
  await page.getByRole("status").filter({ hasText: /./ }).waitFor();
  assert.match(await page.getByLabel("Surefoot").innerText(), /2 passed/);
  assert.deepEqual(site.events, ["left", "run"]);
  await keepPictures(page, "floating");
});

it("a page that arrives after the step's timeout does not begin the workflow again", async (test) => {
  const { page } = await visit(test, { "": '<a href="/next">Order</a>', next: "Thank you" });
  const workflow = (timeout: number) =>
    `surefoot.runWorkflow([{ do: 'click "Order"', expect: 'text "Thank you"', timeout: ${timeout} }], { resume: "buy" })`;
  const failed = page.waitForEvent("console", (message) => message.text() === "completed: false");
  await page.route("**/next", (route) => failed.then(() => route.continue()));
  await withLibrary(page, `void ${workflow(1)}.then(({ completed }) => console.log("completed: " + completed))`);
  await page.getByText("Thank you").waitFor();
  assert.match(JSON.stringify(await withLibrary(page, workflow(5))), /"completed":false.*In the page before/);
});

/** Starts a workflow that leaves its page, and gives its result in the next. `meanwhile` runs once it has acted. */
async function acrossPages(page: Page, steps: unknown[], meanwhile?: () => Promise<unknown>): Promise<string> {
  const told = "({ kind }) => kind === 'waiting' && console.log('waiting')";
  const workflow = `surefoot.runWorkflow(${JSON.stringify(steps)}, { resume: "flow", onProgress: ${told} })`;
  const waiting = meanwhile && page.waitForEvent("console", (message) => message.text() === "waiting");
  const loaded = page.waitForEvent("load");
  await withLibrary(page, `void ${workflow}`);
  await waiting;
  await Promise.all([loaded, meanwhile?.()]);
  return JSON.stringify(await withLibrary(page, workflow, "{ timeout: 1 }"));
}

it("a step that leads to another page is judged as on the command line", async (test) => {
  const refuse = `fetch('/api?json={%22ok%22:false}', { method: 'POST' }).then(() => location.assign('/list'))`;
  const { page, site } = await visit(test, {
    "": `<form method="post" action="/redirect?to=/list"><button>Store</button>
      <button formaction="/flash">Update</button> <button formaction="/redirect?to=/login">Apply</button></form>
      <a href="/list?status=404">Lost</a> <button onclick="${refuse}">Refuse</button> <button>Dead</button>`,
    list: "<h1>Orders</h1>",
    flash: '<h1>Orders</h1><p role="alert">Could not save the order</p>',
    login: '<input type="password">',
  });
  const cases: [step: object, result: RegExp, meanwhile?: () => Promise<unknown>][] = [
    [{ do: 'click "Store"' }, /"completed":true/],
    [{ do: 'click "Update"', expect: 'text "Orders"' }, /"stepsFailed":\["click.*Could not save the order/],
    [{ do: 'click "Apply"' }, /"stepsFailed":\["click.*write-bounced/],
    [{ do: 'click "Lost"', expect: 'text "Orders"' }, /"stepsFailed":\["click.*status 404/],
    [{ do: 'click "Refuse"', expect: 'text "Orders"' }, /"stepsFailed":\["click.*write-rejected/],
    [{ do: 'click "Dead"' }, /"stepsFailed":\["click.*input-unconfirmed/, () => page.reload()],
  ];
  for (const [step, result, meanwhile] of cases) {
    await page.goto(site.url);
    assert.match(await acrossPages(page, [step], meanwhile), result);
  }
});

it("a bookmark whose page stayed passes no step of a later workflow", async (test) => {
  const { page } = await visit(test, { "": '<a href="/download?name=bill.txt">Bill</a>' });
  const run = (step: string) => `await surefoot.runWorkflow([{ do: '${step}', timeout: 0.5 }], { resume: "flow" })`;
  const result = await withLibrary(page, `(${run('click "Bill"')}, ${run('click "No such button"')})`);
  assert.match(JSON.stringify(result), /"stepsPassed":\[\].*nothing visible matches/);
});

it("writes, exceptions and late failures count in a page", async (test) => {
  const { page } = await visit(test, {
    "": `<input aria-label="Note" oninput="clearTimeout(this.due); this.due = setTimeout(post, 1200, '', 0, 500)">
      <label><input type="checkbox">Pinned</label> <button onclick="show('Saved'); missing()">Save</button>`,
  });
  const result = async (steps: string) => JSON.stringify(await withLibrary(page, `surefoot.runWorkflow(${steps})`));
  const late = await result(`[{ name: "Type", do: 'type "a" into "Note"' }, { name: "Tick", do: 'check "Pinned"' }]`);
  assert.match(late, /"stepsPassed":\["Tick"\],"stepsFailed":\["Type"\].*write-unknown/);
  assert.match(await result(`['click "Save"']`), /"completed":false.*ReferenceError/);
  assert.match(await result(`[{ do: 'click "Save"', ignore: "missing is not" }]`), /"completed":true/);
  assert.match(await result("[{ action: () => void post('', 0, 409) }]"), /"completed":false.*status 409/);
  assert.match(await result("[{ action: () => new Promise(() => {}), timeout: 0.2 }]"), /had not finished/);
  assert.match(await result("[]"), /"completed":false.*no steps/);
});

it("what a page cannot read is never said to be absent", async (test) => {
  const closed = `<div id="host"></div><script>host.attachShadow({ mode: "closed" }).textContent = "Declined"</script>`;
  const { page, site } = await visit(test, { "": '<iframe src="$OTHER/inner"></iframe>', inner: "Declined", closed });
  const check = `surefoot.verify('no text "Declined"', { timeout: 0.2 })`;
  assert.match(JSON.stringify(await withLibrary(page, check)), /"passed":false.*localhost.*could not be read/);
  await page.goto(`${site.url}/closed`);
  assert.match(JSON.stringify(await withLibrary(page, check)), /"passed":false.*closed shadow root/);
});

it("a policy that forbids Wasm is named", async (test) => {
  const { page } = await visit(test, { "": FORM }, { "content-security-policy": "script-src 'self'" });
  await assert.rejects(withLibrary(page, "1"), /must allow 'wasm-unsafe-eval'/);
});

it("with no takeScreenshot, the tab is shared, though its first frames are of another shape", async (test) => {
  const lagging = `<script>
    const { get } = Object.getOwnPropertyDescriptor(HTMLVideoElement.prototype, "videoWidth");
    let reads = 0;
    Object.defineProperty(HTMLVideoElement.prototype, "videoWidth", { get() { return reads++ ? get.call(this) : 1; } });
  </script>`;
  const { page } = await visit(test, { "": FORM + lagging });
  await page.click("input");
  const { screenshot } = (await withLibrary(page, "surefoot.observe({ screenshot: true })")) as { screenshot: string };
  assert.match(screenshot, /^data:image\/jpeg;base64,.{1000}/);
});

it("a page whose button moves while it is pictured is pictured again", async (test) => {
  const { page } = await visit(test, { "": '<button id="go">Go</button>' });
  const model = await serveModel([{ click: "@Go" }], { open: true });
  test.after(model.close);
  await page.route("**/llm/v1/**", async (route) =>
    route.fulfill({ response: await route.fetch({ url: `${model.endpoint}/chat/completions` }) }),
  );
  const picture = `data:image/png;base64,${(await page.screenshot()).toString("base64")}`;
  const shots = (meanwhile: string) =>
    withLibrary(
      page,
      `(window.shots = 0, await surefoot.nextAction("Press it"), shots)`,
      `{ model: { provider: "openai", endpoint: "/llm/v1", model: "any" },
         takeScreenshot: async () => { shots++; ${meanwhile}; return "${picture}" } }`,
    );
  assert.deepEqual([await shots(""), await shots('go.style.marginLeft = "200px"')], [1, 2]);
});

it("the playground runs a workflow in the shop, and asks about a screenshot", async (test) => {
  const [shop, model, page] = [await serve({ root }), await serveModel(["A shop"], { open: true }), await blank(test)];
  test.after(() => Promise.all([shop.close(), model.close()]));
  await page.goto(`${shop.url}/playground/`);
  await page.getByRole("button", { name: "An empty search" }).click();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByLabel("Outcome").filter({ hasText: /./ }).waitFor({ timeout: 180_000 });
  assert.match(await page.getByLabel("Outcome").innerText(), /^6 steps passed/);

  await page.route("**/llm/v1/**", async (route) =>
    route.fulfill({ response: await route.fetch({ url: `${model.endpoint}/chat/completions` }) }),
  );
  await page
    .getByLabel("Screenshot", { exact: true })
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: await page.screenshot() });
  await page.getByLabel("Provider").selectOption("openai");
  await page.getByLabel("Endpoint").fill("/llm/v1");
  await page.getByLabel("A question").fill("What is this?");
  await page.getByRole("button", { name: "Ask" }).click();
  await page.getByLabel("Answer").filter({ hasNotText: "Asking" }).filter({ hasText: /./ }).waitFor();
  assert.equal(await page.getByLabel("Answer").innerText(), "A shop");
  await keepPictures(page, "playground");
});

it("the playground's steps are about the shop, which can be given a fault, and a run can be stopped", async (test) => {
  const [shop, page] = [await serve({ root }), await blank(test)];
  test.after(() => shop.close());
  await page.goto(`${shop.url}/playground/`);
  const outcome = page.getByLabel("Outcome").filter({ hasText: /./ });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const run = () => press("Run").then(() => outcome.innerText({ timeout: 240_000 }));
  await page.getByLabel("Steps").fill('reload\nexpect url contains "/shop/"\nexpect no text "Surefoot playground"');
  assert.match(await run(), /^1 step passed/);

  await press("Checkout");
  await page.getByLabel("Fault").selectOption("silent-500");
  assert.match(await run(), /Place order.*500/s);

  await page.getByLabel("Steps").fill('click "Never there"');
  await press("Run");
  await page.getByText("nothing").first().waitFor();
  await press("Stop");
  assert.equal(await outcome.innerText(), "Stopped");
});

it("the floating panel works under a modal dialog, takes a double-click as one, and shows the step that failed", async (test) => {
  const dialog = `<dialog><button onclick="did('more')">More</button></dialog><script>document.querySelector("dialog").showModal()</script>`;
  const { page, site } = await visit(test, { "": `${dialog}<p>Intro</p>${PANEL}` });
  const steps = [...Array(12).fill('scroll to "More"'), 'click "More"', 'upload "none.txt" to "More"'];
  await page.getByLabel("Steps, one a line").fill(steps.join("\n"));
  await page.getByRole("button", { name: "Run" }).dblclick();
  const failed = page.locator("li.failed");
  await failed.waitFor();
  assert.deepEqual(site.events, ["more"]);
  const [row, list] = [await failed.boundingBox(), await page.locator("ol").boundingBox()];
  assert.ok(row && list && row.y + row.height <= list.y + list.height + 1);
  await keepPictures(page, "floating-panel-modal");
});

it("the shop opens the floating panel", async (test) => {
  const [shop, page] = [await serve({ root }), await blank(test)];
  test.after(() => shop.close());
  await page.goto(`${shop.url}/shop/`);
  await page.getByRole("button", { name: "Accept cookies" }).click();
  await page.getByRole("link", { name: "Try steps here" }).click();
  await page.getByLabel("Steps, one a line").fill('type "admin" into "Username"');
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByText("1 passed").waitFor();
});

it("a refusal by CORS and a reply that cannot be read are errors, with their causes", async (test) => {
  const { page } = await visit(test, { "": FORM });
  const model = await serveModel(["What a fine picture"], { open: true });
  const closed = createServer((_, response) => response.end());
  await once(closed.listen(0, "127.0.0.1"), "listening");
  test.after(() => [model.close(), closed.close().closeAllConnections()]);
  const image = `data:image/png;base64,${(await page.screenshot()).toString("base64")}`;
  const verify = (endpoint: string) =>
    withLibrary(
      page,
      `surefoot.verify("a form", { image: "${image}" })`,
      `{ model: { endpoint: "${endpoint}", model: "any" } }`,
    );
  await assert.rejects(verify(`http://127.0.0.1:${(closed.address() as AddressInfo).port}/v1`), /CORS rules refuse/);
  await page.route("**/llm/v1/**", async (route) =>
    route.fulfill({ response: await route.fetch({ url: `${model.endpoint}/chat/completions` }) }),
  );
  await assert.rejects(verify("/llm/v1"), /reply could not be read/);
});
