// What the command line does without a browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, results, surefoot } from "./support/program.ts";
import { flow, folderOf } from "./support/suite.ts";

const URL = "http://shop.invalid/";
const SAMPLE = join(ROOT, "tests/samples/results-v1.json");
const cwd = folderOf({
  "plain.yaml": flow(URL, 'click "Go"'),
  "visual.yaml": flow(URL, { expect: "the chart shows a spike" }),
  "upload.yaml": flow(URL, 'upload "missing.txt" to "File"'),
  "bad/one.yaml": `url: ${URL}\nstepz: []\n`,
  "bad/two.yaml": flow(URL, 'type "{{who}}" into "Name"'),
  "empty/notes.txt": "",
  "site/index.html": "<h1>Mine</h1>",
});

const REFUSED: [string, number, RegExp][] = [
  ["run plain.yaml --no-such-flag", 2, /unexpected argument/],
  ["run nowhere.yaml", 2, /cannot read nowhere\.yaml/],
  ["run empty", 2, /no flow/],
  ["run plain.yaml bad", 2, /bad\/one\.yaml:2:1: [\s\S]*bad\/two\.yaml:4:/],
  ["run visual.yaml", 2, /visual\.yaml:4:.*model/],
  ["run upload.yaml", 2, /upload\.yaml:4:.*missing\.txt/],
  ["run plain.yaml --heal", 2, /--heal needs a model/],
  ["run plain.yaml --shard 3/2", 2, /I\/N/],
  ["run plain.yaml --timeout 0", 2, /seconds above 0/],
  ["run plain.yaml --secret UNSET_VARIABLE", 2, /UNSET_VARIABLE, which is not set/],
  ["run plain.yaml --provider gpt", 2, /no provider "gpt"/],
  ["run plain.yaml --junit empty", 2, /cannot write empty/],
  ["run plain.yaml --junit plain.yaml", 2, /plain\.yaml is there already.*--force/],
  ["run plain.yaml --report site", 2, /index\.html is there already.*--force/],
  [`do reload --url ${URL} --save plain.yaml`, 2, /plain\.yaml is there already.*--force/],
  ["save plain.yaml", 2, /plain\.yaml is there already.*--force/],
  ["observe --screenshot plain.yaml", 2, /not a screenshot of surefoot's/],
  ["run plain.yaml --allow-write /login", 2, /Add --read-only/],
  ["run plain.yaml --profile kept --jobs 2", 2, /--jobs 1/],
  ["run plain.yaml --remote grid:4444", 2, /address of a WebDriver server/],
  [`do Shop --url ${URL}`, 2, /needs a model/],
  [`do Shop --url ${URL} --provider anthropic`, 3, /key/],
  ["run plain.yaml --browser-path ./nothing", 3, /no program at \.\/nothing/],
  ["run plain.yaml --browser-path false", 3, /false did not start/],
  ["run plain.yaml --browser-path false --browser firefox", 3, /false did not start/],
  ["extension bad", 2, /holds other files/],
  ["merge plain.yaml", 2, /not what `surefoot run --json` prints/],
];

for (const [line, status, message] of REFUSED) {
  test(`surefoot ${line} exits with ${status}`, async () => {
    const outcome = await surefoot(line.split(" "), { cwd });
    assert.match(outcome.stderr, message);
    assert.equal(outcome.status, status);
  });
}

test("settings come from the file, then the environment, then flags", async () => {
  const cwd = folderOf({ "surefoot.toml": 'browser-path = "from-file"', "a.yaml": flow(URL, "reload") });
  const env = { SUREFOOT_BROWSER_PATH: "from-environment" };
  assert.match((await surefoot(["run", "."], { cwd })).stderr, /from-file/);
  assert.match((await surefoot(["run", "."], { cwd, env })).stderr, /from-environment/);
  assert.match((await surefoot(["run", ".", "--browser-path", "from-flag"], { cwd, env })).stderr, /from-flag/);
});

test("check lists every problem, and wants neither a key nor a secret's value", async () => {
  assert.equal((await surefoot(["check", "visual.yaml", "bad/two.yaml", "--secret", "who"], { cwd })).status, 0);
  assert.equal((await surefoot(["check", "plain.yaml", "--secret", "SHOP_API_KEY"], { cwd })).status, 0);
  assert.equal((await surefoot(["check", "visual.yaml", "--provider", "none"], { cwd })).status, 2);
  const outcome = await surefoot(["check", "bad", "upload.yaml", "--json"], { cwd });
  const files = JSON.parse(outcome.stdout).problems.map((problem: { place: { file: string } }) => problem.place.file);
  assert.deepEqual([outcome.status, ...new Set(files)], [2, "bad/one.yaml", "bad/two.yaml", "upload.yaml"]);
});

test("a server that forbids the session gets the URL's password, and the message has the remedy instead", async (t) => {
  const heard: unknown[] = [];
  const server = createServer((request, response) => {
    heard.push(request.headers.authorization);
    request.resume().on("end", () => response.writeHead(403).end("Rejected"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const remote = `http://ada:plum7@127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { status, stdout, stderr } = await surefoot(["run", "plain.yaml", "--remote", remote], { cwd });
  assert.deepEqual([status, heard[0]], [3, `Basic ${btoa("ada:plum7")}`]);
  assert.match(stderr, /--allowed-ips/);
  assert.doesNotMatch(stdout + stderr, /plum7/);
});

test("a shard with no flows passes, and merge keeps the others' failures", async () => {
  const empty = await surefoot(["run", "plain.yaml", "--shard", "2/2", "--json"], { cwd });
  assert.deepEqual([empty.status, results(empty).runs], [0, []]);
  const shards = folderOf({ "empty.json": empty.stdout });
  const merged = await surefoot(["merge", "empty.json", SAMPLE, "--junit", "all.xml", "--json"], { cwd: shards });
  assert.deepEqual([merged.status, results(merged).runs.length], [1, 2]);
  assert.match(readFileSync(join(shards, "all.xml"), "utf8"), /tests="2" .*failures="1"/);
});

test("merge does not pass over a shard that never ran", async () => {
  const shards = folderOf({ "broken.json": (await surefoot(["run", "bad", "--json"], { cwd })).stdout });
  const merged = await surefoot(["merge", "broken.json"], { cwd: shards });
  assert.match(merged.stderr, /broken\.json did not run/);
  assert.equal(merged.status, 3);
});

test("import writes a flow that checks, lists what it left out, and writes over nothing unforced", async () => {
  const steps = [
    { type: "navigate", url: URL },
    { type: "click", selectors: [["aria/Go"]] },
    { type: "customStep", name: "dance", parameters: {} },
  ];
  const cwd = folderOf({ "recording.json": JSON.stringify({ title: "Go", steps }) });
  const printed = await surefoot(["import", "recording.json"], { cwd });
  assert.match(printed.stdout, /click "Go"/);
  assert.match(printed.stderr, /left out: .*customStep/);
  assert.equal((await surefoot(["import", "recording.json", "--out", "flows"], { cwd })).status, 0);
  assert.equal((await surefoot(["check", "flows"], { cwd })).status, 0);
  assert.equal((await surefoot(["import", "recording.json", "--out", "flows"], { cwd })).status, 2);
  assert.equal((await surefoot(["import", "recording.json", "--out", "flows", "--force"], { cwd })).status, 0);
  assert.equal(readdirSync(join(cwd, "flows")).length, 1);
});

test("a merge that fails withdraws the last results, but not a report that it reads", async () => {
  const cwd = folderOf({});
  await surefoot(["merge", SAMPLE, "--report", "all", "--junit", "all.xml"], { cwd });
  const read = (file: string) => readFileSync(join(cwd, file), "utf8");
  const before = read("all/results.json");
  assert.equal((await surefoot(["merge", "all", "lost", "--report", "all", "--junit", "all.xml"], { cwd })).status, 2);
  assert.match(read("all.xml"), /tests="1".*errors="1".*cannot read lost/s);
  assert.equal(read("all/results.json"), before);
});

test("extension writes out the copy that users install, and updates it", async () => {
  const cwd = folderOf({});
  for (const browser of ["chromium", "firefox"]) {
    const outcome = await surefoot(["extension", "mine", "--browser", browser], { cwd });
    assert.equal(outcome.status, 0, outcome.stderr);
    const [written, built] = [outcome.stdout.trim(), join(ROOT, "dist", browser)].map((folder) => [
      readdirSync(folder, { recursive: true }).toSorted(),
      readFileSync(join(folder, "manifest.json"), "utf8"),
    ]);
    assert.deepEqual(written, built);
  }
});

test("it tells its version, and completes its flags", async () => {
  assert.match((await surefoot(["--version"])).stdout, /^surefoot \d+\.\d+\.\d+\n$/);
  assert.match((await surefoot(["completions", "bash"])).stdout, /--base-url/);
});

test("the manual names every flag of run and do", async () => {
  const manual = readFileSync(join(ROOT, "docs/cli.md"), "utf8");
  const help = (await surefoot(["run", "--help"])).stdout + (await surefoot(["do", "--help"])).stdout;
  const flags = [...help.matchAll(/--[a-z-]+/g)].map(([flag]) => flag);
  assert.deepEqual(
    flags.filter((flag) => !manual.includes(flag)),
    [],
  );
  assert.ok(flags.includes("--shard"));
});
