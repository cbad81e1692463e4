// Makes dist/chromium, dist/firefox and dist/www from the TypeScript and the built core.

import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { type BuildOptions, build } from "esbuild";
import { manifest } from "../extension/manifest.ts";
import { bundleLibrary } from "./bundle-library.ts";

const CORE = "target/bindings/core_bg.wasm";
const version = /^version = "(.+)"/m.exec(await readFile("Cargo.toml", "utf8"))?.[1] ?? "";

const common: BuildOptions = {
  bundle: true,
  target: "es2023",
  minify: process.argv[2] !== "dev",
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
