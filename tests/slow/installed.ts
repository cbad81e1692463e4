// What is asked of anything that a user installs.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { environment, ROOT, scratch } from "../browser/support/program.ts";
import { serveSite } from "../browser/support/site.ts";
import { flow, folderOf } from "../browser/support/suite.ts";

export const PACKAGES = join(ROOT, "dist/packages");

export const run = promisify(execFile);

/** The one file that `./build.sh package` made with this ending. */
export function packaged(ending: string): string {
  const names = readdirSync(PACKAGES).filter((name) => name.endsWith(ending));
  assert.equal(names.length, 1, `${PACKAGES} should have one ${ending}`);
  return join(PACKAGES, names[0] as string);
}

/** A folder that every user can write to. */
export function opened(folder = scratch()): string {
  chmodSync(folder, 0o777);
  return folder;
}

interface User {
  env?: Record<string, string>;
  uid?: number;
  gid?: number;
}

/** Two flows at once, with an empty home. Nothing may stay in the temporary folder. */
export async function assertRunsFlows(program: string, browser: string, user: User = {}): Promise<void> {
  const site = await serveSite({ "": `<button onclick="did('save')">Save</button>` });
  const save = flow(site.url, { do: 'click "Save"', expect: 'text "Did save"' });
  const [cwd, temporary] = [opened(folderOf({ "1.yaml": save, "2.yaml": save })), opened()];
  const env = environment({ HOME: opened(), TMPDIR: temporary, ...user.env });
  await run(program, ["run", ".", "--browser", browser, "--jobs", "2"], { ...user, cwd, env }).finally(site.close);
  assert.deepEqual(site.events, ["save", "save"]);
  assert.deepEqual(readdirSync(temporary), []);
}
