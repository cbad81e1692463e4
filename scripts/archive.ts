// Zip archives that are the same whenever their files are.

import { readdir, readFile, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { deflateRawSync } from "node:zlib";
import { Zip, ZipPassThrough } from "fflate";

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

/** zlib packs the core 4% smaller than fflate's own compressor. */
class Deflated extends ZipPassThrough {
  override compression = 8;
  override mtime = new Date(2000, 0);

  protected override process(bytes: Uint8Array, final: boolean): void {
    this.ondata(null, deflateRawSync(bytes, { level: 9 }), final);
  }
}

export function zip(files: Files): Uint8Array {
  const chunks: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const [name, bytes] of Object.entries(files)) {
    const file = new Deflated(name);
    archive.add(file);
    file.push(bytes, true);
  }
  archive.end();
  return Buffer.concat(chunks);
}
