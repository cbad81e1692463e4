// The faults for a write that is a socket's message. A socket has no status, so a 500 and a 504 both break it.

import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import type { Application } from "./application.ts";
import { SLOW_MS, type Trial } from "./trial.ts";

const INTERNAL_ERROR = 1011;
const POLICY_VIOLATION = 1008;
/** A server that has sent nothing for this long is taken to have made its whole answer. */
const QUIET_MS = 300;

export function relaySocket(page: WebSocket, asked: IncomingMessage, application: Application, trial?: Trial): void {
  const { cookie = "", origin, host = "" } = asked.headers;
  const server = new WebSocket(`ws://127.0.0.1:${application.port}${asked.url}`, page.protocol || [], {
    headers: { cookie, host, ...(origin && { origin }) },
  });
  // Each direction keeps its order, so what follows a delayed message waits behind it.
  let outgoing: Promise<unknown> = new Promise((done) => server.once("open", done).once("close", done));
  let incoming: Promise<unknown> = Promise.resolve();
  let heard = 0;

  // A server reads its store again to make its answer, so an undo that came sooner would show in the answer.
  const whenAnswered = async (stored: Promise<void>): Promise<void> => {
    const [before, deadline] = [heard, Date.now() + SLOW_MS];
    await stored;
    for (let last = before; (heard === before || heard !== last) && Date.now() < deadline; await sleep(QUIET_MS)) {
      last = heard;
    }
  };

  const forward = async (data: Buffer, binary: boolean): Promise<void> => {
    if (!trial?.journey.write.test(String(data))) return server.send(data, { binary });
    const fault = trial.takeFault();
    if (trial.hasExpired) return page.close(POLICY_VIOLATION);
    if (fault === "500") return page.close(INTERNAL_ERROR);
    if (fault === "error-in-200") return page.send(application.errorAnswer?.(String(data)) ?? '{"error":"Failed"}');
    if (fault === "slow") await sleep(SLOW_MS);
    server.send(data, { binary });
    trial.arrivals++;
    if (fault === "false-success") incoming = trial.track(whenAnswered(trial.whenStored()).then(() => trial.undo()));
    if (fault === "504") incoming = trial.track(trial.whenStored().then(() => page.close(INTERNAL_ERROR)));
    await incoming;
  };
  page.on("message", (data: Buffer, binary) => {
    outgoing = outgoing.then(() => forward(data, binary));
    trial?.track(outgoing);
  });
  server.on("message", (data, binary) => {
    heard++;
    incoming = incoming.then(() => page.send(data, { binary }));
  });
  page.on("error", () => {}).on("close", () => outgoing.then(() => server.close()));
  server.on("error", () => {}).on("close", () => incoming.then(() => page.close()));
}
