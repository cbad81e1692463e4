// Measures how many MiniWoB++ tasks scripted solvers can do through surefoot's observations and actions.

import type { Observation } from "../../extension/generated/types.ts";
import { Page, type Solver } from "./page.ts";
import { choose } from "./selection.ts";
import { session } from "./session.ts";
import { isSolved, serveTasks } from "./site.ts";
import { NO_SOLVER, SOLVERS } from "./solvers/all.ts";

const USAGE = `./build.sh bench reach [--tasks NAME,PREFIX*] [--seeds 1,2] [flags of \`surefoot open\`]
All tasks on seeds 1 to 5 by default. The exit status is 1 if a solver misses.`;

const { tasks, seeds, flags } = choose(USAGE, "1,2,3,4,5");
const site = await serveTasks();
const { call, close } = session(["--provider", "none", "--yes", ...flags]);
let actions = 0;

/** Why the episode was missed, if it was. */
async function play(task: string, seed: number, solver: Solver): Promise<string | undefined> {
  const episode = site.episode(task, seed);
  let page: Page | undefined;
  try {
    const seen = await call<Observation>("open", episode.url);
    page = new Page(call, await episode.utterance, seen);
    await solver(page);
    // Some tasks give their reward when an animation ends.
    if (episode.reward === undefined) await call("verify", 'text "The episode is over"', "--timeout", "10");
    if (!isSolved(episode)) throw new Error(`the reward was ${episode.reward ?? "never given"}`);
    return undefined;
  } catch (error) {
    const story = page ? [page.request, ...page.story.slice(-6)] : [];
    return [`seed ${seed}: ${(error as Error).message}`, ...story].join("\n      ");
  } finally {
    actions += page?.story.length ?? 0;
  }
}

const tally = { solved: 0, missed: 0, "no solver": 0 };
let missedEpisodes = 0;
for (const task of tasks) {
  const solver = SOLVERS[task];
  const misses: string[] = [];
  for (const seed of seeds) {
    const miss = solver && (await play(task, seed, solver));
    if (miss) misses.push(`\n    ${miss}`);
  }
  const result = !solver ? "no solver" : misses.length > 0 ? "missed" : "solved";
  tally[result]++;
  missedEpisodes += misses.length;
  console.log(`${result.padEnd(10)}${task}${solver ? misses.join("") : `: ${NO_SOLVER[task] ?? "none is written"}`}`);
}
close();
site.close();

const episodes = (tally.solved + tally.missed) * seeds.length;
console.log(`
Of ${tasks.length} tasks: ${tally.solved} solved on every seed (${seeds.join(", ")}), ${tally.missed} missed, \
${tally["no solver"]} with no solver
${episodes - missedEpisodes} of ${episodes} episodes solved, with ${actions} actions`);
if (tally.missed > 0) process.exitCode = 1;
