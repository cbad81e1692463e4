// Page code's side of the watching hooks. The page can speak on the bridge too, so what comes back is checked, and can
// only say whose doing a change was, or that there is a reason to wait or not to repeat. It can never be an effect.

import type { Timer } from "../../generated/types.ts";
import { type Bridge, openBridge } from "../hooks/bridge.ts";
import {
  type Call,
  MAX_CALLS,
  MAX_ERRORS,
  MAX_TIMERS,
  MAX_URL,
  ORIGINS,
  type Origin,
  type Report,
} from "../hooks/watching/protocol.ts";
import type { Page } from "../page.ts";

export class Hooks {
  #answer: unknown;
  readonly #above: Bridge | undefined;

  constructor(
    private readonly page: Page,
    signal: AbortSignal,
  ) {
    const keep = (answer: unknown): void => {
      this.#answer = answer;
    };
    page.bridge.on("origin", keep, signal);
    page.bridge.on("report", keep, signal);
    if (page.window.frameElement) this.#above = openBridge(page.window.parent as Page["window"]);
    this.#above?.on("origin", keep, signal);
    page.bridge.send("watch", true);
    signal.addEventListener("abort", () => page.bridge.send("watch", false));
  }

  mark(): void {
    this.page.bridge.send("mark");
  }

  /** What the page's code that has just run descends from. Good until the present task ends. */
  origin(): Origin {
    const origin = asOrigin(this.#ask("origin?"));
    // The page around a frame of its own may be the one that changes it, as a rich text editor does.
    return origin === "unknown" && this.#above ? asOrigin(this.#ask("origin?", this.#above)) : origin;
  }

  report(): Report {
    const said = (this.#ask("report?") ?? {}) as Partial<Record<keyof Report, unknown>>;
    return {
      calls: listOf(said.calls, MAX_CALLS).map(asCall),
      timers: listOf(said.timers, MAX_TIMERS).map(asTimer),
      errors: listOf(said.errors, MAX_ERRORS).map((error) => asText(error, 300)),
      stored: said.stored === true,
      // With no hooks, nothing can be ruled out.
      openSocket: said.openSocket !== false,
      scrolledItself: said.scrolledItself === true,
    };
  }

  #ask(question: string, bridge = this.page.bridge): unknown {
    this.#answer = undefined;
    bridge.send(question);
    return this.#answer;
  }
}

/** At most `limit` units, with no half of a surrogate pair, which the core could not read. */
export function asText(value: unknown, limit: number): string {
  return typeof value === "string" ? value.slice(0, limit).toWellFormed() : "";
}

function asCall(value: unknown): Call {
  const call = (value ?? {}) as Partial<Record<keyof Call, unknown>>;
  return {
    method: asText(call.method, 20),
    url: asText(call.url, MAX_URL),
    origin: asOrigin(call.origin),
    started: asWhole(call.started) ?? 0,
    ended: asWhole(call.ended),
    status: asWhole(call.status, 999),
    beacon: call.beacon === true,
  };
}

function asTimer(value: unknown): Timer {
  const timer = (value ?? {}) as Partial<Record<keyof Timer, unknown>>;
  return { set: asWhole(timer.set) ?? 0, length: asWhole(timer.length) ?? 0 };
}

function asOrigin(value: unknown): Origin {
  return ORIGINS.find((origin) => origin === value) ?? "unknown";
}

function asWhole(value: unknown, most = 2 ** 50): number | null {
  return typeof value === "number" && value >= 0 && value <= most ? Math.round(value) : null;
}

function listOf(value: unknown, limit: number): unknown[] {
  return Array.isArray(value) ? value.slice(0, limit) : [];
}
