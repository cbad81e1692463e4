// Holds `fetch`, `XMLHttpRequest`, beacons and socket messages. These hooks wrap the watching ones, so a write is
// recorded only when it is released, and a refused one is never recorded.

import { describeBody } from "../watching/bodies.ts";
import type { Causes } from "../watching/causes.ts";
import { absolute, copyOf } from "../watching/requests.ts";
import { before, wrapMethod } from "../wrap.ts";
import type { Content, HoldQueue } from "./queue.ts";

const READS = /^(?:GET|HEAD|OPTIONS)$/;

export function holdRequests(window: Window & typeof globalThis, queue: HoldQueue, causes: Causes): void {
  const content = (kind: Content["kind"], verb: unknown, address: unknown, body: unknown): Content => ({
    kind,
    method: String(verb ?? "GET").toUpperCase(),
    url: absolute(String(address), window.document.baseURI),
    ...describeBody(body),
  });
  // An unloading page cannot wait for a decision. The browser's blocking rules still apply.
  let isGoing = false;
  const noteGoing = ({ type }: Event): void => {
    isGoing = type === "pagehide";
  };
  for (const type of ["pagehide", "pageshow"]) window.addEventListener(type, noteGoing, true);
  const holds = (verb: unknown): boolean => queue.isOn && !isGoing && !READS.test(String(verb ?? "GET").toUpperCase());

  wrapMethod(window, "fetch", (native, args) => {
    const [input, options] = args as [Partial<Request> | undefined, RequestInit | undefined];
    const method = options?.method ?? input?.method;
    if (!holds(method)) return native(...args);
    const known = content("request", method, input?.url ?? input, options?.body);
    const copy = options?.body === undefined ? copyOf(input) : undefined;
    // Copy the options, since the page may change them while the write is held.
    const given = options
      ? [input, { ...options, ...("body" in options && { body: snapshot(options.body) }) }]
      : [input];
    return new window.Promise((resolve, reject) => {
      const refuse = (): void => reject(new window.TypeError("Failed to fetch"));
      const whole = copy?.text().then((text) => ({ ...known, ...describeBody(text) }));
      queue.hold(whole ?? known, () => resolve(native(...given)), refuse);
    });
  });

  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  before(window.XMLHttpRequest.prototype, ["open"], (request, args) => opened.set(request, args));
  before(window.XMLHttpRequest.prototype, ["abort"], (request) => opened.delete(request));
  wrapMethod(window.XMLHttpRequest.prototype, "send", (native, [body], request) => {
    const opening = opened.get(request);
    const [method, url, isAsync = true] = opening ?? [];
    if (!holds(method) || !isAsync) return native(body);
    const given = snapshot(body);
    const refuse = (): void => {
      for (const type of ["error", "loadend"]) request.dispatchEvent(new window.ProgressEvent(type));
    };
    queue.hold(content("request", method, url, body), () => opened.get(request) === opening && native(given), refuse);
  });

  wrapMethod(window.Navigator.prototype, "sendBeacon", (native, args) => {
    if (!holds("POST") || window.document.hidden) return native(...args);
    queue.hold(
      content("beacon", "POST", args[0], args[1]),
      () => native(...args),
      () => {},
    );
    return true;
  });

  // A socket's messages keep their order, so what follows a held one waits behind it.
  const lines = new WeakMap<WebSocket, { send(): unknown; mayGo?: boolean }[]>();
  wrapMethod(window.WebSocket.prototype, "send", (native, [data], socket) => {
    const line = lines.get(socket) ?? [];
    const isActions = queue.isOn && causes.actionOf(causes.current()) !== null && socket.readyState === socket.OPEN;
    if (!isActions && line.length === 0) return native(data);
    const [given, cause] = [snapshot(data), causes.current()];
    const message: (typeof line)[number] = {
      send() {
        causes.enter(cause);
        native(given);
      },
    };
    lines.set(socket, line);
    line.push(message);
    const decide = (mayGo: boolean) => (): void => {
      message.mayGo = mayGo;
      for (let next = line[0]; next?.mayGo !== undefined; next = line[0]) {
        line.shift();
        if (next.mayGo) next.send();
      }
    };
    if (!isActions) return decide(true)();
    queue.hold({ ...content("socket", "SOCKET", socket.url, data), url: socket.url }, decide(true), decide(false));
  });
}

/** Copies a mutable body, so that later changes do not affect the held write. */
function snapshot(body: unknown): unknown {
  if (ArrayBuffer.isView(body)) return body.buffer.slice(body.byteOffset, body.byteOffset + body.byteLength);
  if (body instanceof ArrayBuffer) return body.slice(0);
  if (body instanceof URLSearchParams) return new URLSearchParams(body);
  if (!(body instanceof FormData)) return body;
  const copy = new FormData();
  for (const [name, value] of body) copy.append(name, value);
  return copy;
}
