// Sets each kind of control in each UI library by its natural sentence, and judges by the value that the application holds.
// Usage: ./build.sh bench widgets [--libraries A,B] [--kinds A,B] [--modes trusted,page,firefox,playwright]

import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import {
  describeRun,
  findChromium,
  MODES,
  type Mode,
  results,
  scratch,
  surefoot,
} from "../../tests/browser/support/program.ts";
import type { Site } from "../../tests/browser/support/site.ts";
import { KINDS, type Kind } from "./kinds.ts";
import { bundle, LIBRARIES } from "./site.ts";

type Score = "right" | "missed" | "false pass" | "repeat";

interface Cell {
  library: string;
  name: string;
  kind: Kind;
  site: Site;
}

const PLAYWRIGHT_TIMEOUT = 3000;

const list = (all: string[]) => ({ type: "string", default: all.join(",") }) as const;
const options = {
  libraries: list(LIBRARIES),
  kinds: list(Object.keys(KINDS)),
  modes: list(["trusted", "page", "playwright"]),
};
const { values } = parseArgs({ options });

const cells: Cell[] = [];
for (const library of values.libraries.split(",")) {
  const { kinds, serve } = await bundle(library);
  for (const [name, kind] of Object.entries(KINDS)) {
    if (kinds.includes(name) && values.kinds.split(",").includes(name))
      cells.push({ library, name, kind, site: await serve() });
  }
}

function score({ kind, site }: Cell, passed: boolean, sends: number[]): Score {
  const saves = site.events.splice(0);
  if (saves.length > 1 || sends.some((count) => count > 1)) return "repeat";
  return !passed ? "missed" : saves[0] === `save ${kind.value}` ? "right" : "false pass";
}

async function withSurefoot(mode: Mode): Promise<Score[]> {
  const cwd = scratch();
  for (const { library, name, kind, site } of cells) {
    const steps = [...kind.steps, { do: 'click "Save"', expect: 'text "Did save"' }];
    writeFileSync(
      join(cwd, `${library}-${name}.yaml`),
      JSON.stringify({ url: `${site.url}/#${name}`, steps }, null, 2),
    );
  }
  const jobs = ["--jobs", String(availableParallelism() + 1)];
  const outcome = await surefoot(["run", ".", "--json", ...jobs, ...MODES[mode]], { cwd });
  const { runs } = results(outcome);
  if (runs.length === 0) throw new Error(outcome.stderr);
  return cells.map((cell) => {
    const run = runs.find(({ file }) => file?.replace("./", "") === `${cell.library}-${cell.name}.yaml`);
    const saves = cell.site.events.join(", ");
    const result = score(cell, run?.ending?.status === "passed", run?.steps.map((step) => step.sends) ?? []);
    if (result !== "right")
      console.error(`${cell.library} ${cell.name}, ${mode}: ${result} [${saves}]\n${run && describeRun(run)}\n`);
    return result;
  });
}

async function withPlaywright(): Promise<Score[]> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const scores: Score[] = [];
  for (const cell of cells) {
    const page = await browser.newPage();
    await page.goto(`${cell.site.url}/#${cell.name}`);
    page.setDefaultTimeout(PLAYWRIGHT_TIMEOUT);
    const save = async (): Promise<void> => {
      await cell.kind.playwright(page);
      await page.locator("#save").click();
      await page.getByText("Did save").waitFor();
    };
    scores.push(
      score(
        cell,
        await save().then(
          () => true,
          () => false,
        ),
        [],
      ),
    );
    await page.close();
  }
  await browser.close();
  return scores;
}

const columns = new Map<string, Score[]>();
for (const mode of values.modes.split(","))
  columns.set(mode, await (mode in MODES ? withSurefoot(mode as Mode) : withPlaywright()));
for (const { site } of cells) site.close();

function row(label: string, isIn: (cell: Cell) => boolean, wanted: Score): string {
  const counts = [...columns.values()].map(
    (scores) => cells.filter((cell, at) => isIn(cell) && scores[at] === wanted).length,
  );
  return `| ${[label, wanted === "right" ? cells.filter(isIn).length : "", ...counts].join(" | ")} |`;
}

console.log(`| Library | Controls | ${[...columns.keys()].join(" | ")} |\n|---|--:|${"--:|".repeat(columns.size)}`);
for (const library of values.libraries.split(","))
  console.log(row(library, (cell) => cell.library === library, "right"));
console.log(
  [
    row("All", () => true, "right"),
    row("False passes", () => true, "false pass"),
    row("Repeats", () => true, "repeat"),
  ].join("\n"),
);
