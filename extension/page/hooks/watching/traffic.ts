// Requests and sockets: who made each, and the cause of the code that handles the answer.

import type { Cause, Causes } from "./causes.ts";
import { type Call, MAX_CALLS, MAX_URL } from "./protocol.ts";
import { afterConstruction, before, wrapMethod } from "./wrap.ts";

const XHR_EVENTS = "readystatechange progress load error abort timeout loadend".split(" ");
const BODY_READERS = ["json", "text", "blob", "arrayBuffer", "formData"] as const;
/** The same request, made this often in one lineage, is polling. */
const POLLING = 3;

export interface Traffic {
  calls(): Call[];
  hasOpenSocket(): boolean;
}

interface Made {
  call: Call;
  cause: Cause;
}

export function hookTraffic(window: Window & typeof globalThis, causes: Causes, noteTrace: () => void): Traffic {
  const made: Made[] = [];
  const { addEventListener } = window.EventTarget.prototype;
  const { then } = window.Promise.prototype;
  const { now } = Date;

  const start = (verb: unknown, address: unknown): Made => {
    const method = String(verb ?? "GET").toUpperCase();
    const url = absolute(String(address), window.document.baseURI);
    const parent = causes.current();
    const count = (parent.requests.get(method + url) ?? 0) + 1;
    if (parent.requests.size < MAX_CALLS) parent.requests.set(method + url, count);
    const polling = count >= POLLING && (parent.loop || parent.sites.length > 0);
    const cause = causes.next(() => `request ${parent.sites.length}`, polling);
    // A write that ends the action's countdown or animation is the action's own, and is waited for.
    const judged = method !== "GET" && cause.root === "input" ? { ...cause, loop: polling } : cause;
    const call = {
      method,
      url,
      origin: causes.origin(judged),
      started: now(),
      ended: null,
      status: null,
      beacon: false,
    };
    if (made.length >= MAX_CALLS) {
      const idle = made.findIndex((old) => old.call.ended !== null);
      made.splice(Math.max(idle, 0), 1);
    }
    made.push({ call, cause: judged });
    return { call, cause: judged };
  };

  /** A promise like this one, whose handlers have the cause. Nothing is caught, so a rejection stays unhandled. */
  const continuing = (promise: unknown, cause: Cause, note?: (value: unknown) => void): unknown =>
    then.call(
      promise,
      (value) => {
        note?.(value);
        causes.enter(cause);
        return value;
      },
      (reason) => {
        note?.(undefined);
        causes.enter(cause);
        throw reason;
      },
    );

  const answered = new WeakMap<Response, Call>();
  wrapMethod(window, "fetch", (native, args) => {
    const answer = native(...args);
    if (!causes.awake) return answer;
    const [input, options] = args as [Partial<Request> | undefined, RequestInit | undefined];
    const { call, cause } = start(options?.method ?? input?.method, input?.url ?? input);
    return continuing(window.Promise.resolve(answer), cause, (response) => {
      call.ended = now();
      call.status = (response as Response | undefined)?.status ?? null;
      if (response) answered.set(response as Response, call);
    });
  });
  for (const name of BODY_READERS) {
    wrapMethod(window.Response.prototype, name, (native, args, response) => {
      if (!causes.awake) return native(...args);
      // A page that is reading the body does not have its answer yet.
      const call = answered.get(response);
      if (call) call.ended = null;
      return continuing(native(...args), causes.current(), () => {
        if (call) call.ended = now();
      });
    });
  }
  wrapMethod(window.ReadableStreamDefaultReader.prototype, "read", (native, args) =>
    causes.awake ? continuing(native(...args), causes.current()) : native(...args),
  );

  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  const sent = new WeakMap<XMLHttpRequest, Made>();
  afterConstruction<XMLHttpRequest>(window, "XMLHttpRequest", (request) => {
    const handle = (event: Event): void => {
      const { call, cause } = sent.get(request) ?? {};
      if (!call || !cause) return;
      if (request.readyState === 4) Object.assign(call, { ended: now(), status: request.status || null });
      causes.during(event, cause);
    };
    if (causes.awake) for (const type of XHR_EVENTS) addEventListener.call(request, type, handle);
  });
  before(window.XMLHttpRequest.prototype, ["open"], (request, args) => {
    opened.set(request, args);
    sent.delete(request);
  });
  before(window.XMLHttpRequest.prototype, ["send"], (request) => {
    const [method, url] = opened.get(request) ?? [];
    if (causes.awake) sent.set(request, start(method, url));
  });
  before(window.Navigator.prototype, ["sendBeacon"], (_, [url]) => {
    if (causes.awake) Object.assign(start("POST", url).call, { ended: now(), beacon: true });
  });

  const sockets = hookSockets(window, causes, noteTrace);
  return {
    calls: () =>
      made.map(({ call, cause }) => {
        // What a hover fetched ahead was no part of the click that followed.
        if (call.origin === "approach" && !causes.mayBeOwn(cause)) call.origin = "ticking";
        return call;
      }),
    hasOpenSocket: sockets,
  };
}

/** A message is ticking, unless the action has sent one that it may be the answer to. */
function hookSockets(window: Window & typeof globalThis, causes: Causes, noteTrace: () => void): () => boolean {
  const { addEventListener } = window.EventTarget.prototype;
  const asked = new WeakMap<object, Cause>();
  const live = new Set<{ readyState?: number; connectionState?: string }>();
  const isOpen = (): boolean => {
    for (const one of live) if ((one.readyState ?? 0) > 1 || one.connectionState === "closed") live.delete(one);
    return live.size > 0;
  };
  const keep = (socket: object): void => {
    isOpen();
    if (live.size < 20) live.add(socket);
  };

  for (const name of ["WebSocket", "EventSource", "Worker", "BroadcastChannel"]) {
    afterConstruction<EventTarget>(window, name, (channel) => {
      if (name === "WebSocket") keep(channel);
      if (causes.awake && causes.mayBeOwn()) asked.set(channel, causes.current());
      addEventListener.call(channel, "message", (event) => {
        const question = asked.get(channel);
        causes.during(event, causes.begin(question && causes.mayBeOwn(question) ? "unknown" : "page"));
      });
    });
  }
  afterConstruction<object>(window, "RTCPeerConnection", keep);

  const send = (channel: object): void => {
    if (!causes.awake || !causes.mayBeOwn()) return;
    asked.set(channel, causes.current());
    noteTrace();
  };
  before(window.WebSocket.prototype, ["send"], (socket) => {
    keep(socket);
    send(socket);
  });
  before(window.RTCDataChannel?.prototype, ["send"], send);
  for (const kind of [window.Worker, window.BroadcastChannel, window.ServiceWorker]) {
    before<object>(kind?.prototype, ["postMessage"], send);
  }
  return isOpen;
}

function absolute(address: string, base: string): string {
  const url = URL.canParse(address, base) ? new URL(address, base).href : address;
  return url.replace(/#.*/s, "").slice(0, MAX_URL);
}
