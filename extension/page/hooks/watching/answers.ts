// Keeps the whole answer to a write, so that `prove` can give it again without the server.

import type { StubAnswer } from "../../../generated/types.ts";
import { type Call, MAX_ANSWER } from "./protocol.ts";

const TEXT = /json|xml|javascript|urlencoded|text\/(?!event-stream)|^$/i;

/** A body that takes longer is probably a stream, which the page must get as it comes. */
const BODY_WAIT_MS = 2000;

// Taken now, so that reading a copy passes neither the page's wrappers nor our own hooks.
const { clone, text } = Response.prototype;

/** Holds the response back until its copy has been read, since a page may reload on the status alone. */
export async function keepAnswer(call: Call, response: Response): Promise<Response> {
  await new Promise<unknown>((resolve) => {
    AbortSignal.timeout(BODY_WAIT_MS).onabort = resolve;
    answerOf(response)
      .then((answer) => Object.assign(call, { answer }))
      .then(resolve, resolve);
  });
  return response;
}

async function answerOf(response: Response): Promise<StubAnswer | null> {
  if (response.status === 0 || !TEXT.test(response.headers.get("content-type") ?? "")) return null;
  const body = await text.call(clone.call(response)).catch(() => null);
  return kept(response.status, body, [...response.headers], response.redirected ? response.url : null);
}

export function answerOfXhr(request: XMLHttpRequest, redirect: string | null): StubAnswer | null {
  const isText = request.responseType === "" || request.responseType === "text";
  const body =
    request.responseType === "json" ? JSON.stringify(request.response) : isText ? request.responseText : null;
  const headers = [...request.getAllResponseHeaders().matchAll(/^(.+?): (.*)$/gm)].map(
    ([, name = "", value = ""]): [string, string] => [name, value],
  );
  return kept(request.status, body, headers, redirect);
}

function kept(
  status: number,
  body: string | null,
  all: [string, string][],
  redirect: string | null,
): StubAnswer | null {
  const mediaType = all.find(([name]) => name === "content-type")?.[1] ?? "";
  const headers = all.filter(([name]) => !/^content-(?:type|length|encoding)$/.test(name));
  return body === null || body.length > MAX_ANSWER ? null : { status, body, mediaType, headers, redirect };
}
