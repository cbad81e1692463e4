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

/** Firefox lacks these, and Mozilla's linter objects to any use of them. */
const CHROMIUM_ONLY = { "chrome.debugger": "undefined", "chrome.dom": "undefined", "chrome.sidePanel": "undefined" };
/** Preact can set markup, which the panel never asks of it. In the bundle, it could only ever set text. */
const NO_MARKUP: BuildOptions = { mangleProps: /^innerHTML$/, mangleCache: { innerHTML: "textContent" } };

async function bundleExtension(browser: "chromium" | "firefox"): Promise<void> {
  const entryPoints = (await readdir("extension/entries")).map((name) => `extension/entries/${name}`);
  const [outdir, define] = [`dist/${browser}`, browser === "firefox" ? CHROMIUM_ONLY : {}];
  await build({ ...common, ...NO_MARKUP, entryPoints, format: "iife", outdir, define });
  await cp("extension/static", outdir, { recursive: true });
  await cp(CORE, `${outdir}/core.wasm`);
  await writeFile(`${outdir}/manifest.json`, JSON.stringify(manifest(browser, version), null, 2));
}

/** Zips the extensions for the program to embed. An unchanged archive is not rewritten, which avoids a rebuild. */
async function archiveExtensions(): Promise<void> {
  const firefox = await filesIn("dist/firefox");
  const files: Files = {};
  // Manifests go first, so that a partly unpacked copy is recognised as Surefoot's and can be overwritten.
  for (const name of ["chromium/manifest.json", "firefox/manifest.json"]) files[name] = await readFile(`dist/${name}`);
  for (const [name, bytes] of Object.entries(await filesIn("dist/chromium"))) {
    const twin = firefox[name] ?? bytes;
    if (Buffer.compare(bytes, twin) === 0) files[`shared/${name}`] = bytes;
    else [files[`chromium/${name}`], files[`firefox/${name}`]] = [bytes, twin];
  }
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
  bundleExtension("chromium"),
  bundleExtension("firefox"),
  bundleSite("shop"),
  bundleSite("playground"),
  bundleLibrary(common, CORE, version),
]);
if (isRelease) await archiveExtensions();
