// `cargo install --git`, of what is committed. It builds everything anew, which takes many minutes.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, scratch } from "../browser/support/program.ts";
import { assertRunsFlows, run } from "./installed.ts";

test("cargo install gives one program, which runs flows in both browsers", async () => {
  const root = scratch();
  const commit = (await run("git", ["rev-parse", "HEAD"], { cwd: ROOT })).stdout.trim();
  const source = ["--git", pathToFileURL(ROOT).href, "--rev", commit];
  await run("cargo", ["install", "--locked", ...source, "--root", root, "surefoot-cli"], { cwd: root });
  assert.deepEqual(readdirSync(join(root, "bin")), ["surefoot"]);
  for (const browser of ["chromium", "firefox"]) await assertRunsFlows(join(root, "bin/surefoot"), browser);
});
