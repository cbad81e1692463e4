// Installs an application from its registry, once, and runs its server.

import { execFile, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "../../tests/browser/support/until.ts";

const CACHE = join(homedir(), ".cache/surefoot-bench");

/** Returns the folder. Programs are in its `bin`, or for npm in `node_modules/.bin`. */
export function install(registry: "pypi" | "npm" | "conda-forge", ...packages: string[]): string {
  const folder = join(CACHE, packages.join("+").replace(/[^\w.+-]+/g, "-"));
  const stamp = join(folder, "installed");
  if (existsSync(stamp)) return folder;
  console.error(`Installing ${packages.join(" ")} into ${folder}`);
  mkdirSync(CACHE, { recursive: true });
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: ["ignore", 2, 2] });
  if (registry === "npm") run("npm", "install", "--prefix", folder, "--no-audit", "--no-fund", ...packages);
  else if (registry === "conda-forge") run("micromamba", "create", "-qy", "-p", folder, "-c", registry, ...packages);
  else {
    run("python3", "-m", "venv", folder);
    run(join(folder, "bin/pip"), "install", "--quiet", ...packages);
  }
  writeFileSync(stamp, "");
  return folder;
}

/** Starts a server and waits until it answers. Returns a function that stops it. */
export async function serve(port: number, program: string, args: string[], options: SpawnOptions): Promise<() => void> {
  const server = spawn(program, args, { stdio: "ignore", ...options });
  const stop = (): void => void server.kill();
  process.on("exit", stop);
  await until(() => {
    if (server.exitCode !== null) throw new Error(`${program} ended with ${server.exitCode} before it answered.`);
    return fetch(`http://127.0.0.1:${port}/`, { redirect: "manual" }).then(Boolean, () => false);
  });
  return stop;
}

const SQLITE = `
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1], timeout=30) as db:
    for statement in sys.argv[3].split(";"):
        rows = db.execute(statement, {"name": sys.argv[2]}).fetchall()
print(json.dumps(rows[0][0] if rows else 0))`;

/** Runs statements in which `:name` is the trial's name. Returns the first value of the last one's first row. */
export async function sql(file: string, name: string, statements: string): Promise<number> {
  return JSON.parse((await promisify(execFile)("python3", ["-c", SQLITE, file, name, statements])).stdout);
}
