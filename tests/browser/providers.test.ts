// The agent in a real browser, against local servers that are as strict as the providers' own.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { KEY, type ModelOptions, Rejected, type Reply, serveModel } from "./support/model.ts";
import { describeRun, MODES, results, surefoot } from "./support/program.ts";
import { serveSite } from "./support/site.ts";

const PAGE = `
<canvas width="200" height="100" style="position:fixed;left:900px;top:500px;background:#ccc"></canvas>
<label>Name <input oninput="this.value === 'Ada' && log('name')"></label>
<label>Size <select onchange="log('size ' + this.value)"><option>Small<option>Large</select></label>
<label><input type="checkbox" onchange="log('gift')"> Gift</label>
<button onclick="did('saved')">Save</button>
<script>document.querySelector("canvas").onclick = () => did("canvas");</script>`;

async function pursue(t: TestContext, args: string[], replies: Reply[], options: ModelOptions = {}, key = KEY) {
  const [site, model] = await Promise.all([serveSite({ "": PAGE }), serveModel(replies, options)]);
  t.after(() => [site, model].map((server) => server.close()));
  const env = { ANTHROPIC_API_KEY: key, OPENAI_API_KEY: key };
  const common = ["--url", site.url, "--endpoint", model.endpoint, "--timeout", "60", "--json"];
  const outcome = await surefoot(["do", "Fill in the form", ...common, ...args], { env });
  const [run] = results(outcome).runs;
  assert.ok(run);
  assert.ok(!`${outcome.stdout}${outcome.stderr}`.includes(key));
  return { status: outcome.status, run, model, events: site.events };
}

test("Anthropic: sentences and a point on a canvas, through a rate limit and an overload", async (t) => {
  const { status, run, model, events } = await pursue(
    t,
    ["--provider", "anthropic"],
    [
      new Rejected(429, "Slow down"),
      new Rejected(529, "Overloaded"),
      { step: 'type "Ada" into [@Name]' },
      { step: 'select "Large" in [@Size]' },
      { step: "check [@Gift]" },
      // In the page's own pixels this point lies beside the canvas.
      { step: "click at 844,464" },
      { done: "Filled in" },
    ],
  );
  assert.deepEqual(
    [status, events, model.rejected],
    [0, ["name", "size Large", "gift", "canvas"], []],
    describeRun(run),
  );
  assert.deepEqual([run.modelCalls, run.usage.inputTokens, run.ending?.summary], [6, 6000, "Filled in"]);
  assert.ok(model.heard.every(({ image, schema }) => image?.width === 1080 && schema));
});

for (const [name, mode] of [
  ["gpt-6.1-terra", "firefox"],
  ["gpt-4o", "page"],
] as const) {
  test(`OpenAI: ${name} is sent only what it takes (${mode})`, async (t) => {
    const args = ["--provider", "openai", "--model", name, ...MODES[mode]];
    const { status, run, model, events } = await pursue(t, args, [{ click: "@Save" }, { done: true }]);
    assert.deepEqual([status, events, model.rejected, run.modelCalls], [0, ["saved"], [], 3], describeRun(run));
  });
}

test("a server with no structured output is asked for it once", async (t) => {
  const replies = ['Sure:\n```json\n{"click": "@Save"}\n```', { done: true }];
  const args = ["--provider", "lmstudio", "--model", "local"];
  const { status, run, model, events } = await pursue(t, args, replies, { refuses: "schema", open: true });
  assert.deepEqual([status, events, model.rejected.length], [0, ["saved"], 1], describeRun(run));
});

for (const mode of ["trusted", "firefox"] as const) {
  test(`Ollama needs no setting, and extra headers are sent (${mode})`, async (t) => {
    const args = ["--provider", "ollama", "--provider-header", "X-Team: tents, ropes", ...MODES[mode]];
    const { status, run, model } = await pursue(t, args, [{ done: true }], { refuses: "extensions", open: true });
    assert.deepEqual([status, model.rejected], [0, []], describeRun(run));
    assert.equal(model.heard[0]?.headers["x-team"], "tents, ropes");
  });
}

test("a wrong key is tried once, and not shown though the server quotes it", async (t) => {
  const { status, run, model } = await pursue(t, ["--provider", "openai"], [], {}, "wrong-key-9000");
  assert.deepEqual([status, model.rejected.length], [3, 1]);
  assert.match(describeRun(run), /rejected the API key.*OPENAI_API_KEY/);
});
