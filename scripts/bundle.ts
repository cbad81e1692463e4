// Makes dist/chromium, dist/firefox and dist/www from the TypeScript and the built core.

import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { type BuildOptions, build } from "esbuild";
import { manifest } from "../extension/manifest.ts";
import { type Files, filesIn, zip } from "./archive.ts";
import { bundleLibrary } from "./bundle-library.ts";
import { version } from "./version.ts";

const CORE = "target/bindings/core_bg.wasm";
const EMBEDDED = "target/extensions.zip";
const isRelease = process.argv[2] !== "dev";

const common: BuildOptions = {
  bundle: true,
  target: "es2023",
  minify: isRelease,
  logLevel: "warning",
};

async function bundleExtensions(): Promise<void> {
  const entryPoints = (await readdir("extension/entries")).map((name) => `extension/entries/${name}`);
  await build({ ...common, entryPoints, format: "iife", outdir: "dist/chromium" });
  await cp("extension/static", "dist/chromium", { recursive: true });
  await cp(CORE, "dist/chromium/core.wasm");
  await cp("dist/chromium", "dist/firefox", { recursive: true });
  for (const browser of ["chromium", "firefox"] as const) {
    await writeFile(`dist/${browser}/manifest.json`, JSON.stringify(manifest(browser, version), null, 2));
  }
}

/** What the program embeds. An archive that is the same is left alone, so that the program is not built again. */
async function archiveExtensions(): Promise<void> {
  const { "manifest.json": _, ...shared } = await filesIn("dist/chromium");
  const files: Files = {};
  // These come first, so that a copy that was cut short is known for Surefoot's and can be written over.
  for (const name of ["chromium/manifest.json", "firefox/manifest.json"]) files[name] = await readFile(`dist/${name}`);
  for (const [name, bytes] of Object.entries(shared)) files[`shared/${name}`] = bytes;
  const [archive, before] = [zip(files), await readFile(EMBEDDED).catch(() => undefined)];
  if (!before?.equals(archive)) await writeFile(EMBEDDED, archive);
}

async function bundleSite(name: string): Promise<void> {
  await build({ ...common, entryPoints: [`www/${name}/main.tsx`], format: "esm", outdir: `dist/www/${name}` });
  await cp(`www/${name}`, `dist/www/${name}`, { recursive: true, filter: (path) => !/\.tsx?$/.test(path) });
}

for (const folder of ["dist/chromium", "dist/firefox", "dist/www"]) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
}
await Promise.all([
  bundleExtensions(),
  bundleSite("shop"),
  bundleSite("playground"),
  bundleLibrary(common, CORE, version),
]);
if (isRelease) await archiveExtensions();
