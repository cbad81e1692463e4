// A scripted model on loopback. It speaks both wire formats, and rejects what the real servers reject.

import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Content, type Json, Rejected, readChat, readMessages, writeChat, writeMessages } from "./wire.ts";

export { Rejected };

export const KEY = "test-key-5150";

export interface ModelRequest extends Content {
  body: Json;
  headers: IncomingMessage["headers"];
  /** Settles when the answer has gone out, or the caller has hung up. */
  closed: Promise<void>;
}

/**
 * An object is sent as JSON, with `succeeded: true` unless it says otherwise; a string as it is. In both, `@Name`
 * stands for the hint of the listed element of that name. A function may hold the answer back for as long as it likes.
 */
export type Reply = string | Rejected | Record<string, unknown> | ((heard: ModelRequest) => Reply | Promise<Reply>);

export interface ModelOptions {
  /** What the server rejects: structured output, images, or (as Ollama does by default) an extension's origin. */
  refuses?: "schema" | "images" | "extensions";
  /** The server needs no API key. */
  open?: boolean;
}

export interface ModelServer {
  /** Up to and including `/v1`. */
  endpoint: string;
  /** The replies still to come. The last is given again and again. */
  replies: Reply[];
  /** The requests that were well formed. */
  heard: ModelRequest[];
  /** The error message for each request that was rejected. */
  rejected: string[];
  close(): void;
}

export async function serveModel(replies: Reply[] = [], options: ModelOptions = {}): Promise<ModelServer> {
  const server = createServer(async (request, response) => {
    const closed = new Promise<void>((done) => response.on("close", done));
    const [status, body] = await answer(request, closed).then(
      (body) => [200, body],
      (error) => [error.status ?? 400, { type: "error", error: { type: "error", message: error.message } }],
    );
    response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" }).end(JSON.stringify(body));
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const model: ModelServer = {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    replies: [...replies],
    heard: [],
    rejected: [],
    close: () => server.close().closeAllConnections(),
  };

  async function answer(request: IncomingMessage, closed: Promise<void>): Promise<Json> {
    const body = await json(request);
    let heard: ModelRequest;
    try {
      heard = { ...read(request, body, options), body, headers: request.headers, closed };
    } catch (error) {
      model.rejected.push((error as Error).message);
      throw error;
    }
    model.heard.push(heard);
    let reply = colourOf(heard) ?? (model.replies.length > 1 ? model.replies.shift() : model.replies[0]) ?? {};
    while (typeof reply === "function") reply = await reply(heard);
    if (reply instanceof Rejected) throw reply;
    const defaults = { state: "ready", confidence: "high", succeeded: true, explanation: "As expected." };
    const text = withHints(typeof reply === "string" ? reply : JSON.stringify({ ...defaults, ...reply }), heard.text);
    return request.url === "/v1/messages" ? writeMessages(text) : writeChat(text);
  }
  return model;
}

function read({ url, method, headers }: IncomingMessage, body: Json, { refuses, open }: ModelOptions): Content {
  if (method !== "POST" || !["/v1/messages", "/v1/chat/completions"].includes(`${url}`)) {
    throw new Rejected(404, "Not Found");
  }
  if (refuses === "extensions" && headers.origin?.includes("-extension://")) throw new Rejected(403, "");
  const key = headers.authorization?.replace(/^Bearer /, "") ?? headers["x-api-key"];
  if (!open && key !== KEY) throw new Rejected(401, `Incorrect API key provided: ${key}`);
  if (headers["content-type"] !== "application/json") throw new Rejected(415, "Send application/json");
  const content = url === "/v1/messages" ? readMessages(headers, body) : readChat(body);
  if (refuses === "schema" && content.schema) throw new Rejected(400, "response_format is not available");
  if (refuses === "images" && content.image) throw new Rejected(400, "This model does not support image input");
  return content;
}

/** Answers the connection test, which asks for an image's colour, without using up a scripted reply. */
function colourOf({ text, image }: ModelRequest): Reply | undefined {
  if (!text.startsWith("What colour")) return undefined;
  return { colour: image?.bytes.includes(Buffer.from([255, 128, 0])) ? "orange" : "none" };
}

function withHints(reply: string, request: string): string {
  const listed = [...request.matchAll(/^\[([A-Z]{1,3})\] \w+ "(.+?)"/gm)].map(([, hint = "", name = ""]) => ({
    hint,
    name,
  }));
  listed.sort((a, b) => b.name.length - a.name.length);
  return listed.reduce((text, { hint, name }) => text.replaceAll(`@${name}`, hint), reply);
}
