// Keeps the imports in extension/ and www/ pointing one way. Type-only imports count too.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A file may import from its own layer and from earlier ones. It belongs to the longest prefix that matches. */
const ORDER = [
  "extension/generated/",
  "extension/page/hooks/",
  "extension/page/",
  "extension/page/see/",
  "extension/page/watch/",
  "extension/page/act/",
  "extension/page/record/",
  "extension/page/calls.ts",
  "extension/tab/",
  "extension/browser/",
  "extension/remote/",
  "extension/panel/",
  "extension/entries/",
  "extension/manifest.ts",
  "www/library/",
  "www/shop/",
  "www/playground/",
  "www/serve.ts",
];

type Graph = Map<string, string[]>;

/** The relative imports of a file, as paths from the root. */
function importsOf(file: string, source: string): string[] {
  const specifiers = source.matchAll(/\b(?:from|import)\s*\(?"(\.[^"]*)"/g);
  return [...specifiers].map(([, specifier = ""]) => {
    const path = posix.join(posix.dirname(file), specifier);
    return [`${path}.ts`, `${path}.tsx`].find((full) => existsSync(join(ROOT, full))) ?? path;
  });
}

function readGraph(): Graph {
  const files = ["extension", "www"]
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((name) => `${top}/${name}`))
    .filter((file) => /\.tsx?$/.test(file));
  return new Map(files.map((file) => [file, importsOf(file, readFileSync(join(ROOT, file), "utf8"))]));
}

function layerOf(file: string): number {
  const [prefix] = ORDER.filter((prefix) => file.startsWith(prefix)).sort((a, b) => b.length - a.length);
  assert.ok(prefix, `${file} is in no layer; add its folder to ORDER`);
  return ORDER.indexOf(prefix);
}

function backwardImports(graph: Graph): string[] {
  return [...graph].flatMap(([file, imports]) => {
    const layer = layerOf(file);
    return imports.filter((other) => layerOf(other) > layer).map((other) => `${file} -> ${other}`);
  });
}

function circles(graph: Graph): string[] {
  const found: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, path: string[]): void => {
    if (path.includes(file)) found.push([...path.slice(path.indexOf(file)), file].join(" -> "));
    else if (!done.has(file)) {
      for (const other of graph.get(file) ?? []) visit(other, [...path, file]);
      done.add(file);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return found;
}

/** The files that an entry point imports, directly or not. */
function reachableFrom(graph: Graph, entry: string): Set<string> {
  assert.ok(graph.has(entry), `${entry} does not exist`);
  const reached = new Set([entry]);
  for (const file of reached) for (const other of graph.get(file) ?? []) reached.add(other);
  return reached;
}

const graph = readGraph();

test("no file imports itself, directly or through others", () => {
  assert.deepEqual(circles(graph), []);
});

test("no file imports from a later layer", () => {
  assert.deepEqual(backwardImports(graph), []);
});

test("the library imports nothing that needs the extension APIs", () => {
  const reached = [...reachableFrom(graph, "www/library/panel.tsx")];
  assert.deepEqual(
    reached.filter((file) => /^extension\/(browser|remote|panel|entries)\//.test(file)),
    [],
  );
});

test("the public suffix list stays out of the scripts that the extension puts into pages", () => {
  const includesList = (entry: string): boolean =>
    reachableFrom(graph, `extension/entries/${entry}.ts`).has("extension/tab/same-site.ts");
  assert.deepEqual(["content", "hooks", "holding", "stubbing", "record", "worker"].filter(includesList), ["worker"]);
});

test("the checks notice a type-only circle and a backward import", () => {
  const [page, tab] = ["extension/page/a.ts", "extension/tab/b.ts"];
  const broken = new Map([
    [page, importsOf(page, 'import type {\n  B,\n} from "../tab/b.ts";')],
    [tab, importsOf(tab, 'export * from "../page/a.ts";')],
  ]);
  assert.deepEqual(circles(broken), [`${page} -> ${tab} -> ${page}`]);
  assert.deepEqual(backwardImports(broken), [`${page} -> ${tab}`]);
});
