// Runs each page case in pages/ with the real extension, and checks the run's result and the events that the page logged.

import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { assertCase, type CaseResult, readCases, runCases, runsIn } from "./support/cases.ts";
import { MODES, type Mode } from "./support/program.ts";

/** Starting a browser costs as much as several cases, so each browser gets at least this many. */
const CASES_PER_BROWSER = 8;

const cases = readCases(join(import.meta.dirname, "pages"), process.env.SUREFOOT_CASES);
const modes = (process.env.SUREFOOT_MODES?.split(",") ?? Object.keys(MODES)) as Mode[];
for (const mode of modes) assert.ok(mode in MODES, `SUREFOOT_MODES: there is no mode "${mode}"`);

// The modes run side by side, and share the cores out among them.
describe("pages", { concurrency: true }, () => {
  for (const mode of modes) {
    const chosen = cases.filter((each) => runsIn(mode, each));
    if (chosen.length === 0) continue;
    const browsers = Math.ceil(Math.min(availableParallelism() / modes.length, chosen.length / CASES_PER_BROWSER));
    describe(mode, () => {
      let byName: Map<string, CaseResult>;
      before(async () => {
        byName = await runCases(chosen, mode, ["--jobs", String(browsers)]);
      });
      for (const each of chosen) {
        it(each.name, (test) => {
          const result = byName.get(each.name) as CaseResult;
          test.diagnostic(`${result.run?.took} ms`);
          assertCase(each, result);
        });
      }
    });
  }
});
