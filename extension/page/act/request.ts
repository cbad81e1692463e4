// Sends the request of a `send` step from this document, with its cookies.

import type { OwnAnswer, OwnRequest, Stub } from "../../generated/types.ts";
import type { Page } from "../page.ts";

const MAX_ANSWER = 1_000_000;
/** A call to a frame must not take long, so the host asks for the answer again and again. */
const LONGEST_WAIT_MS = 1000;
/** The header in which frameworks want their token against forged requests, and the cookie or `<meta>` that has it. */
const TOKENS = {
  "X-CSRF-Token": "csrf-token",
  "X-XSRF-TOKEN": "XSRF-TOKEN",
  "X-CSRFToken": "csrftoken",
  "X-CSRF-TOKEN": "_csrf",
};

export type RequestCalls = {
  startRequest(request: OwnRequest): true;
  /** The answer to the latest request, or null if it has not come yet. */
  answer(): Promise<OwnAnswer | null>;
  /** For a host that has no other way to the hooks. */
  setStubs(stubs: Stub[]): true;
};

export function requestCalls(page: Page): RequestCalls {
  let latest = Promise.resolve<OwnAnswer>({ status: null, body: "the page was left before it came", redirect: null });
  return {
    startRequest(request) {
      latest = send(page, request);
      return true;
    },
    answer: () =>
      Promise.race([latest, new Promise<null>((resolve) => setTimeout(() => resolve(null), LONGEST_WAIT_MS))]),
    setStubs(stubs) {
      page.bridge.send("stubs", stubs);
      return true;
    },
  };
}

async function send(page: Page, { method, url, body, mediaType }: OwnRequest): Promise<OwnAnswer> {
  const isOwnOrigin = new URL(url).origin === page.window.origin;
  try {
    const headers = { ...(body !== null && { "Content-Type": mediaType }), ...(isOwnOrigin && tokens(page)) };
    const response = await fetch(url, { method, body, headers, credentials: "include", cache: "no-store" });
    const text = (await response.text()).slice(0, MAX_ANSWER).toWellFormed();
    return { status: response.status, body: text, redirect: response.redirected ? response.url : null };
  } catch (error) {
    const hint = isOwnOrigin
      ? ""
      : "; a page may reach another origin only if that allows it with CORS, so `go to` it first";
    return { status: null, body: `${(error as Error).message}${hint}`, redirect: null };
  }
}

function tokens({ document }: Page): Record<string, string> {
  const cookies = new URLSearchParams(document.cookie.replaceAll("; ", "&").replaceAll("+", "%2B"));
  const found = Object.entries(TOKENS).flatMap(([header, name]) => {
    const token = document.querySelector(`meta[name="${name}"]`)?.getAttribute("content") ?? cookies.get(name);
    return token ? [[header.toLowerCase(), token]] : [];
  });
  return Object.fromEntries(found.reverse());
}
