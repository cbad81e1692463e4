// The command line with real browsers: suites, their results, and runs with a model.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { KEY, serveModel } from "./support/model.ts";
import { describeRun, environment, PROGRAM, results, scratch, surefoot } from "./support/program.ts";
import { type Site, serveSite } from "./support/site.ts";
import { AS_ROOT, flow, folderOf, startDriver, waitForOutput } from "./support/suite.ts";

const PAGES = {
  // The page logs the stored state that it finds, and then stores state for the next flow to find.
  dirty: `<button onclick="soil()">Soil</button> <a href="/download?name=bill.txt">Bill</a>
    <a href="/form" target="_blank">More</a> <script>
    async function soil() {
      const stored = document.cookie + localStorage.length + sessionStorage.length + (await indexedDB.databases()).length;
      document.cookie = localStorage.a = sessionStorage.a = "a=1";
      await new Promise((done) => (indexedDB.open("a").onsuccess = done));
      onbeforeunload = (event) => event.preventDefault();
      did([innerWidth + "x" + innerHeight, document.hasFocus(), stored].join(" "));
    }</script>`,
  form: `<input type="file" aria-label="File" onchange="files[0].text().then((text) => did(files[0].type + ' ' + text))">
    <button onclick="did('go')">Go</button> <button onclick="did('delete')">Delete account</button>`,
  hostile: `<button onclick="log('go'); Object.assign(show('Error: \\x1b[2J\\x9b<b>'), { role: 'alert' })">Go</button>`,
};

async function serve(t: TestContext): Promise<Site> {
  const site = await serveSite(PAGES);
  t.after(site.close);
  return site;
}

const PATIENT = ["--timeout", "60"];
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

for (const place of ["chromium", "firefox", "chromedriver"]) {
  test(`${place}: flows share a browser, start clean, upload, and are reported`, async (t) => {
    const site = await serve(t);
    const driver = place === "chromedriver" ? await startDriver(["chromedriver", "--port=0"]) : undefined;
    t.after(() => driver?.kill());
    const dirty = flow(
      "http://shop.invalid/dirty",
      { do: 'click "Bill"', expect: 'file "bill.txt" is downloaded' },
      { do: 'click "Soil"', expect: 'text "Did"' },
      { do: 'click "More"', expect: 'title contains "form"' },
    );
    const cwd = folderOf({
      "flows/1.yaml": dirty,
      "flows/2.yaml": dirty,
      "flows/3/upload.yaml": flow("/form", { do: 'upload "{{file}}" to "File"', expect: 'text "Did"' }),
      "flows/3/notes.txt": "twelve bytes",
      "flows/4.yaml": flow("/hostile", 'click "Go"'),
    });
    const browser = driver ? ["--remote", driver.url, "--input", "page", ...AS_ROOT] : ["--browser", place];
    const flags = ["--base-url", site.url, "--var", "file=notes.txt", "--json", "--junit", "out/junit.xml"];
    const temporary = scratch();
    const outcome = await surefoot(["run", "flows", "--report", "report", ...flags, ...browser], {
      cwd,
      env: { TMPDIR: temporary },
    });

    const { status, runs } = results(outcome);
    assert.deepEqual(
      runs.map((run) => `${run.file} ${run.ending?.status}`),
      ["flows/1.yaml passed", "flows/2.yaml passed", "flows/3/upload.yaml passed", "flows/4.yaml failed"],
      runs.map(describeRun).join("\n\n"),
    );
    assert.deepEqual([outcome.status, status], [1, "failed"]);
    assert.deepEqual(site.events, ["1280x800 true 000", "1280x800 true 000", "text/plain twelve bytes", "go"]);
    assert.deepEqual(readdirSync(temporary), []);
    if (driver) assert.deepEqual(readdirSync(join(driver.home, "Downloads")), []);

    const junit = read(cwd, "out/junit.xml");
    assert.match(junit, /tests="4" .*errors="0"/);
    assert.match(junit, /<failure .*&lt;b&gt;/);
    for (const text of [outcome.stdout, outcome.stderr, junit])
      assert.ok(!text.includes("\x1b") && !text.includes("\x9b"));
    assert.doesNotMatch(outcome.stdout, /base64/);
    assert.equal((await surefoot(["merge", "report", "--report", "merged"], { cwd })).status, 1);
    assert.match(read(cwd, "merged/index.html"), /data:image\/jpeg;base64,/);
    assert.equal(read(cwd, "merged/index.html"), read(cwd, "report/index.html"));
  });
}

test("a kept profile stays signed in, even by a cookie that has no date", async (t) => {
  const site = await serve(t);
  const soil = [
    "do",
    'click "Soil"\nexpect text "Did"',
    "--url",
    `${site.url}/dirty`,
    "--profile",
    scratch(),
    ...PATIENT,
  ];
  for (const outcome of [await surefoot(soil), await surefoot(soil)]) assert.equal(outcome.status, 0, outcome.stdout);
  assert.deepEqual(site.events, ["1280x800 true 000", "1280x800 true a=1101"]);
});

test("an objective is saved as a flow, and that flow is healed", async (t) => {
  const site = await serve(t);
  const cwd = folderOf({});
  const model = await serveModel([{ click: "@Go" }, { done: "It went" }, { succeeded: true }, { click: "@Go" }]);
  t.after(model.close);
  const env = { OPENAI_API_KEY: KEY };
  const flags = ["--endpoint", model.endpoint, "--model", "scripted", ...PATIENT];
  const done = await surefoot(["do", "Go on", "--url", `${site.url}/form`, "--save", "go.yaml", ...flags], {
    cwd,
    env,
  });
  assert.equal(done.status, 0, done.stdout + done.stderr);
  assert.match(done.stdout, /It went/);
  const saved = read(cwd, "go.yaml");
  assert.match(saved, /click .*"Go"/);

  const stale = folderOf({
    "go.yaml": `# Mine\n${saved}`.replace(/( +)(- do: click .*)"Go"/, '$1$2"Start"\n$1  timeout: 3'),
  });
  const healed = await surefoot(["run", "go.yaml", "--heal", "--apply", ...flags], { cwd: stale, env });
  assert.equal(healed.status, 0, healed.stdout + healed.stderr);
  assert.match(healed.stdout, /^-.*"Start"\n\+.*"Go"$/m);
  assert.match(read(stale, "go.yaml"), /^# Mine\n[\s\S]*click .*"Go"/);
  assert.deepEqual(site.events, ["go", "go"]);
  assert.doesNotMatch([done.stdout, done.stderr, healed.stdout, healed.stderr, saved].join(), new RegExp(KEY));
});

test("at a terminal, a risky action waits for the user's yes", async (t) => {
  const site = await serve(t);
  const model = await serveModel([{ click: "@Delete account" }, { done: true }, { succeeded: true }]);
  t.after(model.close);
  const command = `'${PROGRAM}' do 'Tidy up' --url ${site.url}/form --provider openai --endpoint ${model.endpoint} --model m --timeout 60`;
  const env = environment({ OPENAI_API_KEY: KEY, TERM: "xterm" });
  const terminal = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], { env });
  t.after(() => terminal.kill());
  await waitForOutput(terminal.stdout, /Delete account[\s\S]*\[y\]es/);
  assert.deepEqual(site.events, []);
  terminal.stdin.write("y\n");
  assert.equal((await once(terminal, "close"))[0], 0);
  assert.deepEqual(site.events, ["delete"]);
});
