// An agent's run, saved: it replays with no model, fails where the shop is broken, and heals.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import type { Fault } from "../../www/serve.ts";
import { example } from "./support/manual.ts";
import { serveModel } from "./support/model.ts";
import { describeRun, ROOT, results, scratch, surefoot } from "./support/program.ts";
import { modelFlags, PASSWORD, replay, savePurchase } from "./support/purchase.ts";
import { serveSite } from "./support/site.ts";

const folder = scratch();
const read = (file: string) => readFileSync(join(folder, file), "utf8");

/** A copy of the saved flow in which only this step, which is meant to run into its timeout, has a short one. */
function withTimeout(file: string, step: string, seconds: number): string {
  const lines = read("buy.yaml").split("\n");
  const at = lines.findIndex((line) => line.endsWith(step));
  assert.ok(at >= 0, `${step} is not in\n${lines.join("\n")}`);
  lines[at] = `  - do: ${step}  # own timeout\n    timeout: ${seconds}`;
  writeFileSync(join(folder, file), lines.join("\n"));
  return file;
}

const BREAKS: [Fault, step: string, seconds: number, orders: number][] = [
  ["endless-spinner", 'click "Search"', 2, 0],
  ["dead-button", 'click "Add to cart"', 1, 0],
  ["overlay", 'type "Test Customer" into "Full name"', 2, 0],
  ["wrong-total", 'click "Continue to review"', 2, 0],
  ["silent-500", 'click "Place order"', 60, 1],
];

describe("a saved purchase", () => {
  before(() => savePurchase(folder));

  test("heals a renamed button, with a diff that applies", async (t) => {
    const model = await serveModel([{ hint: "@Go to checkout" }], { open: true });
    t.after(() => model.close());
    // The healed click has this long too, so it cannot be short.
    const file = withTimeout("heal.yaml", 'click "Checkout"', 15);
    const unhealed = read(file);
    const flags = ["--heal", ...modelFlags(model.endpoint)];
    const { status, stderr, run, orders } = await replay(folder, file, "renamed-button", flags);
    assert.deepEqual([status, orders, model.heard.length, read(file)], [0, 1, 1, unhealed], describeRun(run));
    execFileSync("git", ["apply"], { cwd: folder, input: stderr });
    assert.equal(
      read(file),
      unhealed.replace('click "Checkout"  # own timeout', 'click "Go to checkout"  # own timeout'),
    );
  });

  test("replays with no model, and holds no password, hint, time or order number", async () => {
    const flow = read("buy.yaml").replace(/^url: .*/m, "");
    assert.match(flow, /^name: Log in as admin with \{\{PASSWORD\}\} and buy a lantern$/m);
    assert.doesNotMatch(flow, new RegExp(`${PASSWORD}|4242|12/34|"987"|\\[[A-Z]+\\]|\\d:\\d|RL-|\\$0\\.00`));
    const { status, run, orders } = await replay(folder, "buy.yaml");
    assert.deepEqual([status, orders, run.modelCalls, run.steps.length], [0, 1, 0, 19], describeRun(run));
  });

  for (const [fault, step, seconds, wantedOrders] of BREAKS) {
    test(`fails at ${step} in the shop with the fault ${fault}`, async () => {
      const { status, run, orders } = await replay(folder, withTimeout(`${fault}.yaml`, step, seconds), fault);
      const last = run.steps.at(-1);
      assert.deepEqual(
        [status, last?.status, last?.sentence, orders],
        [1, "failed", step, wantedOrders],
        describeRun(run),
      );
    });
  }
});

/** A tracker with counts in its tabs, and rows that are clicked as a whole. */
function tracker(count: number, titles: string[], created = "Issue created"): Record<string, string> {
  const row = (title: string, at: number) =>
    `<tr onclick="log('${title}'); show('Steps to repeat')" style="cursor: pointer">
      <td>#${count - at}</td><td>${title}</td><td>${count + at} days ago</td></tr>`;
  return {
    "": `<nav><a href="/help">Issues</a></nav>
      <div><a href="/issues">Issues <span>${count}</span></a> <a href="/pulls">Pulls <span>${count + 1}</span></a></div>`,
    issues: `<h1>All issues</h1>
      <button onclick="log('open'); show('Only open ones')">Open <span>${count}</span></button>
      <table>${titles.map(row).join("")}</table>
      <button onclick="post('create').then(() => { show('No description provided'); show('${created}') })">Create issue</button>`,
  };
}

