import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./program.ts";

/** The first block of code under a heading of the manual. */
export function example(page: string, heading: string): string {
  const section = readFileSync(join(ROOT, page), "utf8").split(`# ${heading}\n`)[1];
  const code = /```\w*\n(.*?)```/s.exec(section ?? "")?.[1];
  if (!code) throw new Error(`${page} has no example under "${heading}"`);
  return code;
}
