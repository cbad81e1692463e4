// The page cases in allow-list/ run with an allow-list. No request may reach the other site.

import { join } from "node:path";
import { it } from "node:test";
import { assertCase, type CaseResult, readCases, runCases } from "./support/cases.ts";
import type { Mode } from "./support/program.ts";

const cases = readCases(join(import.meta.dirname, "allow-list"));

for (const mode of ["trusted", "page", "firefox"] satisfies Mode[]) {
  it(`keeps to the allowed sites, ${mode}`, async (test) => {
    const byName = await runCases(cases, mode, ["--allow", "127.0.0.1"]);
    for (const each of cases) await test.test(each.name, () => assertCase(each, byName.get(each.name) as CaseResult));
  });
}
