// The peers' cache: a folder for each, outside the project's own dependencies.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { ROOT } from "../../tests/browser/support/program.ts";
import type { Tool } from "./tools.ts";

export const PEERS = resolve(process.env.SUREFOOT_PEERS ?? join(ROOT, ".tools/peers"));

/** A module of a peer's. The caller states the little of its type that it uses, so that `tsc` needs no peer. */
export function fromPeer<Module>(peer: string, name: string): Module {
  return createRequire(join(PEERS, peer, "package.json"))(name);
}

export function install({ name, install }: Tool): void {
  if (!install) return;
  const [cwd, pins] = [join(PEERS, name), install.packages.join(" ")];
  const stamp = join(cwd, "installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pins) return;
  console.error(`Installing ${pins} into ${cwd}`);
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, stdio: ["ignore", 2, 2] });
  if (install.registry === "npm") {
    writeFileSync(join(cwd, "package.json"), "{}");
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact", ...install.packages);
  } else {
    run("python3", "-m", "venv", ".");
    run("bin/pip", "install", "--quiet", ...install.packages);
  }
  writeFileSync(stamp, pins);
}
