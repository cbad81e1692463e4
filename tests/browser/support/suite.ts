// Flows on disk, and WebDriver servers to run them on, for the tests of the command line.

import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { scratch } from "./program.ts";

/** A WebDriver server does not know that Chromium needs this as root. */
export const AS_ROOT = process.getuid?.() === 0 ? ["--browser-arg=--no-sandbox"] : [];

export function flow(url: string, ...steps: (string | object)[]): string {
  return `url: ${url}\ntimeout: 60\nsteps:\n${steps.map((step) => `  - ${JSON.stringify(step)}\n`).join("")}`;
}

/** A new folder with these files. */
export function folderOf(files: Record<string, string>): string {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Waits until the stream's output matches the pattern. */
export function waitForOutput(stream: Readable | null, pattern: RegExp): Promise<RegExpExecArray> {
  let text = "";
  return new Promise((found, ended) => {
    stream?.on("data", (more) => {
      text += more;
      const match = pattern.exec(text);
      if (match) found(match);
    });
    stream?.on("close", () => ended(new Error(`${pattern} was never printed:\n${text}`)));
  });
}

export interface Driver {
  url: string;
  /** Its home and temporary folder. */
  home: string;
  /** Kills the server and its browsers together, as when a machine is lost. */
  kill(): void;
}

/** `command` starts chromedriver or geckodriver on a port of its own choice. It gets a folder of its own to work in. */
export async function startDriver(command: string[], host = "127.0.0.1", tries = 3): Promise<Driver> {
  const [program = "", ...args] = command;
  const home = scratch();
  const env = { ...process.env, TMPDIR: home, HOME: home, XDG_CONFIG_HOME: home };
  const child = spawn(program, args, { cwd: home, env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const [, port] = await waitForOutput(
    child.stdout,
    /(?:successfully on port |Listening on [\d.]+:)(\d+)\D|port not available/,
  );
  // chromedriver takes a port that is free for IPv6, and then wants the same one for IPv4.
  if (!port && tries > 1) return startDriver(command, host, tries - 1);
  if (!port) throw new Error(`${program} found no free port`);
  let alive = true;
  const kill = (): void => {
    if (alive && child.pid) process.kill(-child.pid, "SIGKILL");
    alive = false;
  };
  return { url: `http://${host}:${port}`, home, kill };
}
