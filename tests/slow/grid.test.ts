// Twenty flows over two WebDriver servers. It needs geckodriver on the PATH and, for the namespaces, Linux and root.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { describeRun, environment, type Outcome, PROGRAM, results, surefoot } from "../browser/support/program.ts";
import { serveSite } from "../browser/support/site.ts";
import { AS_ROOT, flow, folderOf, startDriver, waitForOutput } from "../browser/support/suite.ts";

const NUMBERS = Array.from({ length: 20 }, (_, index) => String(index + 10));
const PAGE = `<input type="file" aria-label="File"> <button>Send</button> <p></p> <script>
  document.querySelector("button").onclick = async () => {
    const text = await document.querySelector("input").files[0].text();
    await fetch("/api?event=" + text, { method: "POST" });
    document.querySelector("p").textContent = "Sent " + text + (document.cookie ? " again" : " afresh");
    document.cookie = "sent=1";
  };</script>`;

const BROWSERS = {
  chromium: {
    driver: (peer: string, host: string) => [
      "chromedriver",
      "--port=0",
      `--allowed-ips=${peer}`,
      `--allowed-origins=${host}`,
    ],
    flags: AS_ROOT,
  },
  firefox: {
    driver: (_: string, host: string) => ["geckodriver", "--port=0", "--allow-system-access", `--host=${host}`],
    flags: [],
  },
};

function suite(url: string): string {
  const files = NUMBERS.flatMap((n) => [
    [`${n}.txt`, n],
    [`${n}.yaml`, flow(url, `upload "${n}.txt" to "File"`, { do: 'click "Send"', expect: `text "Sent ${n} afresh"` })],
  ]);
  return folderOf(Object.fromEntries(files));
}

async function remotes(t: TestContext, command: string[], host: string): Promise<string[]> {
  const drivers = await Promise.all([0, 1].map(() => startDriver(command, host)));
  for (const driver of drivers) t.after(driver.kill);
  return drivers.flatMap(({ url }) => ["--remote", url]);
}

function assertAllPassed(outcome: Outcome, cwd: string): void {
  const { runs } = results(outcome);
  assert.deepEqual([outcome.status, runs.length], [0, 20], runs.map(describeRun).join("\n\n"));
  assert.match(readFileSync(join(cwd, "report/index.html"), "utf8"), /data:image\/jpeg;base64,/);
}

/** New network and mount namespaces. Gives the id of the process that holds them. */
async function machine(t: TestContext): Promise<string> {
  const holder = spawn("unshare", ["--net", "--mount", "sh", "-c", "ip link set lo up && echo up && exec cat"]);
  t.after(() => holder.kill());
  await waitForOutput(holder.stdout, /up/);
  return String(holder.pid);
}

const on = (machine: string): string[] => ["--target", machine, "--net", "--mount"];

for (const [browser, { driver, flags }] of Object.entries(BROWSERS)) {
  const run = ["run", "--browser", browser, ...flags];

  test(`${browser}: two shards over two servers merge into one report`, async (t) => {
    const site = await serveSite({ "": PAGE });
    t.after(site.close);
    const cwd = suite(site.url);
    const servers = await remotes(t, driver("127.0.0.1", "127.0.0.1"), "127.0.0.1");
    for (const shard of ["1", "2"]) {
      const outcome = await surefoot([...run, ".", ...servers, "--shard", `${shard}/2`, "--report", shard], { cwd });
      assert.doesNotMatch(outcome.stdout, /warning/);
    }
    assertAllPassed(await surefoot(["merge", "1", "2", "--report", "report", "--json"], { cwd }), cwd);
    assert.deepEqual(site.events.toSorted(), NUMBERS);
  });

  test(`${browser}: the servers have another network, and see neither the flows nor the extension`, async (t) => {
    const [near, far] = [await machine(t), await machine(t)];
    const cwd = suite("http://127.0.0.1:8080/");
    const shell = (machine: string, script: string) => execFileSync("nsenter", [...on(machine), "sh", "-ec", script]);
    shell(near, `ip link add wire type veth peer name wire netns ${far}; ip address add 192.0.2.1/24 dev wire`);
    shell(
      far,
      `ip address add 192.0.2.2/24 dev wire; mount -t tmpfs none ${cwd}; mount -t tmpfs none ${dirname(PROGRAM)}`,
    );
    for (const machine of [near, far]) shell(machine, "ip link set wire up");
    const server = `http.createServer((_, reply) => reply.end("<!doctype html>" + ${JSON.stringify(PAGE)}))
      .listen(8080, "127.0.0.1", () => console.log("up"))`;
    const site = spawn("nsenter", [...on(far), process.execPath, "--eval", server]);
    t.after(() => site.kill());
    await waitForOutput(site.stdout, /up/);

    const servers = await remotes(t, ["nsenter", ...on(far), ...driver("192.0.2.1", "192.0.2.2")], "192.0.2.2");
    const args = [...on(near), PROGRAM, ...run, cwd, ...servers, "--json", "--report", join(cwd, "report")];
    assertAllPassed(spawnSync("nsenter", args, { env: environment(), encoding: "utf8", maxBuffer: 1 << 26 }), cwd);
  });
}