test("a saved flow replays with other counts and rows, and fails without its confirmation", async (t) => {
  const [first, changed, broken] = await Promise.all([
    serveSite(tracker(57, ["Login is very slow", "Typo in the footer"])),
    serveSite(tracker(212, ["Crash on first start", "Typo in the footer", "Login is very slow"])),
    serveSite(tracker(57, ["Login is very slow"], "Draft")),
  ]);
  const clicks = ["@Issues 57", "@Open 57", "@#57 Login is very slow 57 days ago", "@Create issue"];
  const model = await serveModel([...clicks.map((click) => ({ click })), { done: "Created." }], { open: true });
  t.after(() => {
    for (const server of [first, changed, broken, model]) server.close();
  });
  const flags = ["--url", first.url, "--save", "issue.yaml", "--yes", "--json", "--timeout", "60"];
  const saved = await surefoot(["do", "Create an issue", ...flags, ...modelFlags(model.endpoint)], { cwd: folder });
  assert.equal(saved.status, 0, results(saved).runs.map(describeRun).join("\n"));
  const flow = read("issue.yaml");
  assert.doesNotMatch(flow.replace(/^url: .*/m, ""), /57|No description/);

  const again = await surefoot(["run", "issue.yaml", "--base-url", changed.url, "--timeout", "60"], { cwd: folder });
  assert.deepEqual([again.status, changed.events], [0, ["open", "Login is very slow", "create"]], flow + again.stdout);

  writeFileSync(join(folder, "broken.yaml"), flow.replace('click "Create issue"\n', "$&    timeout: 2\n"));
  const failed = await surefoot(["run", "broken.yaml", "--base-url", broken.url, "--json", "--timeout", "60"], {
    cwd: folder,
  });
  const last = results(failed).runs[0]?.steps.at(-1);
  assert.deepEqual([failed.status, last?.status, last?.sentence], [1, "failed", 'click "Create issue"'], flow);
});

test("imported recordings and the README's flow run on the shop", async () => {
  for (const sample of ["recorder.json", "selenium.side"]) {
    const outcome = await surefoot(["import", join(ROOT, "tests/samples", sample), "--out", join(folder, "imported")]);
    assert.equal(outcome.status, 0, outcome.stderr);
  }
  // Each has a script that a flow cannot run. A user would replace the step that stands for it.
  for (const name of ["search-the-shop", "see-the-sales"]) {
    const path = join(folder, `imported/${name}.yaml`);
    assert.match(readFileSync(path, "utf8"), /^ {2}- 'fail /m);
    writeFileSync(path, readFileSync(path, "utf8").replace(/^ {2}- 'fail .*\n/m, ""));
  }
  writeFileSync(join(folder, "imported/readme.yaml"), example("README.md", "A flow"));
  const { status, runs } = await replay(folder, "imported");
  assert.deepEqual([status, runs.length], [0, 4], runs.map(describeRun).join("\n\n"));
});

test("rows that the model collects go to a file, and the saved flow collects other rows with no model", async (t) => {
  const shop = (names: string[]) => ({
    "": `<div class="stock">${names.map((name) => `<p class="item"><a href="#${name}">${name}</a> <i>=${name.length}</i></p>`).join("")}</div>`,
  });
  const [first, changed] = await Promise.all([
    serveSite(shop(["Tent", "Rope"])),
    serveSite(shop(["Äxe", "Map", "Mug"])),
  ]);
  const model = await serveModel([{ steps: ['collect "Tent"'] }, { done: "Collected." }], { open: true });
  t.after(() => Promise.all([first, changed, model].map((server) => server.close())));
  const flags = ["--url", first.url, "--save", "stock.yaml", "--out", "stock.json", ...modelFlags(model.endpoint)];
  const saved = await surefoot(["do", "List the stock", ...flags], { cwd: folder });
  assert.deepEqual(
    JSON.parse(read("stock.json")),
    [
      ["Tent", "=4"],
      ["Rope", "=4"],
    ],
    saved.stdout,
  );

  const again = ["run", "stock.yaml", "--base-url", changed.url, "--out", "stock.csv"];
  assert.equal((await surefoot(again, { cwd: folder })).status, 0, read("stock.yaml"));
  assert.equal(read("stock.csv"), "\ufeffÄxe,'=3\nMap,'=3\nMug,'=3\n");
  assert.match((await surefoot(again, { cwd: folder })).stderr, /stock.csv is there already/);

  writeFileSync(join(folder, "stock.yaml"), `${read("stock.yaml")}  - do: click "Next"\n    timeout: 1\n`);
  assert.equal((await surefoot([...again.slice(0, -1), "all.csv"], { cwd: folder })).status, 1);
  assert.deepEqual([existsSync(join(folder, "all.csv")), read("all.partial.csv")], [false, read("stock.csv")]);
});
