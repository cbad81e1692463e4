// `surefoot prove` on a server that really stores things, by fetch, XMLHttpRequest, a posted form and a socket.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { mcp } from "./support/callers.ts";
import { serveList } from "./support/list.ts";
import { MODES, results, surefoot } from "./support/program.ts";
import { folderOf } from "./support/suite.ts";
import { until } from "./support/until.ts";

const flow = (url: string) =>
  `url: ${url}\nsteps:\n  - type "Milk {{unique}}" into "Item"\n  - do: click "Add"  # why\n    expect: text "Saved"\n`;

for (const [page, mode] of [
  ["fetch", "trusted"],
  ["reload", "trusted"],
  ["xhr", "firefox"],
  ["form", "page"],
  ["socket", "page"],
  ["bytes", "trusted"],
] as const) {
  test(`a lost write is missed, and the check that is added catches it (${page}, ${mode})`, async (t) => {
    const list = await serveList();
    t.after(list.close);
    const cwd = folderOf({ "add.yaml": flow(`${list.url}/${page}`) });
    const outcome = await surefoot(
      ["prove", "add.yaml", "--apply", "--json", "--timeout", "12", "--report", "report", ...MODES[mode]],
      { cwd },
    );
    const fates = results(outcome).runs[0]?.proved?.flatMap((step) => step.faults.map(({ fate }) => fate));
    assert.deepEqual([outcome.status, fates], [1, ["caught", "caught", "missed"]], outcome.stderr);
    assert.match(outcome.stderr, /are from before the change/);
    assert.equal(
      readFileSync(join(cwd, "add.yaml"), "utf8"),
      `${flow(`${list.url}/${page}`)}  - expect: text "Milk {{unique}}" after reload\n`,
    );
    // Two clean runs, and one with the new check. No faulted write arrived.
    assert.equal(new Set(list.items).size, 3);
    assert.match(readFileSync(join(cwd, "report/index.html"), "utf8"), /Lost write.*Missed/s);
    assert.doesNotMatch(outcome.stdout, /s3ssion/);
  });
}

test("an outside agent can prove a flow only if the user has allowed it", async (t) => {
  const list = await serveList();
  const cwd = folderOf({ "look.yaml": `url: ${list.url}/fetch\nsteps:\n  - expect: text "0 items"\n` });
  const [careful, allowed] = [await mcp([], { cwd }), await mcp(["--yes"], { cwd })];
  t.after(() => Promise.all([careful.client.close(), allowed.client.close(), list.close()]));
  assert.match((await careful.call("prove", { path: "look.yaml" })).text, /must start the server with --yes/);
  const answer = await until(async () => {
    const { text } = await allowed.call("prove", { path: "look.yaml" });
    return !text.includes("is being proved") && text;
  });
  assert.match(String(answer), /No step writes to a server/);
});

test("a site that is not on this machine needs --yes", async () => {
  const outcome = await surefoot(["prove", "add.yaml"], {
    cwd: folderOf({ "add.yaml": flow("https://shop.invalid/") }),
  });
  assert.equal(outcome.status, 2);
  assert.match(outcome.stderr, /writes to https:\/\/shop.invalid\/ are real.*--yes/);
});

test("a saved flow reads back what it stored, without storing it again", async (t) => {
  const list = await serveList();
  t.after(list.close);
  const cwd = folderOf({});
  await surefoot(["do", 'type "Rope" into "Item"\nclick "Add"', "--url", `${list.url}/fetch`, "--save", "a.yaml"], {
    cwd,
  });
  assert.match(readFileSync(join(cwd, "a.yaml"), "utf8"), /text "Rope" after reload/);
  assert.deepEqual(list.items, ["Rope"]);
});
