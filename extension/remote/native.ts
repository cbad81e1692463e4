// The native messaging connection to the `surefoot` program.

import type { AgentEvent, Message } from "../generated/types.ts";

/** A command comes in parts, since a browser takes only 1 MB in a message. */
type Incoming = { ready: true } | { problem: string } | { part: string; last: boolean };

export interface NativeConnection {
  send(message: Message): void;
  close(): void;
}

export function connectAgent(onEvent: (event: AgentEvent) => void): NativeConnection {
  const port = chrome.runtime.connectNative("surefoot");
  let text = "";
  let problem: string | undefined;
  port.onMessage.addListener((incoming: Incoming) => {
    if ("ready" in incoming) onEvent({ kind: "ready" });
    else if ("problem" in incoming) problem = incoming.problem;
    else {
      text += incoming.part;
      if (!incoming.last) return;
      const command = JSON.parse(text);
      text = "";
      onEvent({ kind: "command", command });
    }
  });
  port.onDisconnect.addListener(() => {
    // Firefox puts the error on the port.
    const error = (port as { error?: Error }).error?.message ?? chrome.runtime.lastError?.message;
    onEvent({ kind: "gone", problem: problem ?? null, error: error ?? null });
  });
  return {
    send(message) {
      try {
        port.postMessage(message);
      } catch {
        // The program has just exited, which the `gone` event will report.
      }
    },
    close: () => port.disconnect(),
  };
}
