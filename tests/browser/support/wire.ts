// What the providers' servers accept, as their documentation and client libraries give it.

import type { IncomingHttpHeaders } from "node:http";

// biome-ignore lint/suspicious/noExplicitAny: a request is unknown JSON, and checking it is this file's job.
export type Json = any;

export class Rejected extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Content {
  system: string;
  text: string;
  image: { type: string; bytes: Buffer; width: number } | undefined;
  schema: Json;
}

function rejectUnless(condition: unknown, message: string, status = 400): void {
  if (!condition) throw new Rejected(status, message);
}

function allowOnly(object: Json, fields: string[]): void {
  for (const field of Object.keys(object)) rejectUnless(fields.includes(field), `Unrecognized argument: ${field}`);
}

function checkStrict(schema: Json): void {
  if (schema === undefined) return;
  allowOnly(schema, [
    "type",
    "properties",
    "required",
    "additionalProperties",
    "enum",
    "items",
    "anyOf",
    "description",
  ]);
  if (schema.type === "object") {
    rejectUnless(schema.additionalProperties === false, "Invalid schema: additionalProperties must be false");
    for (const [name, property] of Object.entries(schema.properties)) {
      rejectUnless(schema.required?.includes(name), `Invalid schema: ${name} must be required`);
      checkStrict(property);
    }
  }
  checkStrict(schema.items);
}

function image(type: string, base64: string): Content["image"] {
  const bytes = Buffer.from(base64, "base64");
  rejectUnless(bytes.toString("base64") === base64, "The image is not valid base64");
  if (type === "image/png" && bytes.toString("latin1", 1, 4) === "PNG") {
    return { type, bytes, width: bytes.readUInt32BE(16) };
  }
  rejectUnless(type === "image/jpeg" && bytes.readUInt16BE(0) === 0xffd8, `The image is not of type ${type}`);
  let at = 2;
  while (![0xffc0, 0xffc2].includes(bytes.readUInt16BE(at))) at += 2 + bytes.readUInt16BE(at + 2);
  return { type, bytes, width: bytes.readUInt16BE(at + 7) };
}

function textOf(content: Json): string {
  if (typeof content === "string") return content;
  const texts = content.filter((part: Json) => part.type === "text").map((part: Json) => part.text);
  rejectUnless(texts.every(Boolean), "Text blocks must not be empty");
  return texts.join("\n");
}

export function readMessages(headers: IncomingHttpHeaders, body: Json): Content {
  rejectUnless(
    ["2026-10-21", "2023-06-01"].includes(`${headers["anthropic-version"]}`),
    "anthropic-version is required",
  );
  const direct = headers["anthropic-dangerous-direct-browser-access"] === "true";
  rejectUnless(direct || !headers.origin, "CORS requests must set the direct browser access header", 401);
  allowOnly(body, ["model", "max_tokens", "system", "messages", "output_config"]);
  allowOnly(body.output_config ?? {}, ["effort", "format"]);
  rejectUnless(body.model && Number.isInteger(body.max_tokens), "model and max_tokens are required");
  const { role, content } = body.messages.at(-1);
  rejectUnless(role === "user", "This model does not support prefill");
  const format = body.output_config?.format;
  rejectUnless(!format || format.type === "json_schema", "output_config.format.type must be json_schema");
  checkStrict(format?.schema);
  const source = content.find((part: Json) => part.type === "image")?.source;
  rejectUnless(!source || source.type === "base64", "Only base64 images are served here");
  const seen = source && image(source.media_type, source.data);
  return { system: textOf(body.system), text: textOf(content), image: seen, schema: format?.schema };
}

export function readChat(body: Json): Content {
  const common = ["model", "messages", "response_format", "store", "max_completion_tokens"];
  if (body.model.startsWith("gpt-4")) allowOnly(body, [...common, "max_tokens", "temperature"]);
  else if (body.model.startsWith("gpt-")) allowOnly(body, [...common, "reasoning_effort", "prompt_cache_options"]);
  else allowOnly(body, [...common, "max_tokens", "reasoning_effort", "provider"]);
  const format = body.response_format;
  rejectUnless(!format || (format.type === "json_schema" && format.json_schema.name), "response_format is malformed");
  if (format?.json_schema.strict) checkStrict(format.json_schema.schema);
  const [system, user] = body.messages;
  rejectUnless(system.role === "system" && user.role === "user", "The roles are out of order");
  const url = user.content.find((part: Json) => part.type === "image_url")?.image_url.url;
  const [, type = "", base64 = ""] = /^data:(.+?);base64,(.*)$/.exec(url ?? "") ?? [];
  const seen = url === undefined ? undefined : image(type, base64);
  return {
    system: textOf(system.content),
    text: textOf(user.content),
    image: seen,
    schema: format?.json_schema.schema,
  };
}

export function writeMessages(text: string): Json {
  return {
    type: "message",
    role: "assistant",
    content: [
      { type: "thinking", thinking: "", signature: "x" },
      { type: "text", text },
    ],
    stop_reason: "end_turn",
    usage: { input_tokens: 400, cache_read_input_tokens: 600, output_tokens: 40 },
  };
}

export function writeChat(text: string): Json {
  return {
    object: "chat.completion",
    choices: [{ index: 0, message: { role: "assistant", content: text, refusal: null }, finish_reason: "stop" }],
    usage: { prompt_tokens: 1000, completion_tokens: 40, total_tokens: 1040 },
  };
}
