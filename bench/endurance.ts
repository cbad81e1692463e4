// The built program on a huge page, in a mutation storm, and through a long flow: 500 steps, or the number given.
// Linux only: it reads /proc.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { results, scratch, start, story } from "../tests/browser/support/program.ts";
import { serveSite } from "../tests/browser/support/site.ts";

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
  ["A plain page", "plain", Number(process.argv[2] ?? 500)],
] as const;

/** The resident memory, in MiB, of the process in which the extension's worker runs. */
function workerMemory(profiles: string): number {
  for (const id of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const command = readFileSync(`/proc/${id}/cmdline`, "utf8");
      if (!command.includes("--extension-process") || !command.includes(profiles)) continue;
      return Math.round(Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) / 1024);
    } catch {
      // It has just ended.
    }
  }
  return Number.NaN;
}

function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

console.log(
  "| Page | Steps | A step, first fifth | Last fifth | Worker after a fifth | At the end |\n|---|--:|--:|--:|--:|--:|",
);
for (const [title, page, count] of RUNS) {
  const [site, cwd] = [await serveSite(PAGES), scratch()];
  const steps = Array.from({ length: count }, (_, n) => `  - do: click "Add"\n    expect: text "Count ${n + 1}"\n`);
  writeFileSync(join(cwd, "flow.yaml"), `url: ${site.url}/${page}\ntimeout: 60\nsteps:\n${steps.join("")}`);
  const memory: number[] = [];
  const sampler = setInterval(() => {
    const sample = workerMemory(cwd);
    if (sample) memory[site.events.length * 5 <= count ? 0 : 1] = sample;
  }, 250);
  const [run] = results(await start(["run", "flow.yaml", "--json"], { cwd, env: { TMPDIR: cwd } }).ended).runs;
  clearInterval(sampler);
  site.close();
  if (run?.ending?.status !== "passed") throw new Error(run ? story(run) : "the flow did not run");
  const times = run.steps.map((step) => step.took);
  const [first, last] = [median(times.slice(0, count / 5)), median(times.slice(-count / 5))];
  console.log(`| ${title} | ${count} | ${first} ms | ${last} ms | ${memory[0]} MiB | ${memory[1]} MiB |`);
}
