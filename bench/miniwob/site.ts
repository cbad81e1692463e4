// MiniWoB++'s pages, fetched from PyPI into target/ and served on loopback, with the outcome of each episode.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { transformSync } from "esbuild";
import { ROOT } from "../../tests/browser/support/program.ts";

const CACHE = join(ROOT, "target/bench/miniwob-1.1.0");
const PAGES = join(CACHE, "miniwob/html");
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

export interface Episode {
  url: string;
  /** What the task asks for, once its page has been opened. */
  utterance: Promise<string>;
  /** The task's own, from -1 to 1, with no deduction for time. The first counts, so a reload gives no second try. */
  reward?: number;
}

export interface Site {
  episode(task: string, seed: number): Episode;
  close(): void;
}

/** The names of all tasks. The first call fetches them. */
export function allTasks(): string[] {
  if (!existsSync(PAGES)) {
    const pinned = ["--no-deps", "--require-hashes", "-r", join(import.meta.dirname, "requirements.txt")];
    try {
      execFileSync("python3", ["-m", "pip", "install", "--quiet", "--no-compile", "--target", CACHE, ...pinned]);
    } catch (cause) {
      throw new Error("MiniWoB++ could not be fetched. It takes Python 3.10 or later, pip and PyPI", { cause });
    }
  }
  return readdirSync(join(PAGES, "miniwob"))
    .map((file) => file.replace(/\.html$/, ""))
    .sort();
}

export async function serveTasks(): Promise<Site> {
  const source = readFileSync(join(import.meta.dirname, "shim.ts"), "utf8");
  const shim = `<script>${transformSync(source, { loader: "ts", format: "iife" }).code}</script>`;
  const episodes: { episode: Episode; start(utterance: string): void }[] = [];
  const server = createServer(async (request, response) => {
    // Parsing takes out any `..`.
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    const [, id, what] = /^\/episodes\/(\d+)\/(start|end)$/.exec(path) ?? [];
    const known = episodes[Number(id)];
    if (known && request.method === "POST") {
      const body = await text(request);
      if (what === "start") known.start(body);
      else known.episode.reward ??= Number(body);
      return response.writeHead(204).end();
    }
    const [file, type] = [join(PAGES, path), TYPES[extname(path)]];
    if (!type || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": type, "cache-control": "max-age=3600" }).write(readFileSync(file));
    return response.end(path.endsWith(".html") ? shim : "");
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    episode(task, seed) {
      let start = (_: string): void => {};
      const utterance = new Promise<string>((told) => {
        start = told;
      });
      const episode = { url: `${origin}/miniwob/${task}.html?seed=${seed}&episode=${episodes.length}`, utterance };
      episodes.push({ episode, start });
      return episode;
    },
    close: () => server.close().closeAllConnections(),
  };
}

/** MiniWoB++'s own strict rule: partial credit is no success. */
export function isSolved({ reward }: Episode): boolean {
  return reward === 1;
}
