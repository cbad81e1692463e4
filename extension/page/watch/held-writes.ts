// Passes held writes from the hooks to the host, and its decisions back.

import type { HeldWrite, StubAnswer } from "../../generated/types.ts";
import { MAX_BODY, MAX_URL } from "../hooks/watching/protocol.ts";
import type { Page } from "../page.ts";
import { asText, asWhole } from "./hooks-client.ts";

const KINDS = ["request", "form", "beacon", "socket"] as const;

export type HeldWriteCalls = {
  /** Releases, refuses or answers a held write. Returns false if it no longer exists, as when its document has unloaded. */
  decide(document: string, id: number, decision: boolean | StubAnswer): boolean;
};

export function heldWriteCalls(page: Page, signal: AbortSignal): HeldWriteCalls {
  const { bridge, registry } = page;
  bridge.on(
    "held",
    (write) => page.emit?.({ kind: "held", document: registry.document, write: asHeld(write) }),
    signal,
  );
  let isDone = false;
  const noteDone = (): void => {
    isDone = true;
  };
  bridge.on("decided:done", noteDone, signal);
  return {
    decide(document, id, decision) {
      isDone = false;
      if (document === registry.document) bridge.send("decided", [id, decision]);
      return isDone;
    },
  };
}

function asHeld(value: unknown): HeldWrite {
  const write = (value ?? {}) as Partial<Record<keyof HeldWrite, unknown>>;
  return {
    id: asWhole(write.id, 2 ** 31) ?? 0,
    kind: KINDS.find((kind) => kind === write.kind) ?? "request",
    method: asText(write.method, 20),
    url: asText(write.url, MAX_URL),
    sent: asText(write.sent, MAX_BODY),
    digest: asWhole(write.digest, 2 ** 32 - 1) ?? 0,
    baselineAt: asWhole(write.baselineAt),
    onLoad: write.onLoad === true,
    follows: write.follows === true,
    blocked: false,
  };
}
