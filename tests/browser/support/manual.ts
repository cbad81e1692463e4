// Reading the manual, and following its walk-throughs as a reader would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { type Fault, type Shop, serve } from "../../../www/serve.ts";
import { environment, PROGRAM, ROOT, scratch } from "./program.ts";

export interface Block {
  language: string;
  code: string;
}

export const readPage = (page: string): string => readFileSync(join(ROOT, page), "utf8");

function blocksOf(markdown: string): Block[] {
  return [...markdown.matchAll(/```(\w*)\n(.*?)```/gs)].map(([, language = "", code = ""]) => ({ language, code }));
}

/** The first block of code under a heading of the manual. */
export function example(page: string, heading: string): string {
  const [block] = blocksOf(readPage(page).split(`# ${heading}\n`)[1] ?? "");
  if (!block) throw new Error(`${page} has no example under "${heading}"`);
  return block.code;
}

/** A block whose first line is a comment with a path is that file. */
const FILE = /^(?:#|\/\/|<!--) (\S+\.\w+)(?: -->)?\n/;
const SERVER = /^npx tsx www\/serve\.ts (\S+) (\d+)(?: (\S+))?\n$/;
const VARYING = /\d+(\.\d+)? m?s\b|\d+ tokens/g;

/** Follows one page, block by block, in a folder that stands for the checkout. */
export class Reader {
  readonly folder = scratch();
  /** By the port that the page gives them. Each really has a free one. */
  readonly servers = new Map<string, Shop>();
  readonly env: Record<string, string>;
  readonly #blocks: Block[];
  #exports = "";

  constructor(
    private readonly test: TestContext,
    private readonly page: string,
    env: Record<string, string> = {},
  ) {
    this.#blocks = blocksOf(readPage(page));
    this.env = environment({ SUREFOOT_TIMEOUT: "60", SUREFOOT_SESSIONS: join(this.folder, "sessions"), ...env });
    mkdirSync(join(this.folder, "dist"));
    symlinkSync(PROGRAM, join(this.folder, "dist/surefoot"));
    symlinkSync(join(ROOT, "dist/www"), join(this.folder, "dist/www"));
  }

  /**
   * Writes files, starts servers and runs commands, up to a block that is none of these. What a command prints must be
   * the `text` block after it, if there is one. Gives the exit status of each block that starts the program.
   */
  async follow(): Promise<number[]> {
    const statuses: number[] = [];
    for (let block = this.#blocks[0]; block; block = this.#blocks[0]) {
      const file = FILE.exec(block.code)?.[1];
      if (!file && block.language !== "sh") break;
      const code = this.take(block.language);
      const [, root, port, fault] = SERVER.exec(block.code) ?? [];
      if (file) writeFileSync(join(this.folder, file), code);
      else if (root && port) await this.#serve(root, port, fault as Fault | undefined);
      else {
        const { status, output } = await this.shell(code);
        this.#exports += code.match(/^export .*\n/gm)?.join("") ?? "";
        if (this.#blocks[0]?.language === "text") this.sees(output);
        else assert.equal(status, 0, `${code}\n${output}`);
        if (/\bsurefoot /.test(code)) statuses.push(status);
      }
    }
    return statuses;
  }

  /** The next block, with the servers' real addresses. */
  take(language: string): string {
    const block = this.#blocks.shift();
    assert.equal(block?.language, language, `the next block of ${this.page}`);
    return this.address(block.code);
  }

  address(written: string): string {
    return written.replace(/http:\/\/127\.0\.0\.1:(\d+)/g, (url, port) => this.servers.get(port)?.url ?? url);
  }

  /** The next block must be this output, but for times and tokens. A line of `…` in it stands for any lines. */
  sees(output: string): void {
    const steady = (lines: string) => `${lines.replace(VARYING, "#").trimEnd()}\n`;
    const parts = steady(this.take("text")).split(/^ *…\n/m);
    const pattern = parts.map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("(?:.*\n)+");
    assert.ok(
      new RegExp(`^${pattern}$`).test(steady(output)),
      `${this.page} shows\n${parts.join("…\n")}\nnot\n${output}`,
    );
  }

  /** No block of the page may go untried. */
  finish(): void {
    assert.deepEqual(this.#blocks, []);
  }

  async shell(commands: string): Promise<{ status: number; output: string }> {
    const child = spawn("bash", ["-ec", `exec 2>&1\n${this.#exports}${commands}`], {
      cwd: this.folder,
      env: this.env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return { status, output };
  }

  async #serve(root: string, port: string, fault: Fault | undefined): Promise<void> {
    const server = await serve({ root: join(this.folder, root), fault });
    this.test.after(server.close);
    this.servers.set(port, server);
  }
}
