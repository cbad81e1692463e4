// Records each request's cause, body and response, and passes the cause on to the code that handles the response.

import type { StubAnswer } from "../../../generated/types.ts";
import { afterConstruction, before, wrapMethod } from "../wrap.ts";
import { answerOfXhr, keepAnswer } from "./answers.ts";
import { describeBody, isReadable, outline, outlineOfText, readReply } from "./bodies.ts";
import type { Cause, Causes } from "./causes.ts";
import { type Call, MAX_CALLS, MAX_URL } from "./protocol.ts";

const XHR_EVENTS = "readystatechange progress load error abort timeout loadend".split(" ");
const BODY_READERS = ["json", "text", "blob", "arrayBuffer", "formData"] as const;
/** The same request, made this often in one chain, is polling. */
const POLLING = 3;
/** Requests that ended this long before the baseline have been judged already, and are dropped. */
const JUDGED_MS = 5000;

export interface RequestHooks {
  calls(): Call[];
  setBaseline(at: number): void;
  keepAnswers(isOn: boolean): void;
  recordStubbedForm(url: string, fields: FormData, answer: StubAnswer): void;
  /** Whether a `fetch` was rejected with this value. Such a failure is reported as a request, not as an exception. */
  isFailure(reason: unknown): boolean;
}

interface Tracked {
  call: Call;
  cause: Cause;
  /** How many readers, ours and the page's, have yet to get the body. */
  reading: number;
  /** Removes it from the count that detects polling. */
  uncount(): void;
}

