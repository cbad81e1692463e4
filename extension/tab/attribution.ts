// Matching the requests that the browser saw with the calls that the hooks saw, to learn which are the page's ticking.

import { isSameSite } from "../browser/site.ts";
import type { Request } from "../generated/types.ts";
import type { Call } from "../page/hooks/watching/protocol.ts";

/** How long after its call a request may reach the network. */
const LAG_MS = 3000;
const MAX_HABITS = 100;

export class Attribution {
  /** Verdicts outlive the document that gave them. */
  #verdicts = new Map<string, boolean>();
  /** Addresses that the page reads by itself, for requests whose cause is unknown. */
  readonly #habits = new Set<string>();

  apply(requests: Request[] | undefined, calls: Call[], top: string, markedAt: number | null): Request[] {
    if (!requests) return calls.map((call) => ({ ...requestOf(call, top), hearsay: false }));
    const unmatched = new Set(calls);
    const verdicts = new Map<string, boolean>();
    // Newest first: both lists are cut at their old ends, and there they may differ.
    const judged = requests.toReversed().map((request) => {
      const { method, url, started, purpose } = request;
      const key = `${method} ${url} ${started}`;
      const fits = [...unmatched].filter((call) => call.method === method && url.startsWith(call.url));
      const [call] = fits.sort((a, b) => distance(a, request) - distance(b, request));
      const matched = call && distance(call, request) < LAG_MS && purpose !== "document" && purpose !== "frame";
      if (matched) unmatched.delete(call);
      const origin = matched ? call.origin : "unknown";
      const habit = method === "GET" && purpose !== "document" ? (url.split("?")[0] ?? url) : undefined;
      if (origin !== "unknown") verdicts.set(key, origin === "ticking" || origin === "echo");
      else verdicts.set(key, this.#verdicts.get(key) ?? (habit !== undefined && this.#habits.has(habit)));
      const byItself = origin === "ticking" || (markedAt === null && purpose === "data");
      if (habit && byItself && this.#habits.size < MAX_HABITS) this.#habits.add(habit);
      // Until the page has the answer, it has yet to show what it makes of it.
      const ended =
        matched && request.ended !== null ? call.ended && Math.max(call.ended, request.ended) : request.ended;
      return { ...request, ended, background: request.background || verdicts.get(key) === true };
    });
    this.#verdicts = verdicts;
    // The browser may not have reported it yet, and never will if a service worker answers it.
    const unreported = [...unmatched].filter((call) => call.started >= (markedAt ?? 0) && /^https?:/.test(call.url));
    const pending = unreported.filter((call) => call.ended === null || call.status !== null || call.beacon);
    return [...judged, ...pending.map((call) => requestOf(call, top))].sort((a, b) => a.started - b.started);
  }
}

function distance(call: Call, request: Request): number {
  const lag = request.started - call.started;
  // A call comes before its request, give or take two clocks.
  return (lag < -20 ? LAG_MS : Math.abs(lag)) + (call.url === request.url ? 0 : LAG_MS / 2);
}

function requestOf({ method, url, origin, started, ended, status, beacon }: Call, top: string): Request {
  return {
    method,
    url,
    purpose: beacon ? "beacon" : "data",
    sameSite: isSameSite(url, top),
    started,
    ended,
    status,
    error: ended !== null && status === null && !beacon ? "no answer" : null,
    background: origin === "ticking" || origin === "echo",
    hearsay: true,
  };
}
