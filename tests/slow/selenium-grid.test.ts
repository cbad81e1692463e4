// A sharded suite on a real Selenium Grid with a hub and two nodes. It needs Java, geckodriver on the PATH, and the
// path of Selenium's server in SELENIUM_JAR.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { after, before, test } from "node:test";
import { freePort } from "../browser/support/free-port.ts";
import { describeRun, results, scratch, surefoot } from "../browser/support/program.ts";
import { serveSite } from "../browser/support/site.ts";
import { AS_ROOT, flow, folderOf, waitForOutput } from "../browser/support/suite.ts";

const NUMBERS = ["1", "2", "3", "4", "5", "6"];
const PAGES = {
  login: `<button onclick="document.cookie = 'who=ada'; did('login')">Sign in</button>`,
  "": `<button onclick="did(location.hash.slice(1) + document.cookie)">Send</button>`,
};

const groups: number[] = [];
const logs: string[] = [];
let hub: string;

function selenium(role: string, port: string, ready: RegExp, ...args: string[]): Promise<unknown> {
  const jar = process.env.SELENIUM_JAR ?? assert.fail("set SELENIUM_JAR to the path of selenium-server.jar");
  const address = ["--host", "127.0.0.1", "--bind-host", "true", "--port", port];
  const env = { ...process.env, TMPDIR: scratch(), MOZ_REMOTE_ALLOW_SYSTEM_ACCESS: "1", SE_OFFLINE: "true" };
  const child = spawn("java", ["-jar", jar, role, ...address, ...args], { env, detached: true });
  const index = logs.push("") - 1;
  groups.push(child.pid as number);
  child.stdout.on("data", (text) => (logs[index] += text));
  return waitForOutput(child.stdout, ready);
}

before(async () => {
  const [port, publish, subscribe] = [String(await freePort()), String(await freePort()), String(await freePort())];
  const bus = ["--publish-events", `tcp://127.0.0.1:${publish}`, "--subscribe-events", `tcp://127.0.0.1:${subscribe}`];
  await selenium("hub", port, /Started Selenium Hub/, ...bus);
  const node = [...bus, "--max-sessions", "1", "--selenium-manager", "false", "-I", "chrome", "-I", "firefox"];
  await Promise.all([0, 1].map(async () => selenium("node", String(await freePort()), /Node has been added/, ...node)));
  hub = `http://127.0.0.1:${port}`;
});
after(() => {
  for (const group of groups) process.kill(-group, "SIGKILL");
});

for (const [browser, flags] of Object.entries({ chromium: AS_ROOT, firefox: [] })) {
  test(`${browser}: two shards sign in once each, use both nodes, and merge into one report`, async (t) => {
    const site = await serveSite(PAGES);
    t.after(site.close);
    const flows = NUMBERS.map((n) => [`${n}.yaml`, `setup: _login.yaml\n${flow(`${site.url}/#${n}`, 'click "Send"')}`]);
    const cwd = folderOf({ "_login.yaml": flow(`${site.url}/login`, 'click "Sign in"'), ...Object.fromEntries(flows) });
    const sessions = () => logs.slice(1).map((log) => log.split("Session created by the Node").length - 1);
    const earlier = sessions();
    const run = ["run", ".", "--browser", browser, ...flags, "--remote", hub];
    await Promise.all(
      ["1", "2"].map((shard) => surefoot([...run, "--shard", `${shard}/2`, "--report", shard], { cwd })),
    );
    const { status, runs } = results(await surefoot(["merge", "1", "2", "--json"], { cwd }));
    assert.equal(status, "passed", runs.map(describeRun).join("\n\n"));
    assert.deepEqual(site.events.toSorted(), [...NUMBERS.map((n) => `${n}who=ada`), "login", "login"]);
    assert.deepEqual(
      sessions(),
      earlier.map((count) => count + 1),
    );
  });
}
