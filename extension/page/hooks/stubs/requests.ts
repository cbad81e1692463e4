// Answers stubbed `fetch`, `XMLHttpRequest` and beacon calls. The watching hooks wrap these, and record them as usual.

import type { StubAnswer } from "../../../generated/types.ts";
import { absolute } from "../watching/requests.ts";
import { before, wrapMethod } from "../wrap.ts";
import type { Stubs } from "./list.ts";

const WITHOUT_BODY = [204, 205, 304];

type Realm = Window & typeof globalThis;

export function stubRequests(window: Realm, stubs: Stubs): void {
  const find = (method: unknown, address: unknown): (StubAnswer & { url: string }) | undefined => {
    const url = absolute(String(address), window.document.baseURI);
    const answer = stubs.answerTo(String(method ?? "GET").toUpperCase(), url);
    return answer && { ...answer, url: answer.redirect ?? url };
  };

  wrapMethod(window, "fetch", (native, args) => {
    const [input, options] = args as [Partial<Request> | undefined, RequestInit | undefined];
    const send = (): unknown => {
      const answer = find(options?.method ?? input?.method, input?.url ?? input);
      if (!answer) return native(...args);
      const { status, body, url, redirect } = answer;
      const response = new window.Response(WITHOUT_BODY.includes(status) ? null : body, {
        status,
        headers: headersOf(answer),
      });
      Object.defineProperties(response, { url: { value: url }, redirected: { value: redirect !== null } });
      stubs.answered.add(response);
      return new window.Promise((resolve) => stubs.later(() => resolve(response)));
    };
    return stubs.isKnown ? send() : new window.Promise((resolve) => stubs.whenKnown(() => resolve(send())));
  });

  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  const overrides = new WeakMap<XMLHttpRequest, string[]>();
  before(window.XMLHttpRequest.prototype, ["open"], (request, args) => {
    opened.set(request, args);
    stubs.answered.delete(request);
    for (const name of overrides.get(request) ?? []) Reflect.deleteProperty(request, name);
  });
  before(window.XMLHttpRequest.prototype, ["abort"], (request) => opened.delete(request));
  wrapMethod(window.XMLHttpRequest.prototype, "send", (native, args, request) => {
    const opening = opened.get(request);
    const [method, address, isAsync = true] = opening ?? [];
    const send = (): unknown => {
      const answer = opening && find(method, address);
      if (!answer) return native(...args);
      const finish = (): void => {
        if (opened.get(request) !== opening) return;
        const members = Object.entries(finishedMembers(window, request, answer));
        overrides.set(
          request,
          members.map(([name]) => name),
        );
        for (const [name, value] of members) Object.defineProperty(request, name, { value, configurable: true });
        stubs.answered.add(request);
        for (const type of ["readystatechange", "load", "loadend"])
          request.dispatchEvent(new window.ProgressEvent(type));
      };
      return isAsync ? stubs.later(finish) : finish();
    };
    return stubs.isKnown || !isAsync ? send() : stubs.whenKnown(() => opened.get(request) === opening && send());
  });

  wrapMethod(window.Navigator.prototype, "sendBeacon", (native, args) =>
    find("POST", args[0]) ? true : native(...args),
  );
}

function headersOf({ headers, mediaType }: StubAnswer): Headers {
  return new Headers([...headers, ["content-type", mediaType]]);
}

/** The members of an `XMLHttpRequest` that has got this answer. */
function finishedMembers(window: Realm, request: XMLHttpRequest, answer: StubAnswer & { url: string }): object {
  const { status, body, mediaType, url } = answer;
  const readers: Record<string, () => unknown> = {
    json: () => window.JSON.parse(body),
    blob: () => new window.Blob([body], { type: mediaType }),
    arraybuffer: () => new window.TextEncoder().encode(body).buffer,
    document: () => new window.DOMParser().parseFromString(body, "text/html"),
  };
  let response: unknown = null;
  try {
    response = (readers[request.responseType] ?? (() => body))();
  } catch {
    // The browser gives null for a body that is not of the type that was asked for.
  }
  return {
    ...{ readyState: 4, status, response, responseText: body, responseURL: url },
    getResponseHeader: (name: string) => headersOf(answer).get(name),
    getAllResponseHeaders: () => [...headersOf(answer)].map(([name, value]) => `${name}: ${value}\r\n`).join(""),
  };
}

/** Shows the answer to a form in place of the page. Scripts in it do not run. */
export function showAnswer(window: Realm, { body, mediaType, redirect }: StubAnswer): void {
  const { document } = window;
  if (redirect) window.location.assign(redirect);
  else if (mediaType.includes("html"))
    document.body.replaceWith(new window.DOMParser().parseFromString(body, "text/html").body);
  else document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent: body }));
}
