// The page cases in fenced/ run with an allow-list. The other site's server must hear of none of them.

import { join } from "node:path";
import { it } from "node:test";
import { judge, type Played, play, readCases } from "./support/cases.ts";
import type { Mode } from "./support/program.ts";

const cases = readCases(join(import.meta.dirname, "fenced"));

for (const mode of ["trusted", "page", "firefox"] satisfies Mode[]) {
  it(`keeps to the allowed sites, ${mode}`, async (test) => {
    const played = await play(cases, mode, ["--allow", "127.0.0.1"]);
    for (const each of cases) await test.test(each.name, () => judge(each, played.get(each.name) as Played));
  });
}
