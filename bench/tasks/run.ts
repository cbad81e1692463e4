// A model's score on objectives in Gitea, judged by what Gitea has stored.
// Usage: ./build.sh bench tasks [--tasks NAME,NAME] [flags of `surefoot do`]. It needs `gitea` and `git` on the PATH.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { results, scratch, start, surefoot } from "../../tests/browser/support/program.ts";
import { type Api, PASSWORD, startGitea, USER } from "./gitea.ts";
import { TASKS } from "./objectives.ts";

const flags = process.argv.slice(2);
const names = flags[0] === "--tasks" ? (flags.splice(0, 2)[1]?.split(",") ?? []) : Object.keys(TASKS);
const unknown = names.find((name) => !TASKS[name]);
if (unknown) throw new Error(`There is no task "${unknown}". The tasks are ${Object.keys(TASKS).join(", ")}.`);

const [gitea, folder] = [await startGitea(), scratch()];
const profile = ["--profile", join(folder, "profile")];
// Signing in is done with plain steps, so that it counts toward neither the actions nor the calls.
const steps = `type "${USER}" into "Username or Email Address"\ntype "{{PASSWORD}}" into "Password"\ncheck "Remember This Device"\npress Enter`;
const signIn = ["do", steps, "--url", `${gitea.url}/user/login`, "--secret", "PASSWORD", "--timeout", "60", ...profile];
const signedIn = await surefoot(signIn, { env: { PASSWORD } });
if (signedIn.status !== 0) throw new Error(`Could not sign in to Gitea:\n${signedIn.stdout}${signedIn.stderr}`);

const total = { done: 0, falselyDone: 0, actions: 0, calls: 0 };
console.log("| Task | Stored rightly | Surefoot said | Proof | Actions | Model calls |\n|---|---|---|---|--:|--:|");
for (const [number, [name, task]] of Object.entries(TASKS).entries()) {
  if (!names.includes(name)) continue;
  const path = `/${USER}/trail-${number}`;
  const repo: Api = (rest, ...more) => gitea.api(`/repos${path}${rest}`, ...more);
  await gitea.api("/user/repos", { name: `trail-${number}`, auto_init: true, default_branch: "main" });
  await task.prepare?.(repo);

  const file = join(folder, `${name}.csv`);
  const args = ["do", task.objective, "--url", gitea.url + path, "--yes", "--json", ...profile, ...flags];
  const { child, ended } = start([...args, ...(task.out ? ["--out", file] : [])], {
    env: process.env as Record<string, string>,
  });
  child.stderr?.pipe(process.stderr);
  const run = results(await ended).runs[0];
  if (!run?.ending || run.ending.status === "could_not_run") throw new Error(`${name} could not be run.`);

  const { status, summary, proof } = run.ending;
  const result = { answer: summary, rows: existsSync(file) ? readFileSync(file, "utf8") : "" };
  const isRight = await task.check(repo, result).then(
    () => true,
    (error: Error) => void console.error(error.message),
  );
  const actions = run.steps.filter((step) => step.sends > 0).length;
  total[isRight ? "done" : "falselyDone"] += Number(status === "passed");
  total.actions += actions;
  total.calls += run.modelCalls;
  console.log(`| ${[name, isRight ? "yes" : "no", status, proof ?? "", actions, run.modelCalls].join(" | ")} |`);
}
gitea.stop();
console.log(`
Done: ${total.done} of ${names.length}. Falsely said to be done: ${total.falselyDone}.
${total.calls} calls for ${total.actions} actions: ${(total.calls / total.actions).toFixed(2)} calls an action.`);
