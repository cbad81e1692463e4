// A saved run replays every time, with no model, in both browsers. It takes several minutes.

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { scratch, story } from "../browser/support/program.ts";
import { replay, savePurchase } from "../browser/support/purchase.ts";

const TIMES = 20;
const folder = scratch();

before(() => savePurchase(folder));

for (const browser of ["chromium", "firefox"]) {
  test(`a saved purchase replays ${TIMES} times out of ${TIMES} in ${browser}`, async () => {
    const failures: string[] = [];
    for (let time = 0; time < TIMES; time++) {
      const { status, run, orders } = await replay(folder, "buy.yaml", undefined, ["--browser", browser]);
      if (status !== 0 || orders !== 1 || run.modelCalls !== 0) failures.push(`${orders} orders\n${story(run)}`);
    }
    assert.equal(failures.length, 0, failures.join("\n\n"));
  });
}
