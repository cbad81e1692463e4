// A journey is done in two ways, which take turns. The figure is the ratio of their median times.

import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import {
  describeRun,
  findChromium,
  type Results,
  ROOT,
  results,
  scratch,
  surefoot,
} from "../../../tests/browser/support/program.ts";

/** Does the work once, checks that it was done, and returns the milliseconds that it took. */
export type Way = () => Promise<number>;

export interface Journey {
  title: string;
  /** The ratio to reach. */
  target: number;
  runs: number;
  start(): Promise<{ measured: Way; baseline: Way; stop(): unknown }>;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Writes each list of steps as a flow in a new folder, and returns the folder. */
export function writeFlows(url: string, flows: (string | object)[][]): string {
  const folder = scratch();
  for (const [index, steps] of flows.entries()) {
    writeFileSync(join(folder, `${index}.yaml`), JSON.stringify({ url, timeout: 60, steps }));
  }
  return folder;
}

/** Throws unless every flow passes. */
export async function runFlows(cwd: string, ...flags: string[]): Promise<Results> {
  const all = results(await surefoot(["run", ".", "--json", ...flags], { cwd }));
  const failed = all.runs.find(({ ending }) => ending?.status !== "passed");
  if (failed) throw new Error(describeRun(failed));
  return all;
}

/** Compiles a function of scripts.ts beforehand, so that only Node.js and Playwright are timed. */
export async function compileScript(name: "notes" | "gitea", url: string): Promise<() => Promise<unknown>> {
  const outfile = join(ROOT, `target/bench/${name}.mjs`);
  const contents = `import { play, ${name} } from "./scripts.ts"; await play(${name}, ...process.argv.slice(2));`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  await build({ stdin, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  return () => promisify(execFile)(process.execPath, [outfile, findChromium(), url]);
}
