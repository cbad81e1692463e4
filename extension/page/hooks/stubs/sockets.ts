// Answers a socket's message in the server's place, for `prove`. The watching hooks wrap this, and record it as usual.

import { decodeMessage } from "../watching/kept-messages.ts";
import { wrapMethod } from "../wrap.ts";
import type { Stubs } from "./list.ts";

const INTERNAL_ERROR = 1011;

export function stubSockets(window: Window & typeof globalThis, stubs: Stubs): void {
  const breakOff = (socket: WebSocket): void => {
    const showAsBroken = (event: Event): void => {
      event.stopImmediatePropagation();
      socket.dispatchEvent(new window.CloseEvent("close", { code: INTERNAL_ERROR, wasClean: false }));
    };
    socket.addEventListener("close", showAsBroken, { capture: true, once: true });
    socket.close();
  };

  wrapMethod(window.WebSocket.prototype, "send", (native, args, socket) => {
    const answer = stubs.takeNext("SOCKET", socket.url);
    if (!answer) return native(...args);
    if (answer.status >= 500) return breakOff(socket);
    const { origin } = new URL(socket.url);
    for (const message of JSON.parse(answer.body) as string[]) {
      const data = decodeMessage(message, socket.binaryType);
      stubs.later(() => socket.dispatchEvent(new window.MessageEvent("message", { data, origin })));
    }
  });
}
