// Records what an action sent over WebSockets and other channels, and what came back.

import type { SocketFrame } from "../../../generated/types.ts";
import { afterConstruction, before } from "../wrap.ts";
import { outlineOfText } from "./bodies.ts";
import type { Cause, Causes } from "./causes.ts";
import { KeptMessages } from "./kept-messages.ts";
import { MAX_FRAMES, MAX_URL } from "./protocol.ts";

/** A message received within this time of one sent may be its reply. */
const ANSWER_WITHIN_MS = 30_000;
/** Messages received this long after the last one sent are samples of what the server pushes unasked. */
const UNASKED_AFTER_MS = 3000;
const MAX_SHAPES = 50;
const MAX_PARSED = 200_000;
/** The codes with which a server closes a socket in good order because it could not handle a message. */
const FAULT_CODES = [1002, 1003, 1007, 1008, 1009, 1011, 1012, 1013, 1014];
const PACKET = /^\d+(?:\/[\w/-]*,\d*)?(?=\[)/;

const REPLY_PACKET = "43";

export interface Sockets {
  frames(): SocketFrame[];
  isAnyOpen(): boolean;
  kept: KeptMessages;
}

/** An incoming message counts as background, unless it may be the reply to one that the action sent. */
export function hookSockets(window: Window & typeof globalThis, causes: Causes, noteSideEffect: () => void): Sockets {
  const { addEventListener } = window.EventTarget.prototype;
  const asked = new WeakMap<object, Cause>();
  const live = new Set<{ readyState?: number; connectionState?: string }>();
  const isAnyOpen = (): boolean => {
    for (const one of live) if ((one.readyState ?? 0) > 1 || one.connectionState === "closed") live.delete(one);
    return live.size > 0;
  };
  const keep = (socket: object): void => {
    isAnyOpen();
    if (live.size < 20) live.add(socket);
  };

  let frames: SocketFrame[] = [];
  const kept = new KeptMessages();
  const logs = new WeakMap<WebSocket, { sentAt: number; shapes: Map<string, number> }>();
  const note = (socket: WebSocket, kind: SocketFrame["kind"], data?: unknown, more?: Partial<SocketFrame>): void => {
    const text = typeof data === "string" && data.length < MAX_PARSED ? outlineOfText(data) : null;
    const frame: SocketFrame = {
      url: socket.url.slice(0, MAX_URL),
      kind,
      at: Date.now(),
      text,
      packet: typeof data === "string" ? (PACKET.exec(data)?.[0] ?? "") : "",
      baselineAt: null,
      direct: false,
      usual: false,
      kept: null,
      ...more,
    };
    if (kind === "sent") kept.sent(socket, frame, data);
    if (frames.push(frame) <= MAX_FRAMES) return;
    const priority = (one: SocketFrame): number =>
      one.kind !== "received" || one.packet.startsWith(REPLY_PACKET) ? 2 : Number(!one.usual && one.text !== null);
    const least = frames
      .slice(0, MAX_FRAMES / 2)
      .reduce((least, one) => (priority(one) < priority(least) ? one : least));
    frames = frames.filter((one) => one !== least);
  };
  const logOf = (socket: WebSocket): { sentAt: number; shapes: Map<string, number> } => {
    const known = logs.get(socket);
    if (known) return known;
    const log = { sentAt: 0, shapes: new Map<string, number>() };
    logs.set(socket, log);
    addEventListener.call(socket, "message", (event) => {
      if (!causes.awake) return;
      const { data } = event as MessageEvent;
      kept.received(socket, data);
      const since = Date.now() - log.sentAt;
      const shape =
        typeof data === "string"
          ? data
              .slice(0, 80)
              .replace(/[\d.-]+/g, "0")
              .slice(0, 30)
          : "";
      const seen = log.shapes.get(shape) ?? 0;
      if (since > UNASKED_AFTER_MS && shape && log.shapes.size < MAX_SHAPES) log.shapes.set(shape, seen + 1);
      if (since < ANSWER_WITHIN_MS) note(socket, "received", data, { usual: seen > 1 });
    });
    addEventListener.call(socket, "close", (event) => {
      const { wasClean, code } = event as CloseEvent;
      const isFault = !wasClean || FAULT_CODES.includes(code);
      if (Date.now() - log.sentAt < ANSWER_WITHIN_MS && isFault) note(socket, "broken");
    });
    return log;
  };

  for (const name of ["WebSocket", "EventSource", "Worker", "BroadcastChannel"]) {
    afterConstruction<EventTarget>(window, name, (channel) => {
      const opener = causes.awake && causes.mayBeAction() ? causes.current() : undefined;
      if (opener) asked.set(channel, opener);
      addEventListener.call(channel, "message", (event) => {
        const question = asked.get(channel);
        causes.during(event, causes.begin(question && causes.mayBeAction(question) ? "unknown" : "page"));
      });
      if (name !== "WebSocket") return;
      keep(channel);
      logOf(channel as WebSocket);
      // What a page sends when its socket opens has the same cause as the opening.
      addEventListener.call(channel, "open", (event) => causes.during(event, opener ?? causes.begin("page")));
    });
  }
  afterConstruction<object>(window, "RTCPeerConnection", keep);

  const send = (channel: object): void => {
    if (!causes.awake || !causes.mayBeAction()) return;
    asked.set(channel, causes.current());
    noteSideEffect();
  };
  before<WebSocket>(window.WebSocket.prototype, ["send"], (socket, [data]) => {
    keep(socket);
    send(socket);
    const cause = causes.current();
    const baselineAt = causes.actionOf(cause);
    if (!causes.awake || baselineAt === null || cause.loop || socket.readyState === socket.CONNECTING) return;
    logOf(socket).sentAt = Date.now();
    note(socket, "sent", data, { baselineAt, direct: cause.root === "input" });
    // The browser silently drops a message sent on a closed socket.
    if (socket.readyState !== socket.OPEN) note(socket, "broken");
  });
  before(window.RTCDataChannel?.prototype, ["send"], send);
  for (const kind of [window.Worker, window.BroadcastChannel, window.ServiceWorker]) {
    before<object>(kind?.prototype, ["postMessage"], send);
  }

  return {
    frames() {
      frames = frames.filter(({ at }) => at > Date.now() - 2 * ANSWER_WITHIN_MS);
      return frames;
    },
    isAnyOpen,
    kept,
  };
}
