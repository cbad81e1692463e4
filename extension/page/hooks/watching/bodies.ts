// Makes bounded excerpts of request and response bodies, for the core to judge.

import { MAX_BODY } from "./protocol.ts";

/** A longer response is bulk data, and is not read. */
const MAX_READ = 2_000_000;
const MAX_DIGESTED = 100_000;
/** Servers often send JSON as HTML or as plain text. */
const READABLE = /json|text\/(?:plain|html)|urlencoded|graphql|^$/i;

// Taken now, so that reading a copy passes neither the page's wrappers nor our own hooks.
const { parse, stringify } = JSON;
const { clone } = Response.prototype;
const { read } = ReadableStreamDefaultReader.prototype;

export function isReadable(contentType: string | null): boolean {
  return READABLE.test(contentType ?? "");
}

/** The start of a request's body, and a hash to tell bodies apart. */
export function describeBody(body: unknown): { sent: string; digest: number } {
  const text = textOf(body);
  let digest = text.length;
  for (let at = 0; at < Math.min(text.length, MAX_DIGESTED); at++) digest = (digest * 31 + text.charCodeAt(at)) >>> 0;
  return { sent: text.slice(0, MAX_BODY), digest };
}

function textOf(body: unknown): string {
  const kind = Object.prototype.toString.call(body);
  if (typeof body === "string" || kind === "[object URLSearchParams]") return String(body);
  if (kind === "[object FormData]") {
    const fields = [...(body as FormData)].map(([name, value]) => [
      name,
      typeof value === "string" ? value : value.name,
    ]);
    return String(new URLSearchParams(fields));
  }
  if (ArrayBuffer.isView(body) || kind === "[object ArrayBuffer]") {
    const bytes = ArrayBuffer.isView(body)
      ? new Uint8Array(body.buffer, body.byteOffset, body.byteLength)
      : new Uint8Array(body as ArrayBuffer);
    return new TextDecoder().decode(bytes.subarray(0, MAX_DIGESTED));
  }
  const { name = "", size } = (body ?? {}) as Partial<File>;
  return size === undefined ? "" : `${name} ${size}`;
}

/** A pruned excerpt of a response, read from a clone so that the page still gets all of it. */
export async function readReply(response: Response): Promise<string | null> {
  try {
    const reader = clone.call(response).body?.getReader();
    const decoder = new TextDecoder();
    let text = "";
    while (reader && text.length < MAX_READ) {
      const { done, value } = await read.call(reader);
      if (done) return outlineOfText(text);
      text += decoder.decode(value, { stream: true });
    }
    reader?.cancel().catch(() => {});
  } catch {
    // The request was aborted, which is recorded elsewhere.
  }
  return null;
}

/** JSON is pruned and stays JSON. Other text is clipped. */
export function outlineOfText(text: string): string {
  // Skip a packet type or an anti-XSSI prefix, which some protocols put before the JSON.
  const [prefix = ""] = /^(?:\d+(?:\/[\w/-]*,\d*)?|\)\]\}',?\s*)(?=[[{])/.exec(text) ?? [];
  try {
    return outline(parse(text.slice(prefix.length)));
  } catch {
    // For HTML, the core needs to know only whether it is a login page.
    const asksPassword = text.match(/<input[^>]{1,300}type=["']?password/gi)?.length === 1;
    return asksPassword ? '<input type="password">' : text.slice(0, 200);
  }
}

export function outline(json: unknown): string {
  for (const [depth, width] of [
    [5, 30],
    [4, 8],
    [2, 8],
  ] as const) {
    const text = stringify(prune(json, depth, width)) ?? "";
    if (text.length <= MAX_BODY) return text;
  }
  return stringify(prune(json, 1, 0)).slice(0, MAX_BODY);
}

function prune(value: unknown, depth: number, width: number): unknown {
  if (typeof value === "string") return value.slice(0, depth > 0 && width > 0 ? 200 : 40).toWellFormed();
  if (typeof value !== "object" || value === null) return value;
  const isList = Array.isArray(value);
  // A truncated value must still look non-empty.
  if (depth === 0) return Object.keys(value).length > 0 ? ["…"] : [];
  if (isList) return value.slice(0, width).map((item) => prune(item, depth - 1, width));
  const fields = Object.entries(value).slice(0, 40);
  return Object.fromEntries(fields.map(([key, item]) => [key.slice(0, 40), prune(item, depth - 1, width)]));
}
