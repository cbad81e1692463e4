// Times the whole journeys, on an idle machine and on a busy one.

import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { installGitea } from "../../truth/apps/gitea.ts";
import { median } from "../results.ts";
import { gitea } from "./gitea.ts";
import type { Journey } from "./journey.ts";
import { installPlaywrightTest, panel, report, scale, steps, suite } from "./notes.ts";

/** Each core is kept busy by this many other processes. */
const RIVALS = 2;

function whileBusy(journey: Journey, title: string): Journey {
  return {
    ...journey,
    title,
    async start() {
      const { stop, ...ways } = await journey.start();
      const loops = Array.from({ length: RIVALS * availableParallelism() }, () =>
        // The kernel shares the processor out among sessions first, so each gets one of its own, as another job would.
        spawn("sh", ["-c", "while :; do :; done"], { detached: true, stdio: "ignore" }),
      );
      const endLoops = (): void => {
        for (const loop of loops) loop.kill();
      };
      process.on("exit", endLoops);
      return { ...ways, stop: () => Promise.all([endLoops(), stop()]) };
    },
  };
}

export const JOURNEYS = {
  steps,
  gitea,
  report,
  panel,
  suite,
  scale,
  busy: whileBusy({ ...gitea, runs: 2 }, "The Gitea flow on a busy machine, over Playwright on the same"),
};
export type JourneyName = keyof typeof JOURNEYS;

export interface Comparison {
  journey: Journey;
  /** The median times. They are NaN if a run failed. */
  measured: number;
  baseline: number;
  error?: string;
}

/** The pass may have no network later. */
export function installFor(names: JourneyName[]): void {
  if (names.includes("gitea") || names.includes("busy")) installGitea();
  if (names.includes("suite")) installPlaywrightTest();
}

export async function compare(name: JourneyName, runs = JOURNEYS[name].runs): Promise<Comparison> {
  const journey = JOURNEYS[name];
  const { stop, ...ways } = await journey.start();
  const times = { measured: [] as number[], baseline: [] as number[] };
  try {
    for (let run = 0; run < runs; run++) {
      for (const way of ["measured", "baseline"] as const) {
        times[way].push(Math.round(await ways[way]()));
        console.error(`${name}, ${way}: ${times[way].at(-1)} ms`);
      }
    }
    return { journey, measured: median(times.measured), baseline: median(times.baseline) };
  } catch (error) {
    console.error(`${name} failed: ${error}`);
    return { journey, measured: Number.NaN, baseline: Number.NaN, error: (error as Error).message };
  } finally {
    await stop();
  }
}
