// The licences of the libraries that a package contains.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Library {
  name: string;
  version: string;
  license: string;
  authors: string[];
  folder: string;
}

interface Crate extends Omit<Library, "folder"> {
  manifest_path: string;
  /** Null for the project's own. */
  source: string | null;
}

const cargo = (...args: string[]): string =>
  execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: 1 << 26 });

/** Those that are linked into `crate` for `target`. */
export function crates(crate: string, target: string): Library[] {
  const tree = cargo("tree", "-p", crate, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const all: Crate[] = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target)).packages;
  return all
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((found) => ({ ...found, folder: dirname(found.manifest_path) }));
}

/** Those that are bundled into the extensions and the in-page library. */
export function npmPackages(): Library[] {
  const manifestIn = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const neededBy = (folder: string): string[] =>
    Object.keys(manifestIn(folder).dependencies ?? {})
      .map((name) => join("node_modules", name))
      .flatMap((inner) => [inner, ...neededBy(inner)]);
  const folders = [...new Set(neededBy("."))];
  return folders.map((folder) => ({ ...manifestIn(folder), authors: [], folder }));
}

/** Where a library offers a choice that includes MIT, that is the one taken. */
function licenceTexts({ folder, license }: Library): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const names = entries.map(({ name }) => name).filter((name) => /^(licen[cs]e|copying|notice)/i.test(name));
  const mit = license.includes(" AND ") ? [] : names.filter((name) => /mit/i.test(name));
  return (mit.length > 0 ? mit : names).toSorted().map((name) => readFileSync(join(folder, name), "utf8").trim());
}

/** Each text stands once, under the libraries that it covers. */
export function notices(libraries: Library[]): string {
  const covered = new Map<string, Set<string>>();
  for (const library of libraries) {
    const texts = licenceTexts(library);
    if (texts.length === 0) texts.push(`Published with no licence file. ${library.authors.join(", ")}`.trim());
    for (const text of texts) {
      covered.set(
        text,
        (covered.get(text) ?? new Set()).add(`${library.name} ${library.version} (${library.license})`),
      );
    }
  }
  const sections = [...covered].map(([text, titles]) => `${[...titles].join("\n")}\n\n${text}\n`);
  const opening =
    "Surefoot contains Rust's standard library (MIT OR Apache-2.0), the Public Suffix List\n" +
    "(MPL-2.0, https://publicsuffix.org), and these.\n";
  return [opening, ...sections].join(`\n${"-".repeat(80)}\n`);
}
