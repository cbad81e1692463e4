// Serves a folder and the demo shop's API on loopback, optionally with a fault switched on.

import { once } from "node:events";
import { readFile, realpath, stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join, sep } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { createBackend } from "./shop/backend";
import { FAULTS, type Fault, type Order } from "./shop/model";

export { FAULTS, type Fault, type Order };

export interface ServeOptions {
  root: string;
  port?: number;
  fault?: Fault | undefined;
}

export interface Shop {
  /** The origin, with no trailing slash. */
  url: string;
  orders: Order[];
  close(): Promise<void>;
}

const API = "/shop/api/";
const JSON_TYPE = "application/json";
const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".ico": "image/x-icon",
  ".jpg": "image/jpeg",
  ".js": "text/javascript; charset=utf-8",
  ".json": JSON_TYPE,
  ".map": JSON_TYPE,
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".yaml": "text/plain; charset=utf-8",
};

function send(response: ServerResponse, status: number, body: string | Buffer, type = "text/plain"): void {
  response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(body);
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(302, { location }).end();
}

/** Compares real paths, so that neither `..` nor a symbolic link leads out of the root. */
async function locate(root: string, pathname: string): Promise<string | undefined> {
  try {
    const file = await realpath(join(root, decodeURIComponent(pathname), pathname.endsWith("/") ? "index.html" : ""));
    return file.startsWith(root + sep) ? file : undefined;
  } catch {
    return undefined;
  }
}

export async function serve({ root, port = 0, fault: usualFault }: ServeOptions): Promise<Shop> {
  if (usualFault && !FAULTS.includes(usualFault))
    throw new Error(`Unknown fault "${usualFault}". Use one of: ${FAULTS.join(", ")}`);
  const base = await realpath(root);
  const usual = createBackend(usualFault);
  const faulty = new Map(FAULTS.map((fault) => [fault, createBackend(fault)]));

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname: asked, searchParams } = new URL(request.url ?? "/", "http://127.0.0.1");
    // `/shop-FAULT/` is the same shop with that fault.
    const named = FAULTS.find((name) => asked.startsWith(`/shop-${name}/`));
    const [fault, pathname] = named ? [named, asked.replace(`-${named}`, "")] : [usualFault, asked];
    const { answer } = (named && faulty.get(named)) || usual;
    if (pathname === "/") return redirect(response, "/shop/");
    if (pathname.startsWith(API)) {
      const body = request.method === "POST" ? await json(request).catch(() => undefined) : undefined;
      const reply = await answer(`${request.method} ${pathname.slice(API.length)}`, searchParams, body);
      if (reply) send(response, reply.status, JSON.stringify(reply.body), JSON_TYPE);
      return;
    }
    const file = await locate(base, pathname);
    if (!file) return send(response, 404, "Not found");
    // Relative URLs in a folder's page need the trailing slash.
    if ((await stat(file)).isDirectory()) return redirect(response, `./${basename(pathname)}/`);
    const content = await readFile(file);
    const marked = fault && extname(file) === ".html";
    const body = marked ? content.toString().replace("<html", `<html data-fault="${fault}"`) : content;
    send(response, 200, body, TYPES[extname(file)] ?? "application/octet-stream");
  }

  const server = createServer((request, response) => {
    handle(request, response).catch(() => send(response, 500, "Internal server error"));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    orders: usual.orders,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        // An endless search would otherwise keep the server open.
        server.closeAllConnections();
      }),
  };
}

async function main([root, port = "0", fault]: string[]): Promise<void> {
  try {
    if (!root || !/^\d+$/.test(port)) throw new Error("Usage: npx tsx www/serve.ts ROOT [PORT] [FAULT]");
    console.log((await serve({ root, port: Number(port), fault: fault as Fault | undefined })).url);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  }
}

const entry = await realpath(process.argv[1] ?? "").catch(() => undefined);
if (entry === fileURLToPath(import.meta.url)) await main(process.argv.slice(2));
