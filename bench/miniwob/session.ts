// One browser for many episodes, driven through the program's session commands.

import { spawnSync } from "node:child_process";
import { environment, PROGRAM, scratch, surefoot } from "../../tests/browser/support/program.ts";

/** Gives what a command prints with `--json`. A step that fails is an answer; a command that cannot run is thrown. */
export type Call = <Answer>(...args: string[]) => Promise<Answer>;

/** `flags` are given to `open`. The browser ends with `close`, or with this process. */
export function session(flags: string[] = []): { call: Call; close(): void } {
  // A busy machine must not turn a success into a miss.
  const env = { SUREFOOT_SESSIONS: scratch(), SUREFOOT_TIMEOUT: process.env.SUREFOOT_TIMEOUT ?? "60" };
  const close = (): void => void spawnSync(PROGRAM, ["close"], { env: environment(env) });
  process.prependListener("exit", close).on("SIGINT", () => process.exit(130));
  process.on("SIGTERM", () => process.exit(143));
  const call: Call = async (...args) => {
    const { status, stdout, stderr } = await surefoot([...args, "--json", ...(args[0] === "open" ? flags : [])], {
      env,
    });
    if (status === 0 || (status === 1 && args[0] !== "open")) return JSON.parse(stdout);
    throw new Error(`${args.join(" ")}: ${stderr.trim() || stdout}`);
  };
  return { call, close };
}
