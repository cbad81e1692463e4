// A saved run replays every time, with no model, in both browsers. It takes several minutes.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { describeRun, scratch } from "../browser/support/program.ts";
import { replay, savePurchase } from "../browser/support/purchase.ts";

const TIMES = 20;
const folder = scratch();

before(async () => {
  await savePurchase(folder);
  for (let copy = 0; copy < TIMES; copy++) cpSync(join(folder, "buy.yaml"), join(folder, "copies", `${copy}.yaml`));
});

for (const browser of ["chromium", "firefox"]) {
  test(`a saved purchase replays ${TIMES} times out of ${TIMES} in ${browser}`, async () => {
    const { runs, orders } = await replay(folder, "copies", undefined, ["--browser", browser]);
    const failures = runs.filter((run) => run.ending?.status !== "passed" || run.modelCalls > 0);
    assert.deepEqual([runs.length, failures.length, orders], [TIMES, 0, TIMES], failures.map(describeRun).join("\n\n"));
  });
}
