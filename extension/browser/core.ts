// The Wasm core in the worker, and what it is given to work with.

import init, { Host, reportPanics } from "#core";
import type { TabSettings } from "../generated/types.ts";
import type { TabPort } from "../tab/port.ts";
import { holdTab, releaseAll } from "./hold.ts";
import { type StorePort, store } from "./store.ts";

/** Browsers end a background script 30 s after its last use of an extension API, even in the middle of a fetch. */
const STIR_EVERY = 20_000;

/** What src/web/host.rs asks of the worker. */
interface HostPort {
  readonly store: StorePort;
  hold(settings: TabSettings): Promise<TabPort>;
  /** Until the function that it returns is called. */
  stayAwake(): () => void;
}

const panicListeners = new Set<(message: string) => void>();
const stirrers = new Set<ReturnType<typeof setInterval>>();
let loaded: Promise<void> | undefined;
let current: Promise<Host> | undefined;

export function host(): Promise<Host> {
  loaded ??= init({ module_or_path: chrome.runtime.getURL("core.wasm") }).then(() => reportPanics(panicked));
  current ??= loaded.then(() => new Host({ store, hold: holdTab, stayAwake } satisfies HostPort));
  return current;
}

/** After a panic, objects made from the old `host()` are of no use. The result removes the listener. */
export function onPanic(listener: (message: string) => void): () => void {
  panicListeners.add(listener);
  return () => panicListeners.delete(listener);
}

function stayAwake(): () => void {
  const timer = setInterval(() => chrome.runtime.getPlatformInfo(), STIR_EVERY);
  stirrers.add(timer);
  return () => {
    clearInterval(timer);
    stirrers.delete(timer);
  };
}

/** A panic runs no destructors, so what the run held is let go here. */
function panicked(details: string): void {
  current = undefined;
  for (const timer of stirrers) clearInterval(timer);
  stirrers.clear();
  const message = `Surefoot failed, and sent nothing more. Please report this fault: ${details}`;
  // The core is still on the stack, and must not be entered again.
  releaseAll().finally(() => {
    for (const listener of [...panicListeners]) listener(message);
  });
}
