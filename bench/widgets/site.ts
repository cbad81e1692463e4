// Bundles a library's page, and serves it.

import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { build } from "esbuild";
import { type Site, serveSite } from "../../tests/browser/support/site.ts";

const FOLDER = join(import.meta.dirname, "libraries");
const FORM = `<main style="width: 420px; padding: 24px"><h1>Preferences</h1><div id="root"></div>
  <p><button id="save" style="padding: 8px 16px">Save</button></p></main>`;

export const LIBRARIES = readdirSync(FOLDER).map((file) => parse(file).name);

export interface Library {
  /** The kinds that it has a control for. */
  kinds: string[];
  /** A new server. The page for a kind is at `/#KIND`. */
  serve(): Promise<Site>;
}

export async function bundle(name: string): Promise<Library> {
  const { outputFiles } = await build({
    entryPoints: readdirSync(FOLDER).flatMap((file) => (parse(file).name === name ? join(FOLDER, file) : [])),
    outdir: "out",
    bundle: true,
    write: false,
    minify: true,
    legalComments: "inline",
    jsx: "automatic",
    tsconfigRaw: { compilerOptions: { jsxImportSource: "react" } },
    alias: { vue: "vue/dist/vue.esm-bundler.js" },
    absWorkingDir: import.meta.dirname,
    loader: { ".woff": "empty", ".woff2": "dataurl", ".ttf": "empty", ".eot": "empty", ".svg": "dataurl" },
  });
  const text = (ending: string): string => outputFiles.find((file) => file.path.endsWith(ending))?.text ?? "";
  const files = { "library.js": text(".js"), "library.css": text(".css") };
  const page = `<link rel="stylesheet" href="library.css">${FORM}<script src="library.js"></script>`;
  return {
    kinds: /\/\*! kinds: (.*?) \*\//.exec(text(".js"))?.[1]?.split(" ") ?? [],
    serve: () => serveSite({ "": page, ...files }),
  };
}
