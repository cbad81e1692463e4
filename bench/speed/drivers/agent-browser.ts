// agent-browser's native program, in the loop that its guide teaches. That guide is the system prompt.

import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { SHOWS, VIEWPORT } from "../cases.ts";
import { PEERS } from "../install.ts";
import { CDP, drive } from "./driver.ts";
import { host, type Step } from "./host.ts";

const root = join(PEERS, "agent-browser/node_modules/agent-browser");
const program = join(root, `bin/agent-browser-linux-${process.arch}`);
const system = readFileSync(join(root, "skill-data/core/SKILL.md"), "utf8");
Object.assign(process.env, {
  AGENT_BROWSER_CDP: new URL(CDP).port,
  AGENT_BROWSER_NO_VERSION_CHECK: "1",
  AGENT_BROWSER_SOCKET_DIR: process.cwd(),
});

async function run(...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { maxBuffer: 2 ** 28 })).stdout;
}

async function act(step: Step): Promise<undefined> {
  if (step.verb === "wait") await run("wait", "--text", SHOWS.result);
  else if (step.verb === "type") await run("fill", `@${step.ref}`, step.text);
  else await run("click", `@${step.ref}`);
}

// Its install script, which is not run, would do this.
chmodSync(program, 0o755);
await run("set", "viewport", `${VIEWPORT.width}`, `${VIEWPORT.height}`);
// The first command starts a daemon, which leaves this process group.
const daemon = Number(readFileSync("default.pid", "utf8"));
process.on("exit", () => process.kill(daemon, "SIGKILL"));

await drive({
  open: (url) => run("open", url),
  work: (job) => host(job, { system, act, observe: () => run("snapshot", "-i") }),
});
