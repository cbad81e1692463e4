// Suites on the command line: set-up, rows of data, clean-up, pictures, tags, regions, `init` and `--watch`.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { MODES, results, start, surefoot } from "./support/program.ts";
import { serveSite } from "./support/site.ts";
import { folderOf } from "./support/suite.ts";
import { until } from "./support/until.ts";

async function open(t: TestContext, pages: Record<string, string>, files: Record<string, string>) {
  const site = await serveSite(pages);
  t.after(site.close);
  const cwd = folderOf(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll("$SITE", site.url)])),
  );
  return {
    site,
    cwd,
    run: (...args: string[]) => surefoot(["run", ...args], { cwd, env: { SUREFOOT_TIMEOUT: "60" } }),
    read: (name: string) => readFileSync(join(cwd, name), "utf8"),
  };
}

const ACCOUNT = `<button onclick="signIn()">Sign in</button><button onclick="report()">Report</button><script>
const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
async function users(mode) {
  const opening = Object.assign(indexedDB.open("app", 3), { onupgradeneeded: () => opening.result.createObjectStore("users", { keyPath: "id" }) });
  return (await done(opening)).transaction("users", mode).objectStore("users");
}
async function signIn() {
  document.cookie = "who=tok3n"; localStorage.who = "local"; sessionStorage.who = "session";
  await done((await users("readwrite")).put({ id: 1, since: new Date(5) }));
  did("sign in");
}
async function report() {
  const user = await done((await users()).get(1));
  did([document.cookie.length, localStorage.who, sessionStorage.who, user?.since.getTime(), navigator.language, new Date(0).getHours(), (1.5).toLocaleString()].join(" "));
  document.cookie = "who=changed"; localStorage.clear();
}
</script>`;

for (const mode of ["trusted", "firefox"] as const) {
  test(`each flow starts with its own copy of what the set-up left, in its region (${mode})`, async (t) => {
    const flow =
      'setup: _in.yaml\nlocale: de-DE\ntimezone: Asia/Tokyo\nsteps: [{ do: click "Report", expect: text "Did" }]';
    const files = {
      "_in.yaml": 'url: $SITE\nsteps: [{ do: click "Sign in", expect: text "Did" }]',
      "a.yaml": flow,
      "b.yaml": flow,
    };
    const { site, run, read } = await open(t, { "": ACCOUNT }, files);
    const outcome = await run(".", "--report", "report", ...MODES[mode]);
    assert.equal(outcome.status, 0, outcome.stdout + outcome.stderr);
    assert.deepEqual(site.events, ["sign in", ...Array(2).fill("9 local session 5 de-DE 9 1,5")]);
    assert.doesNotMatch(read("report/results.json"), /tok3n/);
  });
}

test("a frame of another site gets the locale and the time zone too", async (t) => {
  const part = '<script>show([navigator.language, new Date(0).getHours(), (1.5).toLocaleString()].join(" "))</script>';
  const files = { "a.yaml": 'url: $SITE\nsteps: [{ expect: text "de-DE 9 1,5" }]' };
  const { run } = await open(t, { "": '<iframe src="$OTHER/part"></iframe>', part }, files);
  const outcome = await run("a.yaml", "--locale", "de-DE", "--timezone", "Asia/Tokyo");
  assert.equal(outcome.status, 0, outcome.stdout);
});

test("a set-up that fails is tried once and fails its flows, and tags pick flows", async (t) => {
  const flow = "url: $SITE\ntags: smoke\nsetup: _in.yaml\nsteps: [reload]";
  const files = {
    "_in.yaml": 'url: $SITE\nsteps: [click "Sign in"]',
    "a.yaml": flow,
    "b.yaml": flow,
    "c.yaml": "url: $SITE\nsteps: [reload]",
  };
  const { site, cwd, run } = await open(t, { "": `<button onclick="post('try', 0, 401)">Sign in</button>` }, files);
  const outcome = await surefoot(["run", ".", "--tag", "smoke", "--json"], {
    cwd,
    env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd },
  });
  const { runs } = results(outcome);
  assert.deepEqual([outcome.status, runs.length, site.events], [1, 2, ["try"]]);
  for (const { ending } of runs) assert.match(ending?.summary ?? "", /set-up _in.yaml did not pass.*401/);
  assert.match(outcome.stderr, /^::error file=_in.yaml,line=2,/m);
  assert.match((await run(".", "--tag", "smoek")).stderr, /their tags are smoke/);
});

const ENTRY = `<input aria-label="Item"><button onclick="add(document.querySelector('input').value)">Add</button><script>
const add = (item) => (item === "bad" ? post("", 0, 422) : post(item, item === "slow" ? 600000 : 0)).then(({ ok }) => ok && show("Added"));
</script>`;
const ADD = 'url: $SITE\ntimeout: 600\ndata: rows.csv\nsteps:\n  - type "{{item}}" into "Item"\n  - click "Add"\n';

