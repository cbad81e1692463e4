// Runs the browser tests, with about one browser more than there are cores.
// Usage: tsx tests/browser/run.ts [NAME...], where NAME is a test file without `.test.ts`. All of them by default.
//
// `node --test` would start the files in alphabetical order, and so leave a long one running alone at the end.

import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { run } from "node:test";
import { spec } from "node:test/reporters";

const SUFFIX = ".test.ts";
/** These start first, in this order. Add a file here when it takes more than a minute. */
const LONGEST = [
  "saved",
  "panel",
  "suites",
  "prove",
  "guards",
  "cli",
  "read-only",
  "manual",
  "shared-tab",
  "library",
  "session",
];

const failures: string[] = [];

async function runFiles(names: string[]): Promise<void> {
  if (names.length === 0) return;
  const files = names.map((name) => join(import.meta.dirname, name + SUFFIX));
  const tests = run({ files, concurrency: availableParallelism() + 1, forceExit: true });
  tests.on("test:fail", ({ name, todo }) => todo || failures.push(name));
  await pipeline(tests, new spec(), process.stdout, { end: false });
}

const all = readdirSync(import.meta.dirname).flatMap((file) =>
  file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : [],
);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const rank = (name: string): number => (LONGEST.includes(name) ? LONGEST.indexOf(name) : LONGEST.length);

// The page cases start enough browsers to fill the machine, so no other file runs beside them.
await runFiles(chosen.filter((name) => name === "pages"));
await runFiles(chosen.filter((name) => name !== "pages").sort((a, b) => rank(a) - rank(b)));

for (const name of failures) console.error(`Failed: ${name}`);
process.exitCode = failures.length > 0 ? 1 : 0;
