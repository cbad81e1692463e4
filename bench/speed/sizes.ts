// Sizes on disk and in memory, in bytes.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { PROGRAM } from "../../tests/browser/support/program.ts";
import { PEERS } from "./install.ts";

export function programSize(): number {
  return statSync(PROGRAM).size;
}

export function installedSize(peer: string): number {
  return Number.parseInt(execFileSync("du", ["-s", "--bytes", join(PEERS, peer)], { encoding: "utf8" }), 10);
}

/** The peak resident memory of each of the program's own processes below `pid`. The browser's are not among them. */
export function residentPeaks(pid: number | string): number[] {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    const children = threads.flatMap(
      (id) => readFileSync(`/proc/${pid}/task/${id}/children`, "utf8").match(/\d+/g) ?? [],
    );
    const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024;
    const isOurs = readlinkSync(`/proc/${pid}/exe`) === realpathSync(PROGRAM);
    return [...(isOurs ? [peak] : []), ...children.flatMap(residentPeaks)];
  } catch {
    // The process has just exited.
    return [];
  }
}
