// The results as Markdown. A row or a column with nothing measured is left out.

import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, totalmem } from "node:os";
import playwright from "playwright-core/package.json" with { type: "json" };
import { findChromium, PROGRAM } from "../../tests/browser/support/program.ts";
import { type CaseName, TURNS } from "./cases.ts";
import type { Results } from "./results.ts";
import type { Sample } from "./sample.ts";
import { installedSize, programSize } from "./sizes.ts";
import { FLOOR, OURS, type Tool } from "./tools.ts";

const MIB = 2 ** 20;
const LOOKS = { docs: "the docs page", table: "5,000 rows", huge: "50,000 rows" };
const WAITS = { request: "a request", timer: "a timer" };

type Target = [work: string, target: string, measured: string, met: boolean];
type Column = [heading: string, cell: (tool: string) => string];

function entries<Key extends string>(record: Record<Key, string>): [Key, string][] {
  return Object.entries(record) as [Key, string][];
}

function shown(value: number, unit = "", digits = 0): string {
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return Number.isFinite(value) ? value.toLocaleString("en", format) + unit : "";
}

function markdown(title: string, head: string[], rows: string[][]): string {
  const filled = rows.filter((row) => row.slice(1).some(Boolean));
  if (filled.length === 0) return "";
  const line = (cells: string[]) => `| ${cells.filter((_, at) => filled.some((row) => row[at])).join(" | ")} |`;
  return [`### ${title}\n`, line(head), line(head.map((_, at) => (at ? "--:" : "---"))), ...filled.map(line)].join(
    "\n",
  );
}

function turnSize(turn: number): (sample: Sample) => number | undefined {
  return ({ calls }) => {
    const call = calls.filter(({ judges }) => !judges)[turn - 1];
    return call && call.fixed + call.text;
  };
}

export class Report {
  constructor(
    readonly results: Results,
    readonly tools: Tool[],
  ) {}

