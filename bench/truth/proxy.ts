// Stands between the browser and an application. It starts each trial, counts its write, and puts a fault on it.

import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import type { Application, StartApplication } from "./application.ts";
import { relaySocket } from "./sockets.ts";
import { type Fault, SLOW_MS, Trial } from "./trial.ts";

const COOKIE = "bench-trial";
const SIGN_IN = "/__sign-in";

export class Site {
  readonly trials = new Map<string, Trial>();
  /** The fault for the trials that start from now on. */
  fault: Fault = "none";
  origin = "";
  application!: Application;

  static async start(startApplication: StartApplication): Promise<Site> {
    const site = new Site();
    const server = createServer((asked, answer) =>
      site.#handle(asked, answer).catch((error) => {
        console.error(`${asked.method} ${asked.url}: ${error}`);
        answer.destroy();
      }),
    );
    const sockets = new WebSocketServer({ noServer: true });
    server.on("upgrade", (asked, socket, head) => {
      const trial = site.#trialOf(asked);
      if (trial?.hasExpired) return void socket.end("HTTP/1.1 401 Unauthorized\r\n\r\n");
      sockets.handleUpgrade(asked, socket, head, (page) => relaySocket(page, asked, site.application, trial));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    site.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    site.application = await startApplication(site.origin);
    return site;
  }

  /** The address that prepares a journey under this name, signs the browser in, and leads to the first page. */
  startOf(journey: string, name: string): string {
    return `${this.origin}/__start/${journey}/${name}`;
  }

  #trialOf(asked: IncomingMessage): Trial | undefined {
    return this.trials.get(asked.headers.cookie?.match(`${COOKIE}=(\\w+)`)?.[1] ?? "");
  }

  async #handle(asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    const [, journey, name] = asked.url?.match(/^\/__start\/([\w-]+)\/(\w+)$/) ?? [];
    if (journey && name) return this.#begin(journey, name, answer);
    const send = (status: number, type: string, body: string): void =>
      void answer.writeHead(status, { "content-type": type }).end(body);
    if (asked.url === SIGN_IN) return send(200, "text/html", "<h1>Sign in</h1><label>Email <input></label>");

    const [body, trial] = [await buffer(asked), this.#trialOf(asked)];
    const write = `${asked.method} ${asked.url} ${body}`;
    const isWrite = trial?.journey.write.test(write) ?? false;
    const fault = trial && isWrite ? trial.takeFault() : "none";
    if (fault === "500") return send(500, "text/plain", "Internal Server Error");
    if (fault === "error-in-200") {
      const message = "The change could not be saved.";
      if (asked.headers["sec-fetch-mode"] === "navigate") return send(200, "text/html", `<h1>Error</h1><p>${message}`);
      return send(200, "application/json", this.application.errorAnswer?.(write) ?? JSON.stringify({ error: message }));
    }
    if (trial?.hasExpired) {
      const { cookies, localStorage } = this.application;
      if (!cookies && !localStorage) return void answer.writeHead(302, { location: SIGN_IN }).end();
      delete asked.headers.authorization;
      const isKept = (pair: string): boolean => !Object.hasOwn(cookies ?? {}, pair.split("=")[0] ?? "");
      asked.headers.cookie = asked.headers.cookie?.split("; ").filter(isKept).join("; ");
    }

    const relay = async (): Promise<void> => {
      if (fault === "slow") await sleep(SLOW_MS);
      const { method, url: path, headers } = asked;
      const sent = request({ host: "127.0.0.1", port: this.application.port, method, path, headers, agent: false });
      const [given] = (await once(sent.end(body), "response")) as [IncomingMessage];
      const head = (): ServerResponse => answer.writeHead(given.statusCode ?? 502, given.headers);
      if (!trial || !isWrite) return void given.pipe(head().on("close", () => given.destroy()));
      const whole = await buffer(given);
      if (!trial.hasExpired) trial.arrivals++;
      if (fault === "false-success") await trial.undo();
      if (fault === "504") send(504, "text/plain", "Gateway Timeout");
      else head().end(whole);
    };
    await (trial && isWrite ? trial.track(relay()) : relay());
  }

  async #begin(key: string, name: string, answer: ServerResponse): Promise<void> {
    const { journeys, cookies, localStorage } = this.application;
    const journey = journeys[key];
    if (!journey) throw new Error(`there is no journey "${key}"`);
    const trial = this.trials.get(name) ?? new Trial(key, journey, name, this.fault);
    this.trials.set(name, trial);
    const location = await trial.firstPage;
    const pairs = Object.entries({ ...cookies, [COOKIE]: name });
    answer.setHeader(
      "set-cookie",
      pairs.map(([key, value]) => `${key}=${value}; Path=/`),
    );
    if (!localStorage) return void answer.writeHead(302, { location }).end();
    const items = typeof localStorage === "function" ? localStorage(name) : localStorage;
    const script = `Object.assign(localStorage, ${JSON.stringify(items)}); location.replace(${JSON.stringify(location)})`;
    answer.writeHead(200, { "content-type": "text/html" }).end(`<script>${script}</script>`);
  }
}
