// Page cases: an HTML file whose opening comment holds a flow, and the result that is expected of it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { RunRecord } from "../../../extension/generated/types.ts";
import { describeRun, MODES, type Mode, results, scratch, surefoot } from "./program.ts";
import { expand, serveSite } from "./site.ts";

const KEYS = ["events", "fails", "says", "sends", "modes", "header", "rows", "row"];
/** Long enough for a machine under any load. Only a step that is meant to fail should set its own. */
const TIMEOUT_S = 30;

export interface Case {
  name: string;
  steps: string;
  pages: Record<string, string>;
  /** The values of each line of the opening comment that has this key. */
  all(key: string): string[];
}

export interface CaseResult {
  run: RunRecord | undefined;
  events: string[];
}

/** `globs` are case names with commas between them, in which `*` stands for anything. Each must match a case. */
export function readCases(folder: string, globs = "*"): Case[] {
  const files = globs.split(",").flatMap((glob) => {
    const wanted = new RegExp(`^${glob.replaceAll("*", ".*")}\\.html$`);
    const found = readdirSync(folder).filter((file) => wanted.test(file));
    assert.ok(found.length > 0, `no case in ${folder} matches "${glob}"`);
    return found;
  });
  return [...new Set(files)].sort().map((file) => readCase(join(folder, file)));
}

function readCase(path: string): Case {
  const [, head, steps, body] = /^<!--(.*?)^(steps:.*?)^-->(.*)$/ms.exec(readFileSync(path, "utf8")) ?? [];
  assert.ok(head && steps && body, `${path} must open with a comment that ends in steps:`);
  const fields = [...head.matchAll(/^([a-z]+): (.*)$/gm)];
  for (const [, key] of fields) assert.ok(KEYS.includes(key ?? ""), `${path}: unknown key ${key}`);
  const [first = "", ...rest] = body.split(/<!-- page: ([\w.-]+) -->/);
  const pages = {
    "": first,
    ...Object.fromEntries(rest.flatMap((name, at) => (at % 2 ? [] : [[name, rest[at + 1]]]))),
  };
  const all = (key: string): string[] => fields.filter((field) => field[1] === key).map((field) => field[2] ?? "");
  return { name: basename(path, ".html"), steps, pages, all };
}

export function runsIn(mode: Mode, each: Case): boolean {
  return each.all("modes").every((modes) => modes.split(/[ ,]+/).includes(mode));
}

/** Runs the cases as one suite, each on a server of its own. They share a browser, unless `flags` has `--jobs`. */
export async function runCases(cases: Case[], mode: Mode, flags: string[] = []): Promise<Map<string, CaseResult>> {
  const cwd = scratch();
  writeFileSync(join(cwd, "notes.txt"), "twelve bytes");
  const served = await Promise.all(
    cases.map(async (each) => {
      const headers = Object.fromEntries(each.all("header").map((line) => line.split(/: (.*)/)));
      const site = await serveSite(each.pages, headers);
      const flow = `name: ${each.name}\nurl: ${site.url}/\ntimeout: ${TIMEOUT_S}\n${expand(each.steps, site)}`;
      writeFileSync(join(cwd, `${each.name}.yaml`), flow);
      return { name: each.name, site };
    }),
  );
  try {
    const { runs } = results(await surefoot(["run", ".", "--json", ...MODES[mode], ...flags], { cwd }));
    const runOf = (name: string) => runs.find((run) => run.title === name);
    return new Map(served.map(({ name, site }) => [name, { run: runOf(name), events: site.events }]));
  } finally {
    for (const { site } of served) site.close();
  }
}

export function assertCase(each: Case, { run, events }: CaseResult): void {
  assert.ok(run, "the flow did not run");
  const description = describeRun(run);
  const fails = each.all("fails");
  assert.equal(run.ending?.status, fails.length > 0 ? "failed" : "passed", description);
  const wanted = each.all("events").flatMap((line) => line.split(" | "));
  assert.deepEqual(events, wanted, `the page saw ${JSON.stringify(events)}\n${description}`);
  for (const text of fails)
    assert.ok(run.ending?.summary.includes(text), `the failure lacks "${text}"\n${description}`);
  const messages = [description, ...run.steps.flatMap((step) => [...step.warnings, step.receipt?.caveat])].join("\n");
  for (const text of each.all("says")) assert.ok(messages.includes(text), `nothing says "${text}"\n${messages}`);
  const { headings = [], rows = [] } = run.collected ?? {};
  const lines = [headings, ...rows].map((cells) => cells.join(" | ").trim());
  for (const count of each.all("rows")) assert.equal(rows.length, Number(count), lines.join("\n"));
  const quoted = each.all("row");
  assert.deepEqual(
    lines.filter((line) => quoted.includes(line)),
    quoted,
    lines.slice(0, 20).join("\n"),
  );
  for (const count of each.all("sends")) assert.equal(run.steps.at(-1)?.sends, Number(count), description);
}
