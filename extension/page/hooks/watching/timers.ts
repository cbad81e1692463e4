// Passes the cause on through timers, animation frames, message channels and other callbacks.

import type { Timer } from "../../../generated/types.ts";
import { afterConstruction, before, wrapMethod } from "../wrap.ts";
import type { Cause, Causes } from "./causes.ts";
import { MAX_TIMERS } from "./protocol.ts";

const MAX_PENDING = 500;
const FRAME_MS = 16;
/** A faster loop is an animation. A slower one may be counting down to a write. */
const SLOW_LOOP_MS = 200;

export interface Timers {
  /** The pending timers started by this action and earlier ones, shortest first. */
  pending(): Timer[];
  forget(): void;
}

export function hookTimers(window: Window & typeof globalThis, causes: Causes): Timers {
  const pending = new Map<string, { timer: Timer; cause: Cause }>();
  const { now } = Date;

  const isAwaited = (cause: Cause, wait: number): boolean =>
    cause.loop
      ? cause.root === "input" && wait >= SLOW_LOOP_MS
      : causes.actionOf(cause) !== null || causes.mayBeAction(cause);
  const hook = (name: "setTimeout" | "setInterval" | "requestAnimationFrame" | "requestIdleCallback"): void =>
    wrapMethod(window, name, (native, args) => {
      const [callback, delay] = args;
      if (typeof callback !== "function") return native(...args);
      const wait = name.startsWith("set") ? Number(typeof delay === "object" ? 0 : delay) || 0 : FRAME_MS;
      const cause = causes.awake ? causes.next(() => siteOf(wait), name === "setInterval") : undefined;
      let key = "";
      const id = native(
        function (this: unknown, ...given: unknown[]) {
          if (name !== "setInterval") pending.delete(key);
          if (causes.awake) causes.enter(cause ?? causes.begin("page"));
          return Reflect.apply(callback, this, given);
        },
        ...args.slice(1),
      );
      if (cause && isAwaited(cause, wait) && pending.size < MAX_PENDING) {
        // Timeouts and intervals share their ids.
        key = `${name === "setInterval" ? "setTimeout" : name} ${id}`;
        const timer = {
          set: now(),
          length: Math.max(wait, 0),
          baselineAt: causes.actionOf(cause),
          repeats: cause.loop,
        };
        pending.set(key, { timer, cause });
      }
      return id;
    });
  hook("setTimeout");
  hook("setInterval");
  hook("requestAnimationFrame");
  hook("requestIdleCallback");
  before(window, ["clearTimeout", "clearInterval"], (_, [id]) => pending.delete(`setTimeout ${id}`));
  before(window, ["cancelAnimationFrame"], (_, [id]) => pending.delete(`requestAnimationFrame ${id}`));
  before(window, ["cancelIdleCallback"], (_, [id]) => pending.delete(`requestIdleCallback ${id}`));
  hookChannels(window, causes);
  hookDeferred(window, causes);

  return {
    pending() {
      const live = [...pending.values()].filter(({ timer, cause }) => isAwaited(cause, timer.length));
      // Keep only the latest of similar timers, so that a flood of them cannot crowd out the others.
      const latest = new Map(live.map(({ timer }) => [`${timer.baselineAt} ${timer.length} ${timer.repeats}`, timer]));
      return [...latest.values()].sort((a, b) => a.length - b.length).slice(0, MAX_TIMERS);
    },
    forget: () => pending.clear(),
  };
}

/** Identifies a call site by its stack, which tells three `await sleep()` in a row from one in a loop. */
function siteOf(wait: number): string {
  return `${wait} ${new Error().stack}`;
}

/** Passes the cause on through other asynchronous browser APIs. */
function hookDeferred(window: Window & typeof globalThis, causes: Causes): void {
  const carrying = (callback: unknown): unknown => {
    if (typeof callback !== "function" || !causes.awake) return callback;
    const cause = causes.current();
    return function (this: unknown, ...given: unknown[]) {
      causes.enter(cause);
      return Reflect.apply(callback, this, given);
    };
  };
  const carryFirst = (native: (...args: unknown[]) => unknown, args: unknown[]): unknown =>
    native(...args.map((arg, index) => (index === 0 ? carrying(arg) : arg)));
  wrapMethod(window.Document.prototype, "startViewTransition", carryFirst);
  wrapMethod(window.HTMLCanvasElement.prototype, "toBlob", carryFirst);
  wrapMethod(window.Scheduler?.prototype, "postTask", carryFirst);

  // A draft is often read from IndexedDB or from a file before it is sent.
  const { addEventListener } = window.EventTarget.prototype;
  const follow = (source: unknown, types: string[]): void => {
    if (!causes.awake) return;
    const cause = causes.current();
    for (const type of types) addEventListener.call(source, type, (event) => causes.during(event, cause));
  };
  const followResult = (types: string[]) => (native: (...args: unknown[]) => unknown, args: unknown[]) => {
    const result = native(...args);
    follow(result, types);
    return result;
  };
  for (const name of ["add", "put", "get", "getAll", "delete"] as const) {
    wrapMethod(window.IDBObjectStore?.prototype, name, followResult(["success", "error"]));
  }
  wrapMethod(window.IDBDatabase?.prototype, "transaction", followResult(["complete", "abort"]));
  afterConstruction(window, "FileReader", (reader) => follow(reader, ["load", "loadend", "error"]));
}

/** Passes the cause on through `MessageChannel`, which frameworks use to schedule rendering. */
function hookChannels(window: Window & typeof globalThis, causes: Causes): void {
  const posted = new WeakMap<MessagePort, Cause>();
  const { addEventListener } = window.EventTarget.prototype;
  const pair = (from: MessagePort, to: MessagePort): void =>
    addEventListener.call(to, "message", (event) => {
      const cause = posted.get(from);
      if (cause) causes.during(event, cause);
    });
  afterConstruction<MessageChannel>(window, "MessageChannel", ({ port1, port2 }) => {
    pair(port1, port2);
    pair(port2, port1);
  });
  before(window.MessagePort.prototype, ["postMessage"], (port) => {
    if (causes.awake) posted.set(port, causes.current());
    else posted.delete(port);
  });
}
