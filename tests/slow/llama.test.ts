// One question to a real llama.cpp server. It checks the wire, not the judgement.
// docs/providers.md says how to start the server.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { describeRun, results, scratch, surefoot } from "../browser/support/program.ts";
import { serveSite } from "../browser/support/site.ts";

const endpoint = process.env.LLAMA_ENDPOINT;
const skip = !endpoint && "set LLAMA_ENDPOINT and LLAMA_API_KEY";
const provider = ["--provider", "llamacpp", "--endpoint", `${endpoint}`, "--json"];

test("llama.cpp takes a screenshot and a schema, and its verdict can be read", { skip }, async (t) => {
  const site = await serveSite({ "": `<body style="background:#d00"><h1>Red alert</h1>` });
  t.after(site.close);
  const flow = join(scratch(), "flow.yaml");
  writeFileSync(flow, `url: ${site.url}\ntimeout: 1\nsteps:\n  - expect: the page is red\n`);
  const [run] = results(
    await surefoot(["run", flow, ...provider], { env: { LLAMA_API_KEY: process.env.LLAMA_API_KEY ?? "" } }),
  ).runs;
  assert.ok(run);
  t.diagnostic(`${describeRun(run)} ${JSON.stringify(run.usage)}`);
  assert.ok(["pass", "fail"].includes(`${run.steps[0]?.verdicts[0]?.ruling}`), describeRun(run));
  assert.ok(run.usage.inputTokens > 0 && run.usage.outputTokens > 0);
});

test("its refusal of a wrong key comes with the remedy", { skip }, async (t) => {
  const site = await serveSite({ "": "<h1>Home</h1>" });
  t.after(site.close);
  const outcome = await surefoot(["do", "Look", "--url", site.url, ...provider], {
    env: { LLAMA_API_KEY: "wrong-key" },
  });
  assert.equal(outcome.status, 3);
  assert.match(outcome.stdout, /rejected the API key.*LLAMA_API_KEY/);
});
