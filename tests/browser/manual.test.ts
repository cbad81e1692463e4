// The manual's walk-throughs do what they say, and its links lead somewhere.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chromium } from "playwright-core";
import { Reader, readPage } from "./support/manual.ts";
import { serveModel } from "./support/model.ts";
import { findChromium, ROOT } from "./support/program.ts";
import { PATIENCE, until } from "./support/until.ts";

test("a first objective is done, saved and replayed", async (t) => {
  const model = await serveModel(
    [
      { click: "@Accept cookies" },
      { click: "@Username", type: "admin" },
      { click: "@Password", type: "{{PASSWORD}}" },
      { click: "@Log in" },
      { step: 'click "Add to cart" near "Summit Tent"' },
      { done: "The Summit Tent is in the cart." },
    ],
    { open: true },
  );
  t.after(model.close);
  const reader = new Reader(t, "docs/first-objective.md", { SUREFOOT_ENDPOINT: model.endpoint });
  assert.deepEqual(await reader.follow(), [0, 0]);
  reader.finish();
  assert.deepEqual([model.heard.length, model.rejected], [7, []]);
  for (const { text } of model.heard) assert.doesNotMatch(text, /\b1234\b/);
});

test("a first suite passes, and catches the broken shop with one order sent", async (t) => {
  const reader = new Reader(t, "docs/first-suite.md");
  assert.deepEqual(await reader.follow(), [0, 0, 1]);
  reader.finish();
  const totals = [...reader.servers.values()].map(({ orders }) => orders.map((order) => order.totalCents));
  assert.deepEqual(totals, [[1900], [1900]]);
  assert.match(readFileSync(join(reader.folder, "junit.xml"), "utf8"), /<failure .*status 500/);
  assert.match(readFileSync(join(reader.folder, "report/index.html"), "utf8"), /write-unknown|status 500/);
});

test("a coding agent logs in, keeps the test, and finds the same over MCP", async (t) => {
  const reader = new Reader(t, "docs/coding-agent.md");
  t.after(() => reader.shell("surefoot close"));
  assert.deepEqual(await reader.follow(), [0, 0, 1, 0, 0, 0]);
  assert.doesNotMatch(readFileSync(join(reader.folder, "login.yaml"), "utf8"), /"1234"|Sign in/);

  const server = JSON.parse(reader.take("json")).mcpServers.surefoot;
  const client = new Client({ name: "manual", version: "1" });
  t.after(() => client.close());
  const env = { ...reader.env, PATH: `${join(reader.folder, "dist")}:${reader.env.PATH}` };
  await client.connect(new StdioClientTransport({ ...server, env, cwd: reader.folder }));
  const documented = [
    ...(readPage("docs/outside-agents.md")
      .split("| Tool |")[1]
      ?.matchAll(/^\| `(\w+)`/gm) ?? []),
  ];
  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    documented.map(([, name]) => name),
  );
  reader.finish();
});

test("a page of one's own is caught thanking for a rejected request, and takes the panel", async (t) => {
  const reader = new Reader(t, "docs/your-page.md");
  await reader.follow();
  const browser = await chromium.launch({ executablePath: findChromium(), timeout: 2 * PATIENCE });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  const logged: string[] = [];
  page.on("console", (message) => message.type() === "log" && logged.push(message.text()));
  await page.goto(reader.address(/Open <(.*?)>/.exec(readPage("docs/your-page.md"))?.[1] ?? ""));
  await until(() => logged.length === 3);
  reader.sees(logged.join("\n"));
  assert.equal(await page.getByRole("status").innerText(), "Thank you");

  const file = join(reader.folder, "site/index.html");
  writeFileSync(file, readFileSync(file, "utf8").replace(/.*check\.js.*\n/, reader.take("html")));
  await page.reload();
  const panel = page.getByLabel("Surefoot");
  await panel.getByRole("textbox").fill(reader.take("steps"));
  await panel.getByRole("button", { name: "Run" }).click();
  assert.match(await panel.getByRole("status").filter({ hasText: /./ }).innerText(), /^1 passed/);
  reader.finish();
});

const withoutCode = (page: string) => readPage(page).replace(/```.*?```/gs, "");

function relativeLinks(page: string): string[] {
  const links = withoutCode(page)
    .replace(/`[^`]*`/g, "")
    .matchAll(/\]\(([^)\s]+)\)/g);
  return [...links].map(([, link = ""]) => link).filter((link) => !/^[a-z]+:/.test(link));
}

/** As GitHub makes them from headings. */
function anchors(page: string): string[] {
  const headings = [...withoutCode(page).matchAll(/^#+ (.*)$/gm)].map(([, heading = ""]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
}

const PAGES = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test("every relative link and anchor resolves", () => {
  const broken = ["README.md", "CHANGELOG.md", "src/rules/lexicon/README.md", ...PAGES].flatMap((page) => {
    const isBroken = (link: string) => {
      const [path, anchor] = link.split("#");
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchors(target).includes(anchor));
    };
    return relativeLinks(page)
      .filter(isBroken)
      .map((link) => `${page}: ${link}`);
  });
  assert.deepEqual(broken, []);
});

test("the README leads to every page", () => {
  const linked = relativeLinks("README.md");
  assert.deepEqual(
    PAGES.filter((page) => !linked.includes(page)),
    [],
  );
});

test("the library's page links to no other, since npm ships it alone", () => {
  assert.deepEqual(
    relativeLinks("docs/library.md").filter((link) => !link.startsWith("#")),
    [],
  );
});
