// One loopback server for the pages and the scripted model, so that one clock times both.

import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Model } from "./model.ts";
import { LOGIN_MS, PAGES, SPINNER_MS, TELLS_PAINTED } from "./pages.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

let docs: string | undefined;

/** The large docs page is a real one: that of `Vec`, as installed with Rust. */
export function rustDocs(): string {
  docs ??= join(execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim(), "share/doc/rust/html");
  if (!existsSync(docs)) throw new Error("The docs case needs Rust's own docs. Run: rustup component add rust-docs");
  return docs;
}

export class Site {
  url = "";
  model: Model | undefined;
  /** What each submission of the login form held. */
  logins: unknown[] = [];
  readonly #words = new EventEmitter();

  async listen(): Promise<void> {
    const server = createServer((request, response) =>
      this.#answer(request).then(
        ([type, body]) => response.writeHead(200, { "content-type": type }).end(body),
        (error) => response.writeHead(error.code === "ENOENT" ? 404 : 400).end(String(error)),
      ),
    );
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  /** The one thing that the page with this query tells the server, once `cause` has been done. */
  async word(query: string, cause: () => Promise<void>): Promise<number | null> {
    const heard = once(this.#words, query).then(([word]) => word as number | null);
    await cause();
    const word = await Promise.race([heard, sleep(60_000, undefined)]);
    if (word === undefined) throw new Error("the page did not report to the server");
    return word;
  }

  async #answer(request: IncomingMessage): Promise<[type: string, body: string | Buffer]> {
    const { pathname, search } = new URL(request.url ?? "", this.url);
    if (pathname === "/v1/chat/completions" && this.model) {
      return ["application/json", JSON.stringify(await this.model.answer(await text(request)))];
    }
    if (pathname.startsWith("/docs/")) {
      const type = TYPES[extname(pathname)] ?? "application/octet-stream";
      const file = await readFile(join(rustDocs(), pathname.slice("/docs/".length)));
      return [type, type === "text/html" ? file + TELLS_PAINTED : file];
    }
    switch (pathname) {
      case "/api/login":
        this.logins.push(await json(request));
        return sleep(LOGIN_MS, ["text/plain", "ok"]);
      case "/api/report":
        return sleep(SPINNER_MS, ["text/plain", "ok"]);
      case "/word":
        this.#words.emit(search, await json(request));
        return ["text/plain", "ok"];
    }
    const page = PAGES[pathname];
    if (!page) throw Object.assign(new Error(`there is no ${pathname}`), { code: "ENOENT" });
    return ["text/html", page];
  }
}