  toString(): string {
    const waits = entries(WAITS).flatMap(([name, title]): Column[] => [
      [`Waited for ${title}`, (tool) => this.#waited(tool, name)],
      ["Late by", (tool) => this.#time(tool, name)],
    ]);
    const turns = [1, TURNS / 2, TURNS].map(
      (turn): Column => [`All text, turn ${turn}`, (tool) => shown(this.results.median(tool, "long", turnSize(turn)))],
    );
    const failures = this.results.series.filter(({ error }) => error);
    const peers = this.tools.filter(({ install }) => install);
    const sections = [
      markdown("Targets", ["Work", "Target", "Surefoot", "Met"], this.#targetRows()),
      this.#table("Login", [
        ...this.#timed("login"),
        ["Model calls", (tool) => shown(this.results.median(tool, "login", ({ calls }) => calls.length || undefined))],
      ]),
      this.#table("Login with several steps a reply", this.#timed("batched")),
      markdown(
        "Whole journeys",
        ["Work", "Measured", "Baseline"],
        this.results.comparisons.map(({ journey, measured, baseline, error }) =>
          error ? [journey.title, "failed"] : [journey.title, shown(measured, " ms"), shown(baseline, " ms")],
        ),
      ),
      this.#table("Login as a replayed flow", this.#timed("flow")),
      ...entries(LOOKS).map(([name, title]) =>
        this.#table(`Observing ${title}`, [
          ...this.#timed(name),
          ["Characters", (tool) => shown(this.#characters(tool, name))],
          [
            "Image",
            (tool) => this.results.samples(tool, name).map(({ calls }) => (calls[0]?.hasImage ? "yes" : "no"))[0] ?? "",
          ],
        ]),
      ),
      this.#table("Characters in a request", [
        ["System prompt and schema", (tool) => shown(this.#fixed(tool))],
        ...turns,
      ]),
      this.#table("Behind a spinner", waits),
      markdown(
        "Peers",
        ["Tool", "Version", "Installed"],
        peers.map(({ name, install }) => [
          name,
          `\`${install?.packages[0]}\``,
          shown(installedSize(name) / MIB, " MiB"),
        ]),
      ),
      markdown(
        "Failed runs",
        ["Tool", "Case", "Why"],
        failures.map((series) => [series.tool, series.case, `${series.error}`.replace(/[\s|]+/g, " ").slice(0, 200)]),
      ),
      this.#machine(),
    ];
    return sections.filter(Boolean).join("\n\n");
  }

  #targetRows(): string[][] {
    const atMost = (work: string, value: number, limit: number, unit: string, digits = 0): Target => [
      work,
      `at most ${limit.toLocaleString("en")}${unit}`,
      shown(value, unit, digits),
      value <= limit,
    ];
    const ms = (tool: string, name: CaseName) => this.results.median(tool, name);
    const floorGrowth = Math.max(ms(FLOOR, "huge") - ms(FLOOR, "table"), 0);
    const [halfway = 0, last = 0] = [TURNS / 2, TURNS].map((turn) => this.results.median(OURS, "long", turnSize(turn)));
    const resident = this.results.resident.reduce((sum, peak) => sum + peak, 0) || Number.NaN;
    const targets: Target[] = [
      atMost("Login as a flow, over the plain script", this.#ratio(OURS, "flow"), 1.2, "×", 2),
      atMost("Login as an agent, several steps a reply", this.#ratio(OURS, "batched"), 1.6, "×", 2),
      atMost("The same with page input", this.#ratio("surefoot-page", "batched"), 2.5, "×", 2),
      ...this.results.comparisons.map(({ journey, measured, baseline }) =>
        atMost(journey.title, measured / baseline, journey.target, "×", 2),
      ),
      ...(["docs", "table"] as const).map((name) =>
        atMost(`Observing ${LOOKS[name]}, over a bare screenshot`, this.#ratio(OURS, name), 2, "×", 2),
      ),
      atMost(
        "Observing 50,000 rows, less what the bare screenshot grows, over 5,000",
        Math.max(ms(OURS, "huge") - floorGrowth, 0) / ms(OURS, "table"),
        2,
        "×",
        2,
      ),
      ...entries(LOOKS).map(([name, title]) =>
        atMost(`Characters for ${title}`, this.#characters(OURS, name), 8000, ""),
      ),
      atMost("Characters of system prompt and schema", this.#fixed(OURS), 4000, ""),
      // The history fills up in the first turns, and after that only its numbers get longer.
      atMost(`The request at turn ${TURNS}, over turn ${TURNS / 2}`, last / halfway, 1.01, "×", 3),
      ...entries(WAITS).flatMap(([name, title]): Target[] => [
        [
          `Waits behind a spinner for ${title}`,
          "every time",
          this.#waited(OURS, name),
          this.results.samples(OURS, name).every(({ waited }) => waited),
        ],
        atMost(`Late after ${title}`, ms(OURS, name), 50, " ms"),
      ]),

      atMost("Program", programSize() / 1e6, 15, " MB", 1),
      atMost(`Resident, its ${this.results.resident.length} processes together`, resident / MIB, 30, " MiB", 1),
    ];
    return targets
      .filter(([, , measured]) => measured)
      .map(([work, target, measured, met]) => [work, target, measured, met ? "yes" : "**no**"]);
  }

  #table(title: string, columns: Column[]): string {
    const rows = this.tools.map(({ name }) => [name, ...columns.map(([, cell]) => cell(name))]);
    return markdown(title, ["Tool", ...columns.map(([heading]) => heading)], rows);
  }

  #timed(name: CaseName): Column[] {
    return [
      ["Runs", (tool) => shown(this.results.samples(tool, name).length || Number.NaN)],
      ["Median (range)", (tool) => this.#time(tool, name)],
      ["Over the script", (tool) => shown(this.#ratio(tool, name), "×", 1)],
    ];
  }

  #time(tool: string, name: CaseName): string {
    if (this.results.find(tool, name)?.error) return "failed";
    const times = this.results
      .samples(tool, name)
      .map(({ ms }) => ms)
      .filter(Number.isFinite);
    const range = times.length > 1 ? ` (${shown(Math.min(...times))}–${shown(Math.max(...times))})` : "";
    return shown(this.results.median(tool, name), " ms") + range;
  }

  #ratio(tool: string, name: CaseName): number {
    return this.results.median(tool, name) / this.results.median(FLOOR, name);
  }

  #characters(tool: string, name: CaseName): number {
    return this.results.median(tool, name, ({ calls }) => calls[0]?.text || undefined);
  }

  #fixed(tool: string): number {
    const samples = this.results.series.flatMap((series) => (series.tool === tool ? series.samples : []));
    return samples.find(({ calls }) => calls[0])?.calls[0]?.fixed || Number.NaN;
  }

  #waited(tool: string, name: CaseName): string {
    const samples = this.results.samples(tool, name);
    return samples.length ? `${samples.filter(({ waited }) => waited).length} of ${samples.length}` : "";
  }

  #machine(): string {
    const version = (program: string) =>
      execFileSync(program, ["--version"], { encoding: "utf8", stdio: "pipe" })
        .replace(/ built on.*/, "")
        .trim();
    const hasFirefox = this.tools.some(({ driver }) => driver.includes("firefox"));
    const programs = [PROGRAM, findChromium(), ...(hasFirefox ? ["firefox"] : [])].map(version);
    const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${shown(totalmem() / 2 ** 30, " GiB")}`;
    return `${hardware}. ${programs.join(", ")}, Playwright ${playwright.version}, Node.js ${process.versions.node}.`;
  }
}
