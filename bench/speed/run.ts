// Surefoot beside a plain Playwright script and its peers, with a model that answers at once. Linux only.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PROGRAM } from "../../tests/browser/support/program.ts";
import { CASES, type CaseName } from "./cases.ts";
import { install } from "./install.ts";
import { compare, installFor, JOURNEYS, type JourneyName } from "./journeys/compare.ts";
import { Report } from "./report.ts";
import { Results, type Series } from "./results.ts";
import { type Sample, sample } from "./sample.ts";
import { Session } from "./session.ts";
import { rustDocs, Site } from "./site.ts";
import { residentPeaks } from "./sizes.ts";
import { FLOOR, OURS, TOOLS, type Tool } from "./tools.ts";

const USAGE = `./build.sh bench speed [--tools A,B] [--cases A,B] [--runs N] [--requests DIR]
  --tools     ${TOOLS.map(({ name }) => name).join(", ")}
  --cases     ${Object.keys({ ...CASES, ...JOURNEYS }).join(", ")}
  --runs      of each case by each tool, in place of the case's own numbers
  --requests  keeps what the model was sent in each last run
SUREFOOT=PATH picks the program, and SUREFOOT_PEERS=DIR the peers' cache.`;

interface Options {
  tools: Tool[];
  cases: CaseName[];
  journeys: JourneyName[];
  runs: number | undefined;
  requests: string | undefined;
}

function readOptions(): Options {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { tools: text, cases: text, runs: text, requests: text } });
  const chosen = <Name extends string>(list: string | undefined, known: Name[]): Name[] => {
    const unknown = list?.split(",").find((name) => !known.includes(name as Name));
    if (unknown !== undefined) throw new Error(`There is no tool or case "${unknown}".`);
    return known.filter((name) => list?.split(",").includes(name) ?? true);
  };
  const names = chosen(
    values.tools,
    TOOLS.map(({ name }) => name),
  );
  const work = chosen(values.cases, Object.keys({ ...CASES, ...JOURNEYS }));
  const cases = work.filter((name): name is CaseName => name in CASES);
  const journeys = work.filter((name): name is JourneyName => name in JOURNEYS);
  if (values.runs !== undefined && !/^[1-9]\d*$/.test(values.runs)) throw new Error("--runs takes a number from 1 up.");
  if (!existsSync(PROGRAM)) throw new Error(`There is no program at ${PROGRAM}. Run ./build.sh first.`);
  if (cases.includes("docs")) rustDocs();
  const tools = TOOLS.filter(({ name }) => names.includes(name));
  return { tools, cases, journeys, runs: Number(values.runs) || undefined, requests: values.requests };
}

/** Restarts this pass with no network but loopback, so that no peer can contact its makers. */
function rerunOffline(): never {
  const offline = ["--net", "--map-root-user", "sh", "-c", 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', "sh"];
  if (spawnSync("unshare", [...offline, "true"], { stdio: "inherit" }).status !== 0) {
    throw new Error("Peers run only in a network namespace, which needs `unshare`, `ip`, and root or user namespaces.");
  }
  const pass = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync("unshare", [...offline, ...pass], { stdio: "inherit" }).status ?? 1);
}

function runsOf(tool: Tool, name: CaseName, { runs }: Options): number {
  if ((name === "flow" || name === "batched") && tool.install) return 0;
  if (name === "long" && tool.name === FLOOR) return 0;
  return runs ?? CASES[name][tool.install ? "peerRuns" : "runs"];
}

function progress({ ms, calls, waited }: Sample): string {
  const outcome = waited === false ? "did not wait" : `${ms} ms`;
  return calls.length ? `${outcome}; model calls at ${calls.map(({ at }) => at).join(" ")}` : outcome;
}

async function measure(options: Options): Promise<Results> {
  const [site, results, sessions] = [new Site(), new Results(), new Map<Tool, Session>()];
  await site.listen();

  async function sessionOf(tool: Tool): Promise<Session> {
    const known = sessions.get(tool);
    if (known) return known;
    const session = new Session();
    sessions.set(tool, session);
    await session.start(tool, site.url);
    // A warm-up login, which is not timed.
    await sample(tool, CASES.login, session, site);
    return session;
  }

  async function runOnce(tool: Tool, series: Series): Promise<string> {
    try {
      const session = await sessionOf(tool);
      const taken = await sample(tool, CASES[series.case], session, site);
      series.samples.push(taken);
      if (tool.name === OURS && session.pid) results.resident = residentPeaks(session.pid);
      return progress(taken);
    } catch (error) {
      sessions.get(tool)?.end();
      sessions.delete(tool);
      series.error = (error as Error).message;
      return `failed: ${series.error}`;
    }
  }

  for (const name of options.cases) {
    const entrants = options.tools.map((tool) => {
      const series: Series = { tool: tool.name, case: name, samples: [] };
      results.series.push(series);
      return { tool, series, runs: runsOf(tool, name, options) };
    });
    // The tools take turns, so that a change in the machine's load falls on all alike.
    for (let run = 0; entrants.some(({ runs }) => run < runs); run++) {
      for (const { tool, series } of entrants.filter(({ series, runs }) => run < runs && !series.error)) {
        console.error(`${name}, ${tool.name}: ${await runOnce(tool, series)}`);
        if (!options.requests) continue;
        mkdirSync(options.requests, { recursive: true });
        writeFileSync(join(options.requests, `${name}-${tool.name}.json`), `[${site.model?.requests.join(",\n")}]`);
      }
    }
  }
  for (const session of sessions.values()) session.end();
  for (const name of options.journeys) results.comparisons.push(await compare(name, options.runs));
  return results;
}

function prepare(): Options {
  try {
    const options = readOptions();
    for (const tool of options.tools) install(tool);
    installFor(options.journeys);
    const isOnline = Object.values(networkInterfaces()).some((addresses) => addresses?.some((one) => !one.internal));
    if (isOnline && options.tools.some((tool) => tool.install)) rerunOffline();
    return options;
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    process.exit(2);
  }
}

if (process.argv.includes("--help")) {
  console.log(USAGE);
  process.exit(0);
}
const options = prepare();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
const results = await measure(options);
console.log(`${new Report(results, options.tools)}`);
process.exit([...results.series, ...results.comparisons].some(({ error }) => error) ? 1 : 0);
