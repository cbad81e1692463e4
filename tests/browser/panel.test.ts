// The real popup, in one Chromium and one Firefox. The Chromium tests share their browser, and run in order.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import type { Page } from "playwright-core";
import { audit, keepPictures } from "./support/audit.ts";
import { inFirefox } from "./support/firefox-popup.ts";
import { serveList } from "./support/list.ts";
import { KEY, type ModelRequest, type ModelServer, type Reply, serveModel } from "./support/model.ts";
import { button, chooseModel, commit, ending, PANEL, run, show, UsersBrowser } from "./support/popup.ts";
import { describeRun, results, scratch, surefoot } from "./support/program.ts";
import { type Site, serveSite } from "./support/site.ts";
import { until } from "./support/until.ts";

const PASSWORD = "correct-horse-9";

const PAGES = {
  "": `<h1>Notes</h1>
    <label>Name <input onchange="log('name ' + value)"></label>
    <button onclick="did('save')">Save</button>
    <button onclick="did('pay')">Pay now</button>
    <button onclick="event.isTrusted && did('trusted')">Picky</button>
    <label>Photo <input type="file" onchange="did('upload ' + files[0].name)"></label>`,
  private: `<body style="background: red"><h1>Private diary</h1><button onclick="did('private')">Save</button>`,
  login: `<h1>Sign in</h1><p>Some words to idle on.</p>
    <form onsubmit="event.preventDefault(); log('in ' + user.value + ' ' + word.value); location = '/home'">
      <label>User <input id="user"></label> <label>Password <input id="word" type="password"></label>
      <button>Enter</button>
    </form>
    <button id="ghost">Ghost</button>
    <script>user.onfocus = () => ["pointerdown", "pointerup", "click", "input"].forEach((name) =>
      ghost.dispatchEvent(new PointerEvent(name, { bubbles: true })))</script>`,
  home: `<h1>Your people</h1>
    <table>${["Ann", "Bob"].map((who) => `<tr><td>${who}<td><button onclick="did('edit ${who}')">Edit</button>`).join("")}</table>
    <label><input type="checkbox" onchange="log('news ' + checked)"> Send me news</label>
    <label>Size <select onchange="log('size ' + value)"><option>Small<option>Large</select></label>
    <button onclick="confirm('Sure?') && did('reset')">Start over</button>
    <table role="grid"><tr><th>Plan<th>Seats<tr><td>Basic<td>5<tr><td>Team<td>25</table>
    <p onclick="log('picked')">Three seats left</p>
    <iframe src="$OTHER/framed" title="Framed"></iframe>`,
  framed: `<button onclick="did('framed')">Subscribe</button>`,
};

/** A reply that the model holds back until the test lets it go. */
function held(reply: Reply) {
  let release = (): void => {};
  let onRequest = (_request: ModelRequest): void => {};
  const heard = new Promise<ModelRequest>((resolve) => (onRequest = resolve));
  const released = new Promise<Reply>((resolve) => (release = () => resolve(reply)));
  const give = (request: ModelRequest) => {
    onRequest(request);
    return released;
  };
  return { give, heard, release };
}

