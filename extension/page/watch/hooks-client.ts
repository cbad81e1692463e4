// Page code's client for the watching hooks. The page can forge their replies, so these are validated and bounded.
// Forging gives a page no more influence on a verdict than changing its own DOM does.

import type { ConsoleMessage, Exception, KeptExchange, SocketFrame, StubAnswer, Timer } from "../../generated/types.ts";
import { type Bridge, openBridge } from "../hooks/bridge.ts";
import {
  type Call,
  MAX_ANSWER,
  MAX_BODY,
  MAX_CALLS,
  MAX_CONSOLE,
  MAX_ERRORS,
  MAX_FRAMES,
  MAX_KEPT_MESSAGES,
  MAX_TIMERS,
  MAX_URL,
  ORIGINS,
  type Origin,
  type Report,
} from "../hooks/watching/protocol.ts";
import type { Page } from "../page.ts";

export class HooksClient {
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

  setBaseline(at: number): void {
    this.page.bridge.send("setBaseline", at);
  }

  /** What caused the page's code that has just run. Valid until the current task ends. */
  origin(): Origin {
    const origin = asOrigin(this.#ask("origin?"));
    // A same-origin parent may be the one that changes this frame, as rich text editors do.
    return origin === "unknown" && this.#above ? asOrigin(this.#ask("origin?", this.#above)) : origin;
  }

  report(): Report {
    const reply = (this.#ask("report?") ?? {}) as Partial<Record<keyof Report, unknown>>;
    return {
      calls: listOf(reply.calls, MAX_CALLS).map(asCall),
      timers: listOf(reply.timers, MAX_TIMERS).map(asTimer),
      errors: listOf(reply.errors, MAX_ERRORS).map((error) => asText(error, 300)),
      frames: listOf(reply.frames, MAX_FRAMES).map(asFrame),
      exceptions: listOf(reply.exceptions, MAX_ERRORS).map(asException),
      stored: reply.stored === true,
      printed: reply.printed === true,
      historyChanged: reply.historyChanged === true,
      reachedListener: reply.reachedListener !== false,
      loopDrew: reply.loopDrew === true,
      late: reply.late === true,
      holding: reply.holding === true,
      // With no hooks, nothing can be ruled out.
      openSocket: reply.openSocket !== false,
      scrolledItself: reply.scrolledItself === true,
    };
  }

  #ask(question: string, bridge = this.page.bridge): unknown {
    this.#answer = undefined;
    bridge.send(question);
    return this.#answer;
  }
}

export function readConsole(page: Page): ConsoleMessage[] {
  const listening = new AbortController();
  let answer: unknown;
  page.bridge.on(
    "console",
    (messages: unknown) => {
      answer = messages;
    },
    listening.signal,
  );
  page.bridge.send("console?");
  listening.abort();
  return listOf(answer, MAX_CONSOLE).map((value) => {
    const { at, kind, text } = (value ?? {}) as Partial<Record<keyof ConsoleMessage, unknown>>;
    const known = (["warning", "error", "uncaught"] as const).find((known) => known === kind);
    return { at: asWhole(at) ?? 0, kind: known ?? "log", text: asText(text, MAX_BODY) };
  });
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
    baselineAt: asWhole(call.baselineAt),
    answered: asWhole(call.answered),
    aborted: call.aborted === true,
    redirect: asText(call.redirect, MAX_URL) || null,
    sent: asText(call.sent, MAX_BODY),
    digest: asWhole(call.digest, 2 ** 32 - 1) ?? 0,
    reply: asText(call.reply, MAX_BODY) || null,
    answer: call.answer ? asAnswer(call.answer) : null,
    follows: call.follows === true,
    changedPage: call.changedPage === true,
    detached: call.detached === true,
    stubbed: call.stubbed === true,
  };
}

function asAnswer(value: unknown): StubAnswer {
  const { status, body, mediaType, headers, redirect } = value as Partial<Record<keyof StubAnswer, unknown>>;
  const asHeader = (header: unknown): [string, string] => [
    asText(listOf(header, 2)[0], 200),
    asText(listOf(header, 2)[1], MAX_BODY),
  ];
  return {
    status: asWhole(status, 599) ?? 200,
    body: asText(body, MAX_ANSWER),
    mediaType: asText(mediaType, 200),
    headers: listOf(headers, 100).map(asHeader),
    redirect: asText(redirect, MAX_URL) || null,
  };
}

function asFrame(value: unknown): SocketFrame {
  const frame = (value ?? {}) as Partial<Record<keyof SocketFrame, unknown>>;
  return {
    url: asText(frame.url, MAX_URL),
    kind: frame.kind === "sent" || frame.kind === "broken" ? frame.kind : "received",
    at: asWhole(frame.at) ?? 0,
    text: typeof frame.text === "string" ? asText(frame.text, MAX_BODY) : null,
    baselineAt: asWhole(frame.baselineAt),
    packet: asText(frame.packet, 100),
    direct: frame.direct === true,
    usual: frame.usual === true,
    kept: frame.kept ? asKept(frame.kept) : null,
  };
}

function asKept(value: unknown): KeptExchange {
  const { sent, answers } = value as Partial<Record<keyof KeptExchange, unknown>>;
  return {
    sent: asText(sent, MAX_BODY),
    answers: listOf(answers, MAX_KEPT_MESSAGES).map((one) => asText(one, MAX_ANSWER + 1)),
  };
}

function asException(value: unknown): Exception {
  const { message, script, baselineAt, at, caught } = (value ?? {}) as Partial<Record<keyof Exception, unknown>>;
  return {
    message: asText(message, 300),
    script: asText(script, 300),
    baselineAt: asWhole(baselineAt) ?? 0,
    at: asWhole(at) ?? 0,
    caught: caught === true,
  };
}

function asTimer(value: unknown): Timer {
  const timer = (value ?? {}) as Partial<Record<keyof Timer, unknown>>;
  const [set, length] = [asWhole(timer.set) ?? 0, asWhole(timer.length) ?? 0];
  return { set, length, baselineAt: asWhole(timer.baselineAt), repeats: timer.repeats === true };
}

function asOrigin(value: unknown): Origin {
  return ORIGINS.find((origin) => origin === value) ?? "unknown";
}

export function asWhole(value: unknown, most = 2 ** 50): number | null {
  return typeof value === "number" && value >= 0 && value <= most ? Math.round(value) : null;
}

function listOf(value: unknown, limit: number): unknown[] {
  return Array.isArray(value) ? value.slice(0, limit) : [];
}
