// A loopback site for a test: its pages, and the events that they log.

import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { build } from "esbuild";
import { WebSocketServer } from "ws";
import { ROOT } from "./program.ts";

export interface Site {
  /** With no slash at its end. */
  url: string;
  /** The same server under another site's name. */
  other: string;
  events: string[];
  close(): void;
}

// `log` is synchronous, so that events arrive in order, and before the page can leave.
const PAGE_HELPERS = `
function log(event) {
  const request = new XMLHttpRequest();
  request.open("GET", "/api?event=" + encodeURIComponent(event), false);
  request.send();
}
function show(text) {
  return document.body.appendChild(Object.assign(document.createElement("p"), { textContent: text }));
}
function did(event) {
  log(event);
  return show("Did " + event);
}
function post(event, ms = 0, status = 200) {
  return fetch("/api?" + new URLSearchParams({ ms, status, ...(event && { event }) }), { method: "POST" });
}
function socket(onAnswer) {
  const line = new WebSocket("ws://" + location.host);
  line.onmessage = ({ data }) => onAnswer(data);
  const open = new Promise((resolve) => (line.onopen = resolve));
  return (event, ms, answer) => {
    const send = () => line.send(JSON.stringify({ logs: event, ms, answer }));
    line.readyState ? send() : open.then(send);
  };
}`;

/** Without an icon, the browser requests one at any moment, and that request could be taken for a step's effect. */
const ICON = '<link rel="icon" href="data:,">';
const TYPES: Record<string, string> = { ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };
const BUNDLED = /<script bundle>([\s\S]*?)<\/script>/g;

/** `pages[""]` is served at `/`, and each other at its name. docs/development.md lists what else is there. */
export async function serveSite(pages: Record<string, string>, headers: Record<string, string> = {}): Promise<Site> {
  const bundles: string[] = [];
  const server = createServer((request, response) => {
    answer(request, response).catch((error) => response.writeHead(500).end(String(error)));
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  const site: Site = {
    url: `http://127.0.0.1:${port}`,
    other: `http://localhost:${port}`,
    events: [],
    close: () => server.close().closeAllConnections(),
  };

  new WebSocketServer({ server }).on("connection", (line) => {
    line.on("message", async (message) => {
      const { logs, ms, answer, close, push } = JSON.parse(String(message));
      site.events.push(logs);
      if (push) line.send(push);
      if (close) return line.close(await setTimeout(ms, close, { ref: false }));
      line.send(await setTimeout(ms, answer, { ref: false }));
    });
  });
  const tried = new Set<string | undefined>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams: query } = new URL(request.url ?? "/", site.url);
    const name = pathname.slice(1);
    const send = (type: string, body: string | Buffer, more = {}): void => {
      const fixed = { "content-type": type, "cache-control": "no-store", "access-control-allow-origin": "*" };
      response.writeHead(Number(query.get("status") ?? 200), { ...fixed, ...more }).end(body);
    };
    request.resume();
    site.events.push(...query.getAll("event"));
    if (query.has("ms")) await setTimeout(Number(query.get("ms")), undefined, { ref: false });
    const page = pages[name];
    if (query.has("first") && !tried.has(request.url)) {
      tried.add(request.url);
      response.writeHead(Number(query.get("first"))).end();
    } else if (query.has("json")) send("application/json", query.get("json") ?? "");
    else if (page !== undefined && TYPES[extname(name)]) send(`${TYPES[extname(name)]}; charset=utf-8`, page);
    else if (page !== undefined) {
      const head = `<!doctype html><meta charset="utf-8"><title>${name || "Start"}</title>${ICON}<script src="/kit.js"></script>`;
      const linked = expand(page, site).replace(BUNDLED, (_, source) => {
        return `<script src="/bundle?n=${bundles.push(source) - 1}"></script>`;
      });
      send("text/html; charset=utf-8", `${head}<body>${linked}`, headers);
    } else if (name === "api" || name === "collect") send("text/plain", "ok");
    else if (name === "kit.js") send("text/javascript", PAGE_HELPERS);
    else if (name === "bundle") send("text/javascript; charset=utf-8", await bundle(bundles[Number(query.get("n"))]));
    else if (name === "redirect") response.writeHead(302, { location: query.get("to") ?? "/" }).end();
    else if (name === "hang-up") request.socket.destroy();
    else if (name === "download") {
      send("text/plain", "a file", { "content-disposition": `attachment; filename="${query.get("name")}"` });
    } else if (name.startsWith("npm/")) {
      const file = await readFile(join(ROOT, "node_modules", name.slice(4)));
      send(`${TYPES[extname(name)] ?? "application/octet-stream"}; charset=utf-8`, file);
    } else response.writeHead(name === "favicon.ico" ? 204 : 404).end();
  }
  return site;
}

export function expand(text: string, site: Site): string {
  return text.replaceAll("$SITE", site.url).replaceAll("$OTHER", site.other);
}

async function bundle(contents = ""): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, loader: "jsx", resolveDir: ROOT },
    bundle: true,
    write: false,
    minify: true,
    jsx: "automatic",
    tsconfigRaw: { compilerOptions: { jsxImportSource: "react" } },
  });
  return outputFiles[0]?.text ?? "";
}
