// Zip archives that are the same whenever their files are.

import { readdir, readFile, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { zipSync } from "fflate";

/** Contents by name, with `/` between folders. */
export type Files = Record<string, Uint8Array>;

export async function filesIn(folder: string): Promise<Files> {
  const files: Files = {};
  for (const name of (await readdir(folder, { recursive: true })).toSorted()) {
    const path = join(folder, name);
    if ((await stat(path)).isFile()) files[name.replaceAll(sep, "/")] = await readFile(path);
  }
  return files;
}

export function zip(files: Files): Uint8Array {
  return zipSync(files, { level: 9, mtime: new Date(2000, 0) });
}
