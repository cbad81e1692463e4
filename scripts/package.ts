// Makes dist/packages from a release build. docs/install.md says what each package is for.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { create as createTar } from "tar";
import { manifest } from "../extension/manifest.ts";
import { filesIn, zip } from "./archive.ts";
import { crates, notices, npmPackages } from "./notices.ts";
import { version } from "./version.ts";

const OUT = "dist/packages";
const STAGE = "target/packaging";
const NOTICES = "THIRD-PARTY.txt";
const COMPLETIONS = { bash: "surefoot.bash", zsh: "_surefoot", fish: "surefoot.fish" };

const run = (program: string, ...args: string[]): string => execFileSync(program, args, { encoding: "utf8" });
const inBrowser = [...crates("surefoot", "wasm32-unknown-unknown"), ...npmPackages()];

async function packExtension(browser: "chromium" | "firefox"): Promise<void> {
  // The Chrome Web Store refuses a key, and gives the extension an id of its own.
  // Mozilla's linter wants a version in which Android too knows the manifest's keys.
  const forStore = { ...manifest(browser, version, "142.0"), key: undefined };
  const files = {
    ...(await filesIn(`dist/${browser}`)),
    "manifest.json": Buffer.from(JSON.stringify(forStore, null, 2)),
    LICENSE: await readFile("LICENSE"),
    [NOTICES]: Buffer.from(notices(inBrowser)),
  };
  await writeFile(`${OUT}/surefoot-${version}-${browser}.zip`, zip(files));
}

async function packLibrary(): Promise<void> {
  await cp("dist/www", `${STAGE}/npm`, { recursive: true });
  await writeFile(`${STAGE}/npm/${NOTICES}`, notices(inBrowser));
  run("npm", "pack", "--silent", "--pack-destination", OUT, `./${STAGE}/npm`);
}

async function packProgram(): Promise<void> {
  const target = run("rustc", "--print", "host-tuple").trim();
  const name = `surefoot-${version}-${target}`;
  const folder = `${STAGE}/${name}`;
  await mkdir(`${folder}/completions`, { recursive: true });
  await cp("dist/surefoot", `${folder}/surefoot`);
  await cp("LICENSE", `${folder}/LICENSE`);
  await writeFile(`${folder}/${NOTICES}`, notices([...crates("surefoot-cli", target), ...inBrowser]));
  for (const [shell, file] of Object.entries(COMPLETIONS)) {
    await writeFile(`${folder}/completions/${file}`, run("dist/surefoot", "completions", shell));
  }
  // Unpacked by root, the files would otherwise belong to whoever has the builder's user id.
  await createTar({ portable: true, gzip: true, cwd: STAGE, file: `${OUT}/${name}.tar.gz` }, [name]);
}

/** Mozilla's reviewers build a minified extension again from its source. */
function packSource(): void {
  if (run("git", "status", "--porcelain")) console.warn("The source archive lacks the changes that are not committed.");
  run("git", "archive", "--output", `${OUT}/surefoot-${version}-source.zip`, "HEAD");
}

async function writeChecksums(): Promise<void> {
  let lines = "";
  for (const [name, bytes] of Object.entries(await filesIn(OUT))) {
    lines += `${createHash("sha256").update(bytes).digest("hex")}  ${name}\n`;
    console.log(`${String(Math.ceil(bytes.length / 1000)).padStart(6)} kB  ${OUT}/${name}`);
  }
  await writeFile(`${OUT}/SHA256SUMS`, lines);
}

for (const folder of [OUT, STAGE]) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
}
await Promise.all([packExtension("chromium"), packExtension("firefox"), packLibrary(), packProgram()]);
if (existsSync(".git")) packSource();
else console.warn("This is no Git checkout, so there is no source archive.");
await writeChecksums();