test("after a kill, --resume enters no row twice and names the one to check", async (t) => {
  const { site, cwd, run, read } = await open(
    t,
    { "": ENTRY },
    { "add.yaml": ADD, "rows.csv": "Item\none\nbad\nslow\nfour\n" },
  );
  const { child, ended } = start(["run", "add.yaml"], { cwd });
  await until(() => site.events.includes("slow"));
  assert.match((await run("add.yaml", "--resume")).stderr, /another surefoot is running/);
  child.kill("SIGKILL");
  await ended;
  assert.match((await run("add.yaml")).stderr, /broke off after 3 of 4 rows. Add --resume/);
  writeFileSync(join(cwd, "rows.csv"), "\ufeffItem;Note\r\nfour;\r\nslow;\r\nmended;\r\none;\r\n");
  const resumed = await run("add.yaml", "--resume", "--out", "results.csv");
  assert.deepEqual([resumed.status, site.events], [1, ["one", "slow", "four", "mended"]], resumed.stdout);
  assert.match(resumed.stdout, /Check whether row 3 \(slow\) was entered/);
  assert.match(
    read("results.csv"),
    /2,four,passed,\n3,slow,check whether it was entered,.*\n4,mended,passed,\n5,one,passed/,
  );
});

test("clean-up runs after Ctrl-C", async (t) => {
  const flow =
    'url: $SITE\ntimeout: 600\nsteps: [click "Make", { expect: text "Never" }]\nfinally: [send DELETE "/api?event=cleaned"]';
  const { site, cwd } = await open(t, { "": `<button onclick="did('made')">Make</button>` }, { "a.yaml": flow });
  const { child, ended } = start(["run", "a.yaml"], { cwd });
  await until(() => site.events.includes("made"));
  child.kill("SIGINT");
  assert.deepEqual([(await ended).status, site.events], [130, ["made", "cleaned"]]);
});

test("--repeat names a flaky flow, with a new {{unique}} each time, and an unused stub is reported", async (t) => {
  const flow =
    'url: $SITE\nsteps: [stub "/never" with 200, send POST "/api?event={{unique}}", send POST "/api?first=500"]';
  const { site, run } = await open(t, { "": "<h1>Up</h1>" }, { "a.yaml": flow });
  const outcome = await run("a.yaml", "--repeat", "2");
  assert.deepEqual([outcome.status, new Set(site.events).size], [1, 2]);
  assert.match(outcome.stdout, /No request met the stub "\/never".*Flaky: a failed 1 of 2 runs/s);
});

for (const mode of ["page", "firefox"] as const) {
  test(`a picture leaves out what moves, and a failure shows the difference (${mode})`, async (t) => {
    const card = (colour: string) =>
      `<section aria-label="Card" style="width: 400px; margin-top: 900px"><h1 style="background: ${colour}">Plan</h1><p id="clock">0</p></section>
      <script>setInterval(() => (clock.textContent = Date.now()), 500)</script>`;
    const pages = { "": card("gold") };
    const { cwd, run, read } = await open(t, pages, {
      "a.yaml": 'url: $SITE\nsteps: [{ expect: region "Card" looks like "shots/card.png" }]',
    });
    const updated = await run("a.yaml", "--update", ...MODES[mode]);
    assert.ok(updated.status === 0 && existsSync(join(cwd, "shots/card.png")), updated.stdout);
    assert.equal((await run("a.yaml", ...MODES[mode])).status, 0);
    pages[""] = card("pink");
    assert.match(
      (await run("a.yaml", "--timeout", "2", "--report", "report", ...MODES[mode])).stdout,
      /it differs in [\d,]+ pixels/,
    );
    assert.match(read("report/index.html"), /Expected<.*Found<.*The difference</s);
  });
}

test("init writes a suite that passes and keeps what is there, and --watch runs a flow when it is saved", async (t) => {
  const { site, cwd, read } = await open(
    t,
    { "": `<script>log("loaded")</script><button onclick="did('go')">Go</button>` },
    {},
  );
  assert.equal((await surefoot(["init", site.url], { cwd })).status, 0);
  const { child, ended } = start(["run", "flows", "--watch", "--timeout", "60"], { cwd });
  t.after(() => child.kill());
  await until(() => site.events.includes("loaded"));
  writeFileSync(join(cwd, "flows/first.yaml"), `${read("flows/first.yaml")}  - click "Go"\n`);
  await until(() => site.events.includes("go"));
  child.kill("SIGINT");
  assert.match((await ended).stdout, /Passed/);
  assert.match((await surefoot(["init", site.url], { cwd })).stdout, /Kept flows\/first.yaml/);
  assert.match(read("flows/first.yaml"), /click "Go"/);
});
