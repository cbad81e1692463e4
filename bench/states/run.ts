// Measures local state detection: each sample is a page, and the built program says what state it is in.
// npm ci --prefix bench/states && npx tsx bench/states/run.ts [LIBRARY...]   (SUREFOOT_LABEL and SUREFOOT_MODE narrow it)

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Verdict } from "../../extension/generated/types.ts";
import { MODES, type Mode, results, scratch, surefoot } from "../../tests/browser/support/program.ts";
import { serveSite } from "../../tests/browser/support/site.ts";
import { COMPONENTS } from "./components.ts";
import type { Library } from "./sample.ts";
import { STYLE_SHEETS } from "./style-sheets.ts";

const STATES = ["loading", "error", "success", "empty", "ready"];
const LEAST_RIGHT = 0.95;
/** Every sample stands in the same ordinary page, which says when the sample has had time to draw itself. */
const FRAME = `<title>Account</title><nav><a href="/">Home</a> <a href="/help">Help</a></nav><h2>Account</h2>`;
const SHOWN = `<script>onload = () => setTimeout(() => (document.title = "Shown " + location.pathname + "."), 400)</script>`;

async function pagesOf({ styles = [], imports, host = "", samples }: Library): Promise<string[]> {
  const css = styles.map((path) => readFileSync(join(import.meta.dirname, "node_modules", path), "utf8")).join("\n");
  const page = (content: string, script = ""): string =>
    `<style>${css}</style>${FRAME}<main id="stage" style="margin: 40px">${content}</main>${script}${SHOWN}`;
  if (imports === undefined) return samples.map(([, content]) => page(content));
  const contents = `${imports}
    import { createRoot } from "react-dom/client";
    const sample = [${samples.map(([, content]) => content)}][Number(location.pathname.split("-").at(-1))];
    const isCall = typeof sample === "function";
    createRoot(document.getElementById("stage")).render(<>${host}{isCall ? null : sample}</>);
    if (isCall) setTimeout(sample, 100);`;
  const { outputFiles } = await build({
    stdin: { contents, loader: "jsx", resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    write: false,
    jsx: "automatic",
    tsconfigRaw: { compilerOptions: { jsxImportSource: "react" } },
  });
  return samples.map(() => page("", `<script>${outputFiles[0]?.text}</script>`));
}

const wanted = process.argv.slice(2);
const libraries = [...STYLE_SHEETS, ...COMPONENTS].filter(({ name }) => wanted.length === 0 || wanted.includes(name));
const samples: { name: string; label: string; content: string; page: string }[] = [];
for (const library of libraries) {
  const pages = await pagesOf(library);
  for (const [index, [label, content]] of library.samples.entries()) {
    if (process.env.SUREFOOT_LABEL && label !== process.env.SUREFOOT_LABEL) continue;
    samples.push({ name: `${library.name}-${index}`, label, content, page: pages[index] ?? "" });
  }
}

const site = await serveSite({ "": FRAME, ...Object.fromEntries(samples.map(({ name, page }) => [name, page])) });
const mode = MODES[(process.env.SUREFOOT_MODE ?? "trusted") as Mode];
const judged: ((typeof samples)[number] & { found: string })[] = [];
// One flow visits the samples, and each verdict names the state that was found. After a failure another goes on.
while (judged.length < samples.length) {
  const rest: typeof samples = samples.slice(judged.length);
  const steps = rest.map(({ name, label }) => ({
    do: `go to "${site.url}/${name}"`,
    expect: [`title contains "Shown /${name}."`, `state is ${label}`],
  }));
  const file = join(scratch(), "states.yaml");
  writeFileSync(file, JSON.stringify({ url: `${site.url}/`, timeout: 4, steps }));
  const [run] = results(await surefoot(["run", file, "--json", ...mode])).runs;
  const verdicts: Verdict[] = run?.steps.flatMap((step: { verdicts: Verdict[] }) => step.verdicts.at(-1) ?? []) ?? [];
  if (verdicts.length === 0) throw new Error(`no verdict on ${rest[0]?.name}: ${run?.ending?.summary}`);
  for (const [index, sample] of rest.slice(0, verdicts.length).entries()) {
    const found = /^the state is (\w+)/.exec(verdicts[index]?.explanation ?? "")?.[1] ?? "unknown";
    judged.push({ ...sample, found });
    if (found !== sample.label) console.log(`${sample.name}: ${sample.label} read as ${found}: ${sample.content}`);
  }
}
site.close();

console.log(`| Label, then as found | ${STATES.join(" | ")} |\n|---|${"--:|".repeat(STATES.length)}`);
for (const state of STATES) {
  const counts = STATES.map((as) => judged.filter(({ label, found }) => label === state && found === as).length);
  console.log(`| ${state} | ${counts.join(" | ")} |`);
}
const wrong = judged.filter(({ label, found }) => label !== found);
const right = 1 - wrong.length / judged.length;
console.log(`\n${judged.length - wrong.length} of ${judged.length} right (${(100 * right).toFixed(1)}%)`);
if (right < LEAST_RIGHT || wrong.some(({ label, found }) => label === "error" && found === "success")) {
  process.exitCode = 1;
}
