// Makes the in-page library in dist/www, which is also its npm package.

import { execFileSync } from "node:child_process";
import { cp, readFile, writeFile } from "node:fs/promises";
import { type BuildOptions, build } from "esbuild";

/** The public types, and the names that they get beside the script. */
const DECLARATIONS = {
  "www/library/surefoot": "surefoot",
  "www/library/api": "api",
  "extension/generated/types": "core",
};

export async function bundleLibrary(common: BuildOptions, wasm: string, version: string): Promise<void> {
  const options: BuildOptions = {
    ...common,
    format: "esm",
    inject: ["www/library/natives.ts"],
    loader: { ".css": "text" },
  };
  const entryPoints = ["www/library/surefoot.ts", "www/library/panel.tsx"];
  const forDevServers: BuildOptions = {
    outExtension: { ".js": ".dev.js" },
    alias: { ...common.alias, "#wasm": "./www/library/wasm-imported.ts", "#wasm-bytes": "./wasm.dev.js" },
    external: ["./wasm.dev.js"],
  };
  await Promise.all([
    build({ ...options, entryPoints, outdir: "dist/www" }),
    build({ ...options, ...forDevServers, entryPoints, outdir: "dist/www" }),
    build({ ...options, entryPoints: [wasm], loader: { ".wasm": "binary" }, outfile: "dist/www/wasm.dev.js" }),
  ]);
  await cp(wasm, "dist/www/surefoot.wasm");
  await cp("LICENSE", "dist/www/LICENSE");
  await cp("docs/library.md", "dist/www/README.md");

  execFileSync("node_modules/.bin/tsc", ["-p", "www/library"], { stdio: "inherit" });
  for (const [source, name] of Object.entries(DECLARATIONS)) {
    const text = await readFile(`target/declarations/${source}.d.ts`, "utf8");
    const flat = text.replaceAll("../../extension/generated/types.ts", "./core.js").replaceAll("./api.ts", "./api.js");
    await writeFile(`dist/www/${name}.d.ts`, flat);
  }
  const manifest = {
    name: "surefoot",
    version,
    description: "Verified steps inside a page: it looks before it steps and checks after",
    license: "MIT",
    type: "module",
    exports: {
      ".": { types: "./surefoot.d.ts", development: "./surefoot.dev.js", default: "./surefoot.js" },
      "./panel": { development: "./panel.dev.js", default: "./panel.js" },
      "./surefoot.wasm": "./surefoot.wasm",
    },
    files: ["/*.js", "/*.d.ts", "/surefoot.wasm", "/THIRD-PARTY.txt"],
  };
  await writeFile("dist/www/package.json", JSON.stringify(manifest, null, 2));
}
