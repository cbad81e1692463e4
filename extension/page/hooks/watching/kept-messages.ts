// Keeps what a socket received after each message, so that `prove` can give it again without the server.

import type { KeptExchange, SocketFrame } from "../../../generated/types.ts";
import { describeBody } from "./bodies.ts";
import { MAX_ANSWER, MAX_KEPT_MESSAGES } from "./protocol.ts";

/** What comes later than this is not an answer. */
const KEPT_FOR_MS = 10_000;

export class KeptMessages {
  isOn = false;
  readonly #latest = new WeakMap<WebSocket, { frame: SocketFrame; kept: KeptExchange; size: number }>();

  sent(socket: WebSocket, frame: SocketFrame, data: unknown): void {
    if (!this.isOn) return;
    frame.kept = { sent: describeBody(data).sent, answers: [] };
    this.#latest.set(socket, { frame, kept: frame.kept, size: 0 });
  }

  received(socket: WebSocket, data: string | ArrayBuffer | Blob): void {
    const latest = this.#latest.get(socket);
    if (!latest?.frame.kept || Date.now() > latest.frame.at + KEPT_FOR_MS) return;
    const { answers } = latest.kept;
    latest.size += typeof data === "string" ? data.length : "size" in data ? data.size : data.byteLength;
    if (latest.size > MAX_ANSWER || answers.length === MAX_KEPT_MESSAGES) latest.frame.kept = null;
    else if (typeof data === "string") answers.push(`t${data}`);
    else if (!("size" in data)) answers.push(encodeBytes(data));
    else {
      const index = answers.push("b") - 1;
      void data.arrayBuffer().then((bytes) => answers.splice(index, 1, encodeBytes(bytes)));
    }
  }
}

/** One character a byte, so that the core can find a variable's value in it. */
function encodeBytes(bytes: ArrayBuffer): string {
  return `b${Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("")}`;
}

export function decodeMessage(message: string, binaryType: BinaryType): string | ArrayBuffer | Blob {
  if (message.startsWith("t")) return message.slice(1);
  const { buffer } = Uint8Array.from(message.slice(1), (character) => character.charCodeAt(0));
  return binaryType === "blob" ? new Blob([buffer]) : buffer;
}
