// The built program on a huge page, in a mutation storm, and through a long flow: 5,000 steps, or the number given.
// Linux only: it reads /proc.

import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describeRun, results, scratch, start } from "../tests/browser/support/program.ts";
import { serveSite } from "../tests/browser/support/site.ts";
import { median } from "./speed/results.ts";

const COUNTER = `<button onclick="log(''); count.textContent = 'Count ' + ++window.n">Add</button>
  <p id="count"></p><script>window.n = 0</script>`;
const ROW = "<tr><td>Row</td><td>of</td><td>plain</td><td>cells</td></tr>";
const PAGES = {
  huge: `${COUNTER}<table>${ROW.repeat(40_000)}</table>`,
  storm: `${COUNTER}<div id="storm"></div>
    <script>setInterval(() => storm.innerHTML = ("<p>" + Math.random() + "</p>").repeat(1000), 20)</script>`,
  plain: COUNTER,
};
const RUNS = [
  ["200,000 elements", "huge", 10],
  ["1,000 rows replaced every 20 ms", "storm", 20],
  ["A plain page", "plain", Number(process.argv[2] ?? 5000)],
] as const;

/** The resident memory, in MiB, of the process in which the extension's worker runs. */
function workerMemory(profiles: string): number {
  for (const id of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const command = readFileSync(`/proc/${id}/cmdline`, "utf8");
      if (!command.includes("--extension-process") || !command.includes(profiles)) continue;
      return Math.round(Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) / 1024);
    } catch {
      // The process has just exited.
    }
  }
  return Number.NaN;
}

/** Collects the garbage of the extension's worker, through the port that its browser was told to open. */
async function collectGarbage(profiles: string): Promise<void> {
  const note = readdirSync(profiles, { recursive: true, encoding: "utf8" }).find((name) => /ActivePort$/.test(name));
  const [port] = readFileSync(join(profiles, note ?? ""), "utf8").split("\n");
  const targets: Record<string, string>[] = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
  const socket = new WebSocket(targets.find(({ type }) => type === "service_worker")?.webSocketDebuggerUrl ?? "");
  await once(socket, "open");
  socket.send(JSON.stringify({ id: 1, method: "HeapProfiler.collectGarbage" }));
  await once(socket, "message");
  socket.close();
}

console.log("| Page | Steps | A step, first fifth | Last fifth | Worker, in each fifth |\n|---|--:|--:|--:|--:|");
for (const [title, page, count] of RUNS) {
  const [site, cwd] = [await serveSite(PAGES), scratch()];
  const steps = [{ until: `text "Count ${count}"`, max: count, steps: ['click "Add"'] }];
  writeFileSync(join(cwd, "flow.yaml"), JSON.stringify({ url: `${site.url}/${page}`, timeout: 60, steps }));
  const args = ["run", "flow.yaml", "--json", "--browser-arg=--remote-debugging-port=0"];
  const { child, ended } = start(args, { cwd, env: { TMPDIR: cwd } });
  const memory: number[] = [];
  for (const share of [0.1, 0.3, 0.5, 0.7, 0.9]) {
    while (site.events.length < count * share && child.exitCode === null) await setTimeout(20);
    if (child.exitCode !== null) break;
    await collectGarbage(cwd);
    memory.push(workerMemory(cwd));
  }
  const [run] = results(await ended).runs;
  site.close();
  if (run?.ending?.status !== "passed") throw new Error(run ? describeRun(run) : "the flow did not run");
  const times = run.steps.filter((step) => step.sends > 0).map((step) => step.took);
  const [first, last] = [median(times.slice(0, count / 5)), median(times.slice(-count / 5))];
  console.log(`| ${title} | ${count} | ${first} ms | ${last} ms | ${memory.join(", ")} MiB |`);
}
