// A model's score on MiniWoB++: `surefoot do` on each episode, judged by the task's own reward.

import { results, start } from "../../tests/browser/support/program.ts";
import { choose, leave } from "./selection.ts";
import { session } from "./session.ts";
import { isSolved, serveTasks } from "./site.ts";

const USAGE = `./build.sh bench model [--tasks NAME,PREFIX*] [--seeds 1,2] [flags of \`surefoot do\`]
All tasks on seed 1 by default. The key comes from the environment, as for \`surefoot do\`.`;

const { tasks, seeds, flags } = choose(USAGE, "1");
const site = await serveTasks();
const chosen = tasks.flatMap((task) => seeds.map((seed) => ({ task, seed, preview: site.episode(task, seed) })));

// A task generates its request only when its page opens, and `do` needs it before that.
const reader = session(["--provider", "none"]);
for (const { preview } of chosen) {
  await reader.call("open", preview.url);
  await preview.utterance;
}
reader.close();

const scores: { solved: boolean; claimed: boolean; steps: number; calls: number; read: number; written: number }[] = [];
console.log("| Task | Seed | Reward | Surefoot said | Steps | Model calls | Tokens in | Tokens out |");
console.log("|---|--:|--:|---|--:|--:|--:|--:|");
for (const { task, seed, preview } of chosen) {
  const episode = site.episode(task, seed);
  // With the preamble, a request such as `Click button ONE.` is not taken for a plain step, which needs no model.
  const objective = `Do this page's task: ${await preview.utterance}`;
  const args = ["do", objective, "--url", episode.url, "--allow", "127.0.0.1", "--yes", "--json", ...flags];
  const { child, ended } = start(args, { env: process.env as Record<string, string> });
  child.stderr?.pipe(process.stderr);
  const outcome = await ended;
  const run = outcome.status === 0 || outcome.status === 1 ? results(outcome).runs[0] : undefined;
  if (!run) {
    console.error(`${task} could not be run, so the pass stops here.`);
    process.exitCode = outcome.status ?? 3;
    break;
  }
  const { inputTokens: read, outputTokens: written } = run.usage;
  const [steps, calls] = [run.steps.filter((step) => step.sends > 0).length, run.modelCalls];
  scores.push({ solved: isSolved(episode), claimed: run.ending?.status === "passed", steps, calls, read, written });
  const cells = [task, seed, episode.reward ?? "none", run.ending?.status, steps, calls, read, written];
  console.log(`| ${cells.join(" | ")} |`);
}
site.close();
if (scores.length === 0) leave("No episode was run.", Number(process.exitCode));

const count = (holds: (score: (typeof scores)[number]) => boolean): number => scores.filter(holds).length;
const mean = (key: "steps" | "calls" | "read" | "written", digits = 0): string =>
  (scores.reduce((sum, score) => sum + score[key], 0) / scores.length).toFixed(digits);
const solved = count(({ solved }) => solved);
console.log(`
Solved, by the task's reward: ${solved} of ${scores.length} (${((100 * solved) / scores.length).toFixed(1)}%)
Success claimed that the reward denies: ${count(({ solved, claimed }) => claimed && !solved)}
Solved, but reported as failed: ${count(({ solved, claimed }) => solved && !claimed)}
An episode, on average: ${mean("steps", 1)} steps, ${mean("calls", 1)} model calls, \
${mean("read")} tokens in, ${mean("written")} tokens out`);
