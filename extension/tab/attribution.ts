// Matches the requests that the browser saw with the calls that the hooks saw, to learn each one's cause and bodies.

import type { Request } from "../generated/types.ts";
import type { Call } from "../page/hooks/watching/protocol.ts";
import { isSameSite } from "./same-site.ts";

/** How long after its call a request may reach the network. */
const LAG_MS = 3000;
const MAX_BACKGROUND_KEYS = 100;

/** `orphaned`: its document has unloaded or is unresponsive, so no more will be learnt about it. */
export type HookedCall = Call & { orphaned?: boolean };

/** The default fields of a request that has only just started. */
export const BARE_REQUEST = {
  ended: null,
  status: null,
  error: null,
  background: false,
  unconfirmed: false,
  aborted: false,
  redirect: null,
  baselineAt: null,
  onLoad: false,
  answered: null,
  sent: "",
  digest: 0,
  reply: null,
  answer: null,
  follows: false,
  changedPage: false,
  detached: false,
} satisfies Partial<Request>;

export class Attribution {
  /** What was learnt about each request, kept after its document has unloaded. */
  #known = new Map<string, { call: HookedCall | undefined; background: boolean }>();
  /** Requests that the page has made by itself. A matching request of unknown cause counts as background. */
  readonly #backgroundKeys = new Set<string>();

  apply(requests: Request[] | undefined, calls: HookedCall[], top: string, baselineAt: number | null): Request[] {
    if (!requests) return calls.map((call) => ({ ...requestOf(call, top), unconfirmed: false }));
    const unmatched = new Set(calls);
    const known = new Map<string, { call: HookedCall | undefined; background: boolean }>();
    // Newest first, because both lists drop their oldest entries and may disagree there.
    const judged = requests.toReversed().map((request) => {
      const key = `${request.method} ${request.url} ${request.started}`;
      const before = this.#known.get(key);
      const call = takeMatch(request, unmatched) ?? (before?.call && { ...before.call, orphaned: true });
      const background = this.#isBackground(request, call, before?.background, baselineAt);
      known.set(key, { call, background });
      const merged = call ? withCall(request, call) : request;
      const isKnownBackground = background && call?.origin === "unknown";
      return {
        ...merged,
        baselineAt: isKnownBackground ? null : merged.baselineAt,
        background: request.background || background,
      };
    });
    this.#known = known;
    // Keep calls that the browser has not reported. It never will if a service worker answers or a policy blocks them.
    const unreported = [...unmatched].filter(
      (call) => (call.stubbed || call.started >= (baselineAt ?? 0)) && /^https?:/.test(call.url),
    );
    const relevant = unreported.filter(
      (call) => call.method !== "GET" || call.status !== null || (call.ended === null && !call.orphaned),
    );
    return [...judged, ...relevant.map((call) => requestOf(call, top))].sort((a, b) => a.started - b.started);
  }

  #isBackground(
    request: Request,
    call: Call | undefined,
    was: boolean | undefined,
    baselineAt: number | null,
  ): boolean {
    const { method, url, purpose } = request;
    const origin = call?.origin ?? "unknown";
    const read = method === "GET" && purpose !== "document" ? url.split("?")[0] : undefined;
    const key = read ?? (call && `${method} ${url} ${call.digest}`);
    const background =
      origin === "unknown"
        ? (was ?? this.#backgroundKeys.has(key ?? ""))
        : origin === "background" || origin === "action_loop";
    const byItself =
      (origin === "background" && call?.baselineAt === null) || (baselineAt === null && purpose === "data");
    if (key && byItself && this.#backgroundKeys.size < MAX_BACKGROUND_KEYS) this.#backgroundKeys.add(key);
    return background;
  }
}

function takeMatch(request: Request, calls: Set<HookedCall>): HookedCall | undefined {
  const { method, url, purpose } = request;
  if (purpose === "document" || purpose === "frame") return undefined;
  const fits = [...calls].filter((call) => !call.stubbed && call.method === method && url.startsWith(call.url));
  // Identical requests that start together reach the network in the order of their calls.
  const [call] = fits.reverse().sort((a, b) => distance(a, request) - distance(b, request));
  return call && distance(call, request) < LAG_MS && calls.delete(call) ? call : undefined;
}

function distance(call: Call, request: Request): number {
  const lag = request.started - call.started;
  // A call precedes its request, apart from a small difference between the two clocks.
  const otherStatus = call.status && request.status && call.status !== request.status && !call.redirect;
  return (
    (lag < -20 ? LAG_MS : Math.abs(lag)) + (call.url === request.url ? 0 : LAG_MS / 2) + (otherStatus ? LAG_MS / 4 : 0)
  );
}

/** Keeps the browser's status, and adds the cause and the bodies from the hooks. */
function withCall(request: Request, call: HookedCall): Request {
  // The request counts as open until the page has the response too, since it has yet to react to it.
  const endedInPage = call.ended ?? (call.orphaned ? request.ended : null);

  const ended = request.ended === null ? null : endedInPage && Math.max(endedInPage, request.ended);
  return {
    ...request,
    ...factsOf(call),
    ended,
    aborted: request.aborted || call.aborted,
    redirect: call.redirect ?? request.redirect,
  };
}

function factsOf(
  call: Call,
): Pick<
  Request,
  "baselineAt" | "onLoad" | "answered" | "sent" | "digest" | "reply" | "answer" | "follows" | "changedPage" | "detached"
> {
  const { baselineAt, origin, answered, sent, digest, reply, answer, follows, changedPage, detached } = call;
  return {
    baselineAt,
    onLoad: origin === "loading",
    answered,
    sent,
    digest,
    reply,
    answer,
    follows,
    changedPage,
    detached,
  };
}

function requestOf(call: HookedCall, top: string): Request {
  const { method, url, origin, started, status, beacon, redirect } = call;
  const cutOff = call.orphaned === true && call.answered === null && !beacon;
  const ended = call.ended ?? (call.orphaned ? started : null);
  return {
    method,
    url,
    purpose: beacon ? "beacon" : "data",
    sameSite: isSameSite(url, top),
    started,
    ended,
    status: status || null,
    error: ended === null || status || beacon ? null : status === 0 ? "the page may not read it" : "no answer",
    aborted: call.aborted || cutOff,
    redirect,
    background: origin === "background" || origin === "action_loop",
    unconfirmed: !call.stubbed,
    ...factsOf(call),
  };
}