export function hookRequests(
  window: Window & typeof globalThis,
  causes: Causes,
  stubbed: WeakSet<object>,
): RequestHooks {
  let tracked: Tracked[] = [];
  let keepsAnswers = false;
  const failures = new WeakSet<object>();
  const { addEventListener } = window.EventTarget.prototype;
  const { then } = window.Promise.prototype;
  const { now } = Date;

  const start = (verb: unknown, address: unknown, body?: unknown): Tracked => {
    const method = String(verb ?? "GET").toUpperCase();
    const url = absolute(String(address), window.document.baseURI);
    const { sent, digest } = describeBody(body);
    const parent = causes.current();
    const key = `${method} ${url} ${digest}`;
    const count = (parent.requests.get(key) ?? 0) + 1;
    if (parent.requests.size < MAX_CALLS) parent.requests.set(key, count);
    const polling = count >= POLLING && (parent.loop || parent.sites.length > 0);
    const next = causes.next(() => `request ${parent.sites.length}`, polling);
    // A write at the end of the action's countdown belongs to the action. It resets the chain, so that the pauses in a
    // series of writes are not mistaken for a loop.
    const cause = method !== "GET" && next.root === "input" ? { ...next, loop: polling, sites: ["write"] } : next;
    const call: Call = {
      method,
      url,
      origin: causes.origin(cause),
      baselineAt: cause.loop ? null : causes.actionOf(cause),
      started: now(),
      answered: null,
      ended: null,
      status: null,
      beacon: false,
      aborted: false,
      redirect: null,
      sent,
      digest,
      reply: null,
      answer: null,
      follows: parent.answerTo !== undefined,
      changedPage: false,
      detached: false,
      stubbed: false,
    };
    const one = { call, cause: { ...cause, answerTo: call }, reading: 0, uncount: () => parent.requests.delete(key) };
    if (tracked.push(one) > MAX_CALLS) tracked.splice(tracked.indexOf(leastImportant(tracked)), 1);
    return one;
  };

  const answer = (one: Tracked, status: number | null): void => {
    Object.assign(one.call, { answered: now(), ended: now(), status });
    // Repeating a failed write is a retry, not polling.
    if (one.call.method !== "GET" && (status === null || status >= 400)) one.uncount();
  };
  /** Keeps the request open while its body is read. Returns the function to call when that is done. */
  const read = (one: Tracked): (() => void) => {
    one.reading++;
    one.call.ended = null;
    return () => {
      if (--one.reading === 0) one.call.ended = now();
    };
  };
  /** Wraps a promise so that its handlers run under `cause`. Rejections are rethrown, so they stay unhandled. */
  const continuing = (promise: unknown, cause: Cause, note?: (value: unknown, failed: boolean) => void): unknown =>
    then.call(
      promise,
      (value) => {
        note?.(value, false);
        causes.enter(cause);
        return value;
      },
      (reason) => {
        note?.(reason, true);
        causes.enter(cause);
        throw reason;
      },
    );

  const answered = new WeakMap<Response, Tracked>();
  wrapMethod(window, "fetch", (native, args) => {
    if (!causes.awake) return native(...args);
    const [input, options] = args as [Partial<Request> | undefined, RequestInit | undefined];
    const copy = options?.body === undefined ? copyOf(input) : undefined;
    const promise = native(...args);
    const one = start(options?.method ?? input?.method, input?.url ?? input, options?.body);
    const { call } = one;
    call.detached = (options?.keepalive ?? input?.keepalive) === true || (options?.mode ?? input?.mode) === "no-cors";
    if (copy) {
      // Its body is not known yet, so it cannot be counted as a repeat.
      one.uncount();
      copy.text().then(
        (text) => Object.assign(call, describeBody(text)),
        () => {},
      );
    }
    const arrived = window.Promise.resolve(promise);
    const isKept = keepsAnswers && call.method !== "GET";
    return continuing(
      isKept ? then.call(arrived, (response) => keepAnswer(call, response)) : arrived,
      one.cause,
      (result, failed) => {
        if (failed) {
          if (typeof result === "object" && result) failures.add(result);
          call.aborted = (options?.signal ?? input?.signal)?.aborted === true;
          return answer(one, null);
        }
        const response = result as Response;
        answer(one, response?.status ?? 0);
        if (!response?.headers) return;
        answered.set(response, one);
        call.stubbed = stubbed.has(response);
        if (response.redirected) call.redirect = response.url.slice(0, MAX_URL);

        if ((call.method === "GET" && response.status < 400) || !isReadable(response.headers.get("content-type")))
          return;
        const done = read(one);
        void readReply(response).then((reply) => {
          call.reply = reply;
          done();
        });
      },
    );
  });
  for (const name of BODY_READERS) {
    wrapMethod(window.Response.prototype, name, (native, args, response) => {
      if (!causes.awake) return native(...args);
      const one = answered.get(response);
      return continuing(native(...args), causes.current(), one && read(one));
    });
  }
  wrapMethod(window.ReadableStreamDefaultReader.prototype, "read", (native, args) =>
    causes.awake ? continuing(native(...args), causes.current()) : native(...args),
  );

  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  const sent = new WeakMap<XMLHttpRequest, Tracked>();
  afterConstruction<XMLHttpRequest>(window, "XMLHttpRequest", (request) => {
    const handle = (event: Event): void => {
      const one = sent.get(request);
      if (!one) return;
      const { call } = one;
      if (request.readyState === 4 && call.ended === null) {
        answer(one, request.status || null);
        call.stubbed = stubbed.has(request);
        if (request.responseURL && request.responseURL !== call.url)
          call.redirect = request.responseURL.slice(0, MAX_URL);
        if (call.method !== "GET") call.reply = replyOf(request);
        if (keepsAnswers && call.method !== "GET") call.answer = answerOfXhr(request, call.redirect);
      }
      call.aborted ||= event.type === "abort";
      causes.during(event, one.cause);
    };
    if (causes.awake) for (const type of XHR_EVENTS) addEventListener.call(request, type, handle);
  });
  before(window.XMLHttpRequest.prototype, ["open"], (request, args) => {
    opened.set(request, args);
    sent.delete(request);
  });
  before(window.XMLHttpRequest.prototype, ["send"], (request, [body]) => {
    const [method, url] = opened.get(request) ?? [];
    if (causes.awake) sent.set(request, start(method, url, body));
  });
  before(window.Navigator.prototype, ["sendBeacon"], (_, [url]) => {
    if (causes.awake) Object.assign(start("POST", url).call, { ended: now(), beacon: true });
  });

  return {
    calls: () =>
      tracked.map(({ call, cause }) => {
        // A prefetch on hover is not part of the click that followed.
        if (call.origin === "hover" && !causes.mayBeAction(cause)) call.origin = "background";
        return call;
      }),
    setBaseline(at) {
      tracked = tracked.filter(({ call }) => (call.ended ?? at) > at - JUDGED_MS);
    },
    keepAnswers(isOn) {
      keepsAnswers = isOn === true;
    },
    recordStubbedForm(url, fields, { status, body, redirect }) {
      const one = start("POST", url, fields);
      answer(one, status);
      Object.assign(one.call, { stubbed: true, redirect, reply: outlineOfText(body) });
    },
    isFailure: (reason) => failures.has(reason as object),
  };
}

/** The oldest of the least important calls, so that a flood of reads cannot push out a write. */
function leastImportant(tracked: Tracked[]): Tracked {
  const priority = ({ call }: Tracked): number =>
    Number(call.ended === null) * 2 + Number(call.method !== "GET" && call.baselineAt !== null);
  return tracked.reduce((least, one) => (priority(one) < priority(least) ? one : least));
}

/** Sending a `Request` uses its body up, so a copy is taken first. */
export function copyOf(input: Partial<Request> | undefined): Request | undefined {
  const hasText = input?.headers?.has?.("content-type") && isReadable(input.headers.get("content-type"));
  return hasText && input?.method !== "GET" && !input?.bodyUsed && !input?.body?.locked ? input?.clone?.() : undefined;
}

function replyOf(request: XMLHttpRequest): string | null {
  if (request.responseType === "json") return outline(request.response);
  const isText = request.responseType === "" || request.responseType === "text";
  return isText ? outlineOfText(request.responseText) : null;
}

export function absolute(address: string, base: string): string {
  const url = URL.canParse(address, base) ? new URL(address, base).href : address;
  return url.replace(/#.*/s, "").slice(0, MAX_URL);
}
