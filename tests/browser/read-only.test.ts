// Writes that the extension holds back, in a read-only run or a model's run. The tests check what reached the server.

import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { assertCase, type CaseResult, readCases, runCases } from "./support/cases.ts";
import { serveModel } from "./support/model.ts";
import { describeRun, MODES, type Mode, results, surefoot } from "./support/program.ts";
import { serveSite } from "./support/site.ts";

const cases = readCases(join(import.meta.dirname, "read-only"));
const PAGE = `
<button onclick="post('note', 0, 504)">Continue</button> <button onclick="show('Page ' + ++turned)">Turn</button>
<button onclick="post('note', 0, 504)">Try again</button>
<form method="post" action="/api?event=deleted"><input type="hidden" name="_method" value="delete"><button>More</button></form>
<script>let turned = 0;</script>`;

for (const mode of Object.keys(MODES) as Mode[]) {
  it(`a read-only run sends no write, ${mode}`, async (test) => {
    const byName = await runCases(cases, mode, ["--read-only", "--allow-write", "event=allowed"]);
    for (const each of cases) await test.test(each.name, () => assertCase(each, byName.get(each.name) as CaseResult));
  });

  it(`a model sends neither a doubtful write again nor a delete behind a harmless name, ${mode}`, async (test) => {
    const clicks = ["Continue", "Turn", "Try again", "Turn", "More"].map((name) => ({ click: `@${name}` }));
    const [site, model] = [
      await serveSite({ "": PAGE }),
      await serveModel([...clicks, { done: true }], { open: true }),
    ];
    test.after(() => [site, model].map((server) => server.close()));
    const provider = ["--provider", "openai", "--endpoint", model.endpoint, "--timeout", "60"];
    const [run] = results(
      await surefoot(["do", "Look around", "--url", site.url, "--json", ...provider, ...MODES[mode]]),
    ).runs;
    assert.ok(run);
    const outcomes = run.steps.flatMap(({ receipt }) => receipt?.outcome ?? []);
    assert.deepEqual(
      [site.events, outcomes],
      [["note"], ["unknown", "changed", "refused", "changed", "refused"]],
      describeRun(run),
    );
  });
}
