// Replays each file in pages/ with the real extension, and judges it by what the page saw.

import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { judge, type Played, play, readCases, runsIn } from "./support/cases.ts";
import { MODES, type Mode } from "./support/program.ts";

const cases = readCases(join(import.meta.dirname, "pages"), process.env.SUREFOOT_CASES);
assert.ok(cases.length > 0, "no case matches SUREFOOT_CASES");

for (const mode of (process.env.SUREFOOT_MODES?.split(",") ?? Object.keys(MODES)) as Mode[]) {
  const chosen = cases.filter((each) => runsIn(mode, each));
  if (chosen.length === 0) continue;
  describe(`pages, ${mode}`, () => {
    let played: Map<string, Played>;
    before(async () => {
      played = await play(chosen, mode);
    });
    for (const each of chosen) {
      it(each.name, (test) => {
        const result = played.get(each.name) as Played;
        test.diagnostic(`${result.run?.took} ms`);
        judge(each, result);
      });
    }
  });
}