describe("the popup in Chromium", () => {
  let site: Site;
  let model: ModelServer;
  let user: UsersBrowser;
  let page: Page;
  let popup: Page;

  /** What the page has seen since the last call. */
  const events = () => site.events.splice(0);
  const script = (...replies: Reply[]) => model.replies.splice(0, Infinity, ...replies);

  async function afresh(path = ""): Promise<void> {
    await user.closePopup(popup);
    await page.bringToFront();
    await page.goto(`${site.url}/${path}`);
    popup = await user.popup();
    events();
  }

  async function download(name: string): Promise<string> {
    const [file] = await Promise.all([popup.waitForEvent("download"), button(popup, name).click()]);
    return readFileSync(await file.path(), "utf8");
  }

  before(async () => {
    [site, model, user] = await Promise.all([serveSite(PAGES), serveModel(), UsersBrowser.launch()]);
    page = await user.visit(site.url);
    popup = await user.popup();
  });

  after(async () => {
    site?.close();
    model?.close();
    await user?.close();
  });

  test("first use explains itself, and plain steps run by keyboard with no model", async () => {
    assert.match(await popup.getByRole("main").innerText(), /Without a key.*Screenshots .* go to the provider/s);
    await audit(popup, "welcome");
    await button(popup, "Start without one").press("Enter");
    await until(() => popup.evaluate(() => document.activeElement?.localName === "textarea"));
    await audit(popup, "empty");
    await show(popup, "Settings");
    await commit(popup, "Seconds for a step", "60");
    await show(popup, "Run");
    await popup.getByLabel("Objective or steps").focus();
    await popup.keyboard.insertText('click "Save"\nexpect text "Did save"');
    await popup.keyboard.press("Control+Enter");
    assert.match(await ending(popup), /click "Save".*pass:\s+text "Did save"/s);
    assert.deepEqual(events(), ["save"]);
  });

  test("the connection test finds a bad key and a good one, and the key never comes back", async () => {
    await chooseModel(popup, model.endpoint);
    for (const [key, tone] of [
      ["wrong", "bad"],
      [KEY, "good"],
    ] as const) {
      await commit(popup, "API key", key);
      await button(popup, "Test connection").click();
      await popup.locator(`[role=status] .said.${tone}`).waitFor();
    }
    assert.ok(model.heard[0]?.image);
    await audit(popup, "settings");
    const sent = await popup.evaluate(() => {
      const port = chrome.runtime.connect({ name: "panel" });
      const updates: unknown[] = [];
      port.postMessage({ kind: "look", tab: null });
      return new Promise<string>((resolve) =>
        port.onMessage.addListener(
          (update) => updates.push(update) && update.kind === "shell" && resolve(JSON.stringify(updates)),
        ),
      );
    });
    assert.ok(sent.includes('"hasKey":true') && !sent.includes(KEY));
  });

  test("an objective's steps appear verified, a payment waits for approval, and a follow-up continues", async () => {
    await afresh();
    const last = held({ done: "Paid for <b>Ada</b>." });
    script({ click: "@Name", type: "Ada", reason: "The name comes first." }, { click: "@Pay now" }, last.give, {});
    await run(popup, "Pay for Ada");
    await button(popup, "Always on this site").waitFor();
    assert.ok(!site.events.includes("pay"));
    await until(async () => (await user.badge()) === "?");
    await audit(popup, "approval");
    await button(popup, "Always on this site").click();
    await last.heard;
    await until(async () => (await popup.locator(".step.passed").count()) === 2);
    last.release();
    assert.match(await ending(popup), /type "Ada" into .*The name comes first.*Pay now.*Paid for <b>Ada<\/b>/s);
    assert.deepEqual(events(), ["name Ada", "pay"]);
    await popup.locator("summary").first().click();
    await audit(popup, "done");

    await button(popup, "Enlarge the screenshot of step 1").click();
    await popup.waitForFunction(() => document.querySelector<HTMLImageElement>("dialog img")?.naturalWidth === 1080);
    await audit(popup, "enlarged");
    await button(popup, "Close").click();
    assert.match(await download("Download the report"), /Pay for Ada.*data:image\/jpeg/s);

    script({ done: "Once." }, {});
    const asked = model.heard.length;
    await popup.getByLabel("Objective or steps").fill("How often did you pay?");
    await popup.keyboard.press("Control+Enter");
    await popup.getByText("Once.", { exact: true }).first().waitFor();
    await ending(popup);
    assert.match(model.heard[asked]?.text ?? "", /Pay for Ada/);

    await show(popup, "Settings");
    await popup.getByLabel("Name", { exact: true }).fill("PIN");
    await popup.getByLabel("Site", { exact: true }).fill("https://shop.test/login");
    await popup.getByLabel("Value", { exact: true }).fill("not-a-pin");
    await popup.keyboard.press("Enter");
    await button(popup, "Remove PIN").waitFor();
    await button(popup, /^Forget/).scrollIntoViewIfNeeded();
    await audit(popup, "secrets");
    await button(popup, "Remove PIN").click();
    await button(popup, "Remove PIN").waitFor({ state: "detached" });
    await button(popup, /^Forget 127\.0\.0\.1/).click();
    await popup.getByText("None yet.").waitFor();
  });

  test("Ask and Check change nothing on the page", async () => {
    script({ answer: "It is about notes." });
    await run(popup, "What is this about?", "Ask about this page");
    assert.match(await ending(popup), /It is about notes/);
    await run(popup, 'title contains "Start"', "Check this page");
    await ending(popup);
    assert.deepEqual(events(), []);
  });

  test("Stop aborts the request", async () => {
    const never = held({ click: "@Save" });
    script(never.give);
    await run(popup, "Save it");
    const request = await never.heard;
    await audit(popup, "running");
    await button(popup, "Stop").click();
    await request.closed;
    await ending(popup, "Stopped");
    assert.deepEqual(events(), []);
  });

  test("a run outlasts the popup, and never sees or touches another tab in front", async () => {
    await afresh();
    const first = held({ click: "@Save" });
    script(first.give, { done: true }, {});
    const asked = model.heard.length;
    await run(popup, "Save it");
    await first.heard;
    await user.closePopup(popup);
    const other = await user.visit(`${site.url}/private`);
    first.release();
    popup = await user.popup();
    await popup.locator(".waiting", { hasText: "background" }).waitFor();
    assert.equal(model.heard.length, asked + 1, "a picture was sent while the other tab was in front");
    await user.closePopup(popup);
    await page.bringToFront();
    await until(async () => (await user.badge()) === "✓");
    popup = await user.popup();
    await ending(popup);
    assert.deepEqual(events(), ["save"]);
    assert.ok(model.heard.every(({ text }) => !text.includes("Private diary")));
    await other.close();
  });

  test("a run whose tab is hidden says so, goes on behind with one click, and shows its plan and rows", async () => {
    await afresh("home");
    const first = held({ steps: ["collect table"], plan: ["done: Find the people", "Collect them", "Edit Bob"] });
    script(first.give, { steps: ['click "Edit" near "Bob"'] }, { done: "Two people." }, {});
    await run(popup, "List the people, and edit Bob");
    await first.heard;
    await user.closePopup(popup);
    const other = await user.visit(`${site.url}/private`);
    first.release();
    await until(async () => (await user.badge()) === "TAB");
    popup = await user.popup();
    await popup.getByText("Plan, 1 of 3 done").click();
    await audit(popup, "hidden-tab");
    await button(popup, "Go on in the background").click();
    await popup.getByText("2 rows collected").waitFor();
    await audit(popup, "collected");
    assert.deepEqual(events(), ["edit Bob"]);
    assert.ok(model.heard.every(({ text }) => !text.includes("Private diary")));
    const [file] = await Promise.all([
      popup.waitForEvent("download"),
      button(popup, "Download the rows as CSV").click(),
    ]);
    assert.equal(readFileSync(await file.path(), "utf8"), "Ann,Edit\nBob,Edit\n");
    await other.close();
  });

  test("step by step holds each action, and an attached file is uploaded", async () => {
    await afresh();
    await popup.getByLabel("Step by step").click();
    await popup
      .locator("input[type=file]")
      .setInputFiles({ name: "me.png", mimeType: "image/png", buffer: Buffer.from("me") });
    await button(popup, "Remove me.png").waitFor();
    await run(popup, 'upload "me.png" to "Photo"');
    await button(popup, "Do it").waitFor();
    assert.deepEqual(events(), []);
    await button(popup, "Do it").press("Enter");
    await ending(popup);
    assert.deepEqual(events(), ["upload me.png"]);
    await popup.getByLabel("Step by step").click();
  });

  test("a flow is edited, shown on the page, run in part, and gets trusted input after a dead click", async () => {
    await afresh();
    await show(popup, "Flows");
    await audit(popup, "no-flows");
    await button(popup, "New flow").click();
    const source = popup.getByRole("textbox", { name: "Flow", exact: true });
    await source.fill('name: Picky\nsteps:\n  - click "Save"\n  - clik "Picky"');
    await button(popup, /^Line 4/).waitFor();
    await audit(popup, "editor-problem");
    const flow = (timeout: number) =>
      `name: Picky\nsteps:\n  - click "Save"\n  - do: click "Picky"\n    retries: 0\n    timeout: ${timeout}`;
    await source.fill(flow(5));
    await button(popup, "Show the target on the page").click();
    await popup.getByText('Found button "Picky"').waitFor();
    await page.locator("surefoot-outline").waitFor({ state: "attached" });
    const [box, picky] = await page.evaluate(() =>
      [document.querySelector("surefoot-outline"), document.querySelectorAll("button")[2]].map((at) =>
        at?.getBoundingClientRect().toJSON(),
      ),
    );
    assert.ok(box.left < picky.left && box.right > picky.right && box.width < picky.width + 20);
    await audit(popup, "editor");
    await button(popup, "This step").click();
    await ending(popup, "Failed");
    await audit(popup, "failed");
    await button(popup, "Use trusted input").click();
    await show(popup, "Flows");
    await source.fill(flow(60));
    // The browser's own click takes the focus to the page, which closes the popup at a moment of its choosing.
    await button(popup, "Run all").evaluate((run: HTMLElement) => void setTimeout(() => run.click()));
    await until(() => site.events.includes("trusted"));
    await until(async () => !/\d/.test(await user.badge()));
    await user.closePopup(popup);
    popup = await user.popup();
    await ending(popup);
    assert.deepEqual(events(), ["save", "trusted"]);
    await show(popup, "Settings");
    await popup.getByLabel("Trusted input").click();
    await show(popup, "Flows");
    await button(popup, "All flows").click();
    await button(popup, "Run Picky").waitFor();
    await audit(popup, "flows");
  });

  test("a double-click deletes no flow, and a deleted one comes back", async () => {
    await button(popup, /^Picky/).click();
    await button(popup, "Delete").dblclick();
    await audit(popup, "delete");
    await button(popup, "Delete it").dblclick();
    await popup.getByText("No flows yet").waitFor();
    await button(popup, "Undo").click();
    await button(popup, "All flows").click();
    await button(popup, "Run Picky").waitFor();
  });

  test("a flow runs for each row of a file, and is proved", async (t) => {
    const list = await serveList();
    t.after(list.close);
    await afresh();
    await show(popup, "Flows");
    await button(popup, "New flow").click();
    const source = popup.getByRole("textbox", { name: "Flow", exact: true });
    await source.fill(
      `name: Add\nurl: ${list.url}/fetch\ntimeout: 12\nsteps:\n  - type "{{item}} {{unique}}" into "Item"\n  - click "Add"`,
    );
    const file = { name: "items.csv", mimeType: "text/csv", buffer: Buffer.from("Item\nTea\nRice\nSalt\n") };
    await popup.locator("input[type=file]").setInputFiles(file);
    await popup.getByText("3 rows", { exact: true }).waitFor();
    const release = list.holdAnswers();
    await button(popup, "Run all").dblclick();
    await popup.getByRole("progressbar").waitFor();
    await keepPictures(popup, "rows-running");
    release();
    await popup.getByText("3 rows, 3 passed.").waitFor();
    assert.deepEqual(
      list.items.map((item) => item.split(" ")[0]),
      ["Tea", "Rice", "Salt"],
    );
    await show(popup, "Flows");
    await audit(popup, "rows");
    assert.match(await download("Download the results"), /4,Salt,passed/);

    await button(popup, /^Prove/).click();
    await until(() => list.items.length === 6);
    await user.closePopup(popup);
    await until(async () => (await user.badge()) === "!");
    popup = await user.popup();
    await popup.getByText("Lost write: missed").waitFor();
    await audit(popup, "proved");
    await button(popup, "Apply to the flow").click();
    assert.match(
      await popup.getByRole("textbox", { name: "Flow", exact: true }).inputValue(),
      /expect: text "{{item}} {{unique}}" after reload/,
    );
    await button(popup, "Delete").click();
    await button(popup, "Delete it").click();
    await button(popup, "Dismiss the undo").click();
  });

  test("what is half entered outlasts the popup, and read-only shows on every screen", async () => {
    const field = (label: string) => popup.getByLabel(label, { exact: true });
    const typeAndReopen = async (label: string, text: string) => {
      await field(label).fill(text);
      await user.closePopup(popup);
      popup = await user.popup();
    };
    await show(popup, "Settings");
    await button(popup, "Remove the key").click();
    await button(popup, "Remove the key").waitFor({ state: "detached" });
    await typeAndReopen("API key", KEY);
    await button(popup, "Remove the key").waitFor();
    await button(popup, "Dismiss the undo").click();
    await field("Name").fill("PIN");
    await field("Value").fill("not-a-pin");
    await typeAndReopen("Allowed sites, one a line", "127.0.0.1 a;b");
    await popup.getByText("Not in force").scrollIntoViewIfNeeded();
    await audit(popup, "half-entered");
    await commit(popup, "Allowed sites, one a line", "");
    await field("Site").fill("shop.test");
    await popup.keyboard.press("Enter");
    await button(popup, "Remove PIN").waitFor();
    await until(async () => (await field("Name").inputValue()) === "");
    await field("Read-only").click();
    await commit(popup, "Except to addresses that contain, one a line", "/log");
    await audit(popup, "read-only-settings");

    script({ ask: "Which note?" }, { done: true }, {});
    await run(popup, "Read a note");
    await typeAndReopen("Your answer", "The sec");
    assert.equal(await field("Your answer").inputValue(), "The sec");
    await button(popup, "Answer").click();
    await ending(popup);
    await popup.getByText("writes are refused, except to /log.").waitFor();
    await field("Objective or steps").fill("Read another");
    await audit(popup, "read-only");
    await field("Read-only").click();
    await popup.getByText("writes are refused").waitFor({ state: "detached" });
  });

  test("a recording across pages and frames replays from the command line", async () => {
    await afresh("login");
    await show(popup, "Flows");
    await button(popup, "Record").click();
    await button(popup, "Finish").waitFor();
    await user.closePopup(popup);
    page.once("dialog", (dialog) => dialog.accept());
    await page.getByText("Some words").click();
    await page.getByLabel("User").click();
    await page.keyboard.type("ada");
    await page.keyboard.press("Tab");
    await page.keyboard.type(PASSWORD);
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Edit" }).nth(1).click();
    await page.getByText("Send me news").click();
    await page.getByLabel("Size").press("L");
    await page.frameLocator("iframe").getByRole("button").click();
    await page.waitForFunction(() => Symbol.for("surefoot.record") in window);
    await page.getByRole("button", { name: "Start over" }).click();
    await page.getByText("Did reset").waitFor();
    popup = await user.popup();
    await button(popup, "Pick something to expect").click();
    await popup.getByText("Click what should be there").waitFor();
    await audit(popup, "recording");
    await user.closePopup(popup);
    await page.getByText("Three seats left").click();
    popup = await user.popup();
    await popup.getByText('expect text "Three seats left"').waitFor();
    await button(popup, "Pick something to expect").click();
    await popup.getByText("Click what should be there").waitFor();
    await user.closePopup(popup);
    await page.getByRole("gridcell", { name: "25" }).click();
    popup = await user.popup();
    await popup.getByText('expect cell "Seats" of row "Team" has exact text "25"').waitFor();
    await button(popup, "Finish").click();
    await popup.getByLabel("PASSWORD", { exact: true }).waitFor();
    await audit(popup, "recorded");
    const flow = await download("Export");
    const recorded = events();
    assert.deepEqual(recorded, [`in ada ${PASSWORD}`, "edit Bob", "news true", "size Large", "framed", "reset"]);
    assert.doesNotMatch(flow, new RegExp(`${PASSWORD}|Ghost|Some words`));
    assert.match(flow, /url contains "\/home".*"Edit" near "Bob".*text "Did edit Bob"/s);

    const cwd = scratch();
    writeFileSync(join(cwd, "recorded.yaml"), `timeout: 60\n${flow}`);
    const replay = await surefoot(["run", "recorded.yaml", "--secret", "PASSWORD", "--json"], {
      cwd,
      env: { PASSWORD },
    });
    assert.equal(replay.status, 0, flow + results(replay).runs.map(describeRun));
    assert.deepEqual(events(), recorded);
  });

  test("a recording reads back what it stored, without storing it again", async (t) => {
    const list = await serveList();
    t.after(list.close);
    await user.closePopup(popup);
    await page.bringToFront();
    await page.goto(`${list.url}/form`);
    popup = await user.popup();
    await show(popup, "Flows");
    await button(popup, "All flows").click();
    await button(popup, "Record").click();
    await button(popup, "Finish").waitFor();
    await user.closePopup(popup);
    await page.getByLabel("Item").pressSequentially("Rope");
    await page.getByRole("button", { name: "Add" }).click();
    await page.getByText("1 items").waitFor();
    await page.waitForFunction(() => Symbol.for("surefoot.record") in window);
    popup = await user.popup();
    await button(popup, "Finish").click();
    assert.match(await download("Export"), /text "Rope" after reload/);
    assert.deepEqual(list.items, ["Rope"]);
  });

  test("the side panel tells truly of a run that dies with the worker, and clears the history", async () => {
    await afresh();
    const never = held({});
    script({ click: "@Save" }, never.give);
    await run(popup, "Save and think");
    await never.heard;
    await user.closePopup(popup);
    const side = await user.visit(`${PANEL}?side`);
    await side.setViewportSize({ width: 320, height: 580 });
    await button(side, "Stop").waitFor();
    const session = await user.context.newCDPSession(page);
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    await side.locator(".outcome:not(.good)").waitFor();
    assert.match(await side.locator(".step.passed").innerText(), /Save/);
    assert.deepEqual(events(), ["save"]);
    await side.getByText("keeps extensions out of this page").waitFor();
    await audit(side, "side");
    assert.ok(await side.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await show(side, "History");
    await button(side, /Save and think/).waitFor();
    await audit(side, "history");
    await button(side, "Clear history").dblclick();
    await audit(side, "confirm");
    await button(side, "Keep").click();
    await button(side, "Clear history").click();
    await button(side, "Delete every run").click();
    await side.getByText("No runs yet").waitFor();
    await audit(side, "cleared");
    await button(side, "Undo").click();
    await button(side, /Save and think/).click();
    await side.locator(".step.passed").waitFor();
  });
});

test("the popup in Firefox runs plain steps, and its recorder hears a person", async () => {
  const site = await serveSite(PAGES);
  try {
    const { timeline, flow } = await inFirefox(site, 'click "Save"\nexpect text "Did save"', "Pay now");
    assert.match(timeline, /text "Did save".*Done/s);
    assert.match(flow, /click "Pay now".*text "Did pay"/s);
    assert.deepEqual(site.events, ["save", "pay"]);
  } finally {
    site.close();
  }
});
