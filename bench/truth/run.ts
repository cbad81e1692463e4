// How often each tool passes when nothing was stored, judged by what real applications hold afterwards.
// Usage: ./build.sh bench truth [--apps A,B] [--journeys PATTERN] [--tools A,B] [--faults A,B] [--out FOLDER]

import { appendFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { scratch } from "../../tests/browser/support/program.ts";
import { CONTENDERS, type Entry, proveFlows, writeFlows } from "./contenders.ts";
import { Site } from "./proxy.ts";
import { faultsOf, type Result, report } from "./report.ts";
import { FAULTS } from "./trial.ts";

const text = { type: "string" } as const;
const { values } = parseArgs({ options: { apps: text, journeys: text, tools: text, faults: text, out: text } });
const folder = resolve(values.out ?? scratch());

function chosen<Name extends string>(given: string | undefined, all: readonly Name[]): Name[] {
  const unknown = given?.split(",").find((name) => !all.includes(name as Name));
  if (unknown) throw new Error(`There is no "${unknown}". Choose from ${all.join(", ")}.`);
  return all.filter((name) => given?.split(",").includes(name) ?? true);
}

const applications = readdirSync(join(import.meta.dirname, "apps")).map((file) => file.replace(/\.ts$/, ""));
const tools = chosen(values.tools, Object.keys(CONTENDERS) as (keyof typeof CONTENDERS)[]);
const [sites, entries, found] = [[] as Site[], [] as Entry[], [] as Result[]];
for (const name of chosen(values.apps, applications)) {
  const site = await Site.start((await import(`./apps/${name}.ts`)).start);
  sites.push(site);
  const all = Object.entries(site.application.journeys);
  const own = all.map(([key, journey]) => ({ id: `${name}-${key}`, key, site, journey }));
  entries.push(...own.filter(({ id }) => id.match(values.journeys ?? "")));
}

async function cleanUp(): Promise<void> {
  for (const { trials, application } of sites) {
    for (const name of trials.keys()) await application.cleanUp(name);
    trials.clear();
  }
}

writeFlows(entries, folder);
for (const site of tools.includes("proved") ? sites : []) {
  console.error(
    await proveFlows(
      entries.filter((entry) => entry.site === site),
      folder,
    ),
  );
  await cleanUp();
}
for (const fault of chosen(values.faults, FAULTS)) {
  for (const site of sites) site.fault = fault;
  for (const tool of tools) {
    const said = await CONTENDERS[tool](entries, folder);
    for (const [index, { id, key, site }] of entries.entries()) {
      const trial = [...site.trials.values()].find((trial) => trial.key === key);
      const truth = { stored: (await trial?.stored()) ?? 0, sends: trial?.sends ?? 0, arrivals: trial?.arrivals ?? 0 };
      const result = { id, tool, fault, hasPassed: false, why: "", ...said[index], ...truth };
      found.push(result);
      appendFileSync(join(folder, "results.jsonl"), `${JSON.stringify(result)}\n`);
      for (const wrong of faultsOf(result)) console.error(`${tool}, ${fault}, ${id}: ${wrong}\n${result.why}`.trim());
    }
    console.error(`${tool}, ${fault}: ${said.filter((one) => one.hasPassed).length} of ${said.length} passed`);
    await cleanUp();
  }
}
for (const { application } of sites) application.stop();
console.log(report(found));
process.exit(0);
