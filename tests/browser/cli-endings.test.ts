// Runs that are cut short: what is reported, and what is left behind.

import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { type Outcome, results, scratch, start } from "./support/program.ts";
import { serveSite } from "./support/site.ts";
import { AS_ROOT, flow, folderOf, startDriver, waitForOutput } from "./support/suite.ts";
import { until } from "./support/until.ts";

/** `hold` is the script of the button whose step never passes. It must log "held". */
const page = (hold: string) => `<button onclick="did('first')">First</button> <button onclick="${hold}">Hold</button>
  <button onclick="did('next')">Next</button>`;
/** The server logs this write at once, and would answer it after an hour. */
const UNANSWERED_WRITE = "post('held', 3600000)";

/** Starts two flows, and returns when the first has finished one step and is stuck in its second. */
async function stuckRun(t: TestContext, flags: string[] = [], hold = "did('held')") {
  const site = await serveSite({ "": page(hold) });
  t.after(site.close);
  const cwd = folderOf({
    "1.yaml": flow(site.url, 'click "First"', { do: 'click "Hold"', expect: 'text "Never"', timeout: 300 }),
    "2.yaml": flow(site.url, 'click "Next"'),
    "browser.sh": '#!/bin/sh\necho $$ > browser.pid\nexec "$(command -v chromium || command -v google-chrome)" "$@"\n',
  });
  chmodSync(join(cwd, "browser.sh"), 0o755);
  const temporary = scratch();
  const { child, ended } = start(["run", ".", "--json", ...flags], { cwd, env: { TMPDIR: temporary } });
  t.after(() => child.kill());
  await waitForOutput(child.stderr, /✓ click "First"/);
  await until(() => site.events.includes("held"));
  const browser = (): number => Number(readFileSync(join(cwd, "browser.pid"), "utf8"));
  return { site, child, ended, temporary, browser, cwd };
}

function attempt<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

/** The processes whose arguments name the folder. */
function processesOf(folder: string): string[] {
  const ids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return ids.filter((id) => attempt(() => readFileSync(`/proc/${id}/cmdline`, "utf8"), "").includes(folder));
}

function listeningSockets(ids: string[]): string[] {
  const rows = ["tcp", "tcp6"].flatMap((table) =>
    attempt(() => readFileSync(`/proc/net/${table}`, "utf8"), "").split("\n"),
  );
  const listening = rows.map((row) => row.trim().split(/\s+/)).filter((cells) => cells[3] === "0A");
  const files = ids.flatMap((id) =>
    attempt(() => readdirSync(`/proc/${id}/fd`), []).map((fd) => `/proc/${id}/fd/${fd}`),
  );
  const open = files.map((file) => attempt(() => readlinkSync(file), ""));
  return listening.map((cells) => `socket:[${cells[9]}]`).filter((socket) => open.includes(socket));
}

async function nothingIsLeft(folder: string): Promise<void> {
  const left = (): string[] => [...processesOf(folder), ...readdirSync(folder)];
  await until(() => left().length === 0, { what: () => `${left()} to go` });
}

/** The exit status, each flow's ending, and how the first step of all went. */
function summary(outcome: Outcome): unknown[] {
  const { runs } = results(outcome);
  return [outcome.status, ...runs.map((run) => run.ending?.status), runs[0]?.steps[0]?.status];
}

for (const [signal, status] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const) {
  test(`${signal} stops the suite, reports the finished step and leaves nothing`, async (t) => {
    const run = await stuckRun(t);
    assert.notDeepEqual(processesOf(run.temporary), []);
    assert.deepEqual(listeningSockets(processesOf(run.temporary)), []);
    run.child.kill(signal);
    assert.deepEqual(summary(await run.ended), [status, "stopped", "stopped", "passed"]);
    assert.deepEqual(readdirSync(run.temporary), []);
    await nothingIsLeft(run.temporary);
    assert.deepEqual(run.site.events, ["first", "held"]);
  });
}

// Firefox, because Chromium would end by itself when its pipe does.
test("not even SIGKILL leaves a browser, a profile, or results that pass; they name the write in flight", async (t) => {
  const run = await stuckRun(
    t,
    ["--browser", "firefox", "--junit", "junit.xml", "--report", "report"],
    UNANSWERED_WRITE,
  );
  // Firefox does listen on a port. Finding it shows that the empty list in the tests above means something.
  assert.notDeepEqual(listeningSockets(processesOf(run.temporary)), []);
  const left = () => ["junit.xml", "report/index.html"].map((file) => readFileSync(join(run.cwd, file), "utf8"));
  const namesWrite =
    /Hold.*the run ended after the action was sent.*POST \S*\/api was under way, and may have gone through/s;
  await until(() => left().every((text) => namesWrite.test(text)), { what: () => `the write in ${left()[0]}` });
  run.child.kill("SIGKILL");
  await nothingIsLeft(run.temporary);
  for (const text of left()) assert.match(text, namesWrite);
  // CI services show only the message, so the write must be named there.
  assert.match(
    left()[0] ?? "",
    /errors="2".*message="not finished[^"]*Hold[^"]*POST \S*\/api was under way.*not begun/s,
  );
  assert.deepEqual(run.site.events, ["first", "held"]);
});

test("a browser that dies costs only the flow that it was running", async (t) => {
  const run = await stuckRun(t, ["--browser-path", "./browser.sh"]);
  process.kill(run.browser(), "SIGKILL");
  assert.deepEqual(summary(await run.ended), [3, "could_not_run", "passed", "passed"]);
  assert.deepEqual(run.site.events, ["first", "held", "next"]);
  await nothingIsLeft(run.temporary);
});

test("a worker that dies costs only the flow that it was running", async (t) => {
  const profile = scratch();
  const run = await stuckRun(t, ["--profile", profile, "--browser-arg=--remote-debugging-port=0"]);
  const devtools = `http://127.0.0.1:${readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n")[0]}/json`;
  const targets: { id: string; url: string }[] = await (await fetch(devtools)).json();
  await fetch(`${devtools}/close/${targets.find(({ url }) => url.endsWith("/worker.js"))?.id}`);
  const outcome = await run.ended;
  assert.deepEqual(summary(outcome), [3, "could_not_run", "passed", "passed"]);
  assert.match(outcome.stderr, /worker stopped/);
  assert.deepEqual(run.site.events, ["first", "held", "next"]);
});

test("a lost WebDriver server costs only its own flow", async (t) => {
  const drivers = await Promise.all([0, 1].map(() => startDriver(["chromedriver", "--port=0"])));
  for (const driver of drivers) t.after(driver.kill);
  const run = await stuckRun(t, ["--remote", drivers.map(({ url }) => url).join(), "--jobs", "1", ...AS_ROOT]);
  drivers[0]?.kill();
  assert.deepEqual(summary(await run.ended), [3, "could_not_run", "passed", "passed"]);
  assert.deepEqual(run.site.events, ["first", "held", "next"]);
});
