// Running the built `surefoot` program.

import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import type { RunRecord, RunStatus } from "../../../extension/generated/types.ts";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const PROGRAM = process.env.SUREFOOT ?? join(ROOT, "dist/surefoot");

export const MODES = {
  trusted: ["--input", "trusted"],
  page: ["--input", "page"],
  firefox: ["--browser", "firefox"],
};
export type Mode = keyof typeof MODES;

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** What `--json` prints. */
export interface Results {
  status: RunStatus;
  runs: (RunRecord & { file: string | null })[];
}

export interface Launch {
  cwd?: string;
  env?: Record<string, string>;
}

/** Keys and settings of whoever runs the tests stay out of them. */
export function environment(env: Record<string, string> = {}): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.endsWith("_API_KEY"));
  return { ...Object.fromEntries(inherited), ...env } as Record<string, string>;
}

export function start(args: string[], { cwd, env }: Launch = {}): { child: ChildProcess; ended: Promise<Outcome> } {
  const child = spawn(PROGRAM, args, { cwd, env: environment(env), stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const ended = new Promise<Outcome>((done, fail) => {
    child.on("error", fail).on("close", (status) => done({ status, ...output }));
  });
  return { child, ended };
}

export function surefoot(args: string[], launch: Launch = {}): Promise<Outcome> {
  return start(args, launch).ended;
}

export function results(outcome: Outcome): Results {
  if (!outcome.stdout.startsWith("{")) throw new Error(`no JSON, status ${outcome.status}:\n${outcome.stderr}`);
  return JSON.parse(outcome.stdout);
}

/** A run's steps and ending as text, for the message of a failed assertion. */
export function describeRun(run: RunRecord): string {
  const steps = run.steps.map((step) => `${step.status} (${step.took} ms) ${step.sentence} | ${step.explanation}`);
  return [...steps, `${run.ending?.status}: ${run.ending?.summary}`].join("\n");
}

/** For tests that start a browser themselves. */
export function findChromium(): string {
  const places = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "google-chrome"]
    .flatMap((name) => places.map((place) => join(place, name)))
    .find(existsSync);
  if (!found) throw new Error("neither chromium nor google-chrome is on the PATH");
  return found;
}

const folders: string[] = [];
process.on("exit", () => {
  for (const folder of folders) {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      // A browser's helpers outlive it by a moment, and may still be writing to its profile.
      console.warn(`${folder} was left behind: ${error}`);
    }
  }
});

/** An empty folder that is removed when the tests end. */
export function scratch(): string {
  // Sockets go into these folders, and a socket's path must be short.
  folders.push(mkdtempSync(join(tmpdir().length <= 8 ? tmpdir() : "/tmp", "surefoot-test-")));
  return folders.at(-1) as string;
}
