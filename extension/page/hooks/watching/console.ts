// Keeps the latest console messages and uncaught errors, for a caller that asks for them.

import type { ConsoleKind, ConsoleMessage } from "../../../generated/types.ts";
import { before } from "../wrap.ts";
import { outline } from "./bodies.ts";
import type { Causes } from "./causes.ts";
import { MAX_BODY, MAX_CONSOLE } from "./protocol.ts";

const KINDS = { log: "log", info: "log", warn: "warning", error: "error" } as const;

/** Returns a function that gives the messages so far. */
export function hookConsole(window: Window & typeof globalThis, causes: Causes): () => ConsoleMessage[] {
  // The arguments are kept as they are, because reading an object can run the page's getters.
  const kept: { at: number; kind: ConsoleKind; parts: unknown[] }[] = [];
  const keep = (kind: ConsoleKind, parts: unknown[]): void => {
    if (!causes.awake) return;
    kept.push({ at: Date.now(), kind, parts });
    // A flood of plain messages must not push out an error.
    if (kept.length > MAX_CONSOLE)
      kept.splice(
        Math.max(
          0,
          kept.findIndex((old) => old.kind === "log"),
        ),
        1,
      );
  };
  for (const [method, kind] of Object.entries(KINDS)) before(window.console, [method], (_, args) => keep(kind, args));
  window.addEventListener(
    "error",
    ({ error, message }) => typeof message === "string" && keep("uncaught", [error ?? message]),
  );
  window.addEventListener("unhandledrejection", ({ reason }) => keep("uncaught", [reason]));
  return () => kept.map(({ at, kind, parts }) => ({ at, kind, text: format(parts).slice(0, MAX_BODY) }));
}

/** Fills in `%s` and the like, as a console does. */
function format([first, ...rest]: unknown[]): string {
  const fill = (mark: string): string => {
    if (rest.length === 0) return mark;
    const part = rest.shift();
    return mark === "%c" ? "" : describe(part);
  };
  const head = typeof first === "string" ? first.replace(/%[sdifoOc]/g, fill) : describe(first);
  return [head, ...rest.map(describe)].join(" ");
}

function describe(part: unknown): string {
  try {
    if (typeof part !== "object" || part === null) return String(part);
    if (!(part instanceof Error)) return outline(part);
    // Firefox's stack does not begin with the message.
    const stack = part.stack ?? "";
    return stack.startsWith(part.name) ? stack : `${part}\n${stack}`.trim();
  } catch {
    return "(an object that cannot be read)";
  }
}
