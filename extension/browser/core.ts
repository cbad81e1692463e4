// Loads the Wasm core in the worker, gives it its ports, and cleans up after a panic.

import init, { Host, reportPanics } from "#core";
import type { TabSettings } from "../generated/types.ts";
import type { ModelFetch, TabPort } from "../tab/port.ts";
import { attachTab, releaseAll } from "./attach.ts";
import { fetchModel } from "./model-requests.ts";
import { type StorePort, store } from "./store.ts";

/** Browsers end a background script 30 s after its last use of an extension API, even in the middle of a fetch. */
const KEEP_ALIVE_MS = 20_000;

/** What src/web/host.rs asks of the worker. */
interface HostPort extends ModelFetch {
  readonly store: StorePort;
  hold(settings: TabSettings): Promise<TabPort>;
  /** Keeps the worker alive until the returned function is called. */
  stayAwake(): () => void;
}

const panicListeners = new Set<(message: string) => void>();
const keepAliveTimers = new Set<ReturnType<typeof setInterval>>();
let loaded: Promise<void> | undefined;
let current: Promise<Host> | undefined;

export function host(): Promise<Host> {
  loaded ??= init({ module_or_path: chrome.runtime.getURL("core.wasm") }).then(watchForFaults);
  current ??= loaded.then(() => new Host({ store, hold: attachTab, stayAwake, fetch: fetchModel } satisfies HostPort));
  return current;
}

/** Listens for panics, after which objects made from the old `host()` are unusable. Returns an unsubscribe function. */
export function onPanic(listener: (message: string) => void): () => void {
  panicListeners.add(listener);
  return () => panicListeners.delete(listener);
}

/** A trap, such as a stack overflow, skips the panic hook, and would leave its run waiting for ever. */
function watchForFaults(): void {
  reportPanics(panicked);
  const noteTrap = (error: unknown): void => {
    if (error instanceof WebAssembly.RuntimeError && !error.message.includes("unreachable")) panicked(String(error));
  };
  addEventListener("error", ({ error }) => noteTrap(error));
  addEventListener("unhandledrejection", ({ reason }) => noteTrap(reason));
}

function stayAwake(): () => void {
  const timer = setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  keepAliveTimers.add(timer);
  return () => {
    clearInterval(timer);
    keepAliveTimers.delete(timer);
  };
}

/** A panic runs no Rust destructors, so the run's tabs and timers are released here. */
function panicked(details: string): void {
  current = undefined;
  for (const timer of keepAliveTimers) clearInterval(timer);
  keepAliveTimers.clear();
  const message = `Surefoot failed, and sent nothing more. Please report this fault: ${details}`;
  // Notify later: the core is still on the stack and must not be re-entered.
  releaseAll().finally(() => {
    for (const listener of [...panicListeners]) listener(message);
  });
}
