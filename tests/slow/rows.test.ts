// No row is entered twice, and none is lost unnamed, however often the program is killed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { start } from "../browser/support/program.ts";
import { serveSite } from "../browser/support/site.ts";
import { folderOf } from "../browser/support/suite.ts";

const ITEMS = Array.from({ length: 200 }, (_, index) => `item-${index}`);
const PAGE = `<input aria-label="Item"><button onclick="post(document.querySelector('input').value, 100).then(() => show('Added'))">Add</button>`;

test("200 rows, killed at random moments", async (t) => {
  const site = await serveSite({ "": PAGE });
  t.after(site.close);
  const flow = `url: ${site.url}\ndata: rows.csv\nsteps:\n  - type "{{item}}" into "Item"\n  - click "Add"\n`;
  const cwd = folderOf({ "add.yaml": flow, "rows.csv": ["item", ...ITEMS].join("\n") });
  let kills = 0;
  for (let seed = 1; ; kills++) {
    seed = (seed * 48271) % 2147483647;
    const { child, ended } = start(["run", "add.yaml", "--resume", "--jobs", "2", "--out", "results.csv"], { cwd });
    if (await Promise.race([ended, setTimeout(1000 + (seed % 14_000), undefined, { ref: false })])) break;
    child.kill("SIGKILL");
    await ended;
  }
  const lines = readFileSync(join(cwd, "results.csv"), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const named = (result: string) => lines.filter((cells) => cells[2] === result).map((cells) => cells[1] as string);
  const [passed, unknown] = [named("passed"), named("check whether it was entered")];
  t.diagnostic(`${kills} kills, ${passed.length} passed, ${unknown.length} to check, ${site.events.length} entered`);
  assert.equal(new Set(site.events).size, site.events.length);
  assert.deepEqual(
    passed.filter((item) => !site.events.includes(item)),
    [],
  );
  assert.equal(passed.length + unknown.length, ITEMS.length);
  assert.ok(kills >= 3 && unknown.length <= 2 * kills);
});
