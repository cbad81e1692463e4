// The content script. It does nothing until the worker says that its tab belongs to a run, and stops when that ends.

import { hasStoredDialogPolicy } from "../page/act/dialogs.ts";
import { type FrameCalls, startPage } from "../page/calls.ts";
import type { FrameEvent } from "../page/events.ts";
import { openBridge } from "../page/hooks/bridge.ts";
import type { Holding } from "../page/hooks/holding/queue.ts";
import { Registry } from "../page/registry.ts";
import { type Assignment, type FromFrame, type Numbered, type Reply, STOP_FRAGMENT, type ToFrame } from "./messages.ts";
import { shadowRoot } from "./shadow.ts";

/** How often page code asks whether its run still exists. A worker that dies cannot tell it to stop. */
const RENEW_EVERY = 10_000;

/** A placeholder attachment id, for page code that starts before the worker has assigned it to a run. */
const EARLY = "";

const bridge = openBridge(window);
let holding: Holding = "unsure";
let serving: { attachment: string; document: Document; calls: FrameCalls; life: AbortController } | undefined;

/** Returns the function to call when the window has another document. */
export function serveFrame(): () => void {
  chrome.runtime.onMessage.addListener((message: ToFrame) => void (message.kind === "stop" && handle(message)));
  chrome.runtime.onConnect.addListener(servePort);
  window.addEventListener("pageshow", (event) => event.persisted && renew());
  serveDocument();
  return serveDocument;
}

function serveDocument(): void {
  if (location.hash === STOP_FRAGMENT) window.stop();
  if (!serving && hasStoredDialogPolicy(window)) start({ attachment: EARLY, frame: 0, holdsWrites: false });
  renew();
}

function servePort(port: chrome.runtime.Port): void {
  if (port.name !== "frame") return;
  const open = new AbortController();
  port.onDisconnect.addListener(() => open.abort());
  port.onMessage.addListener(({ id, content }: Numbered<ToFrame>) =>
    receive(content, (reply) => {
      if (!open.signal.aborted) port.postMessage(JSON.stringify({ id, content: reply } satisfies Numbered<Reply>));
    }),
  );
  // A document that is kept for the Back button would take calls and never answer.
  const close = ({ isTrusted, persisted }: PageTransitionEvent): void => {
    if (!isTrusted || !persisted) return;
    open.abort();
    port.disconnect();
  };
  window.addEventListener("pagehide", close, { signal: open.signal });
}

function receive(message: ToFrame, reply: (content: Reply) => void): void {
  const fail = (error: unknown): void => reply({ thrown: String(error) });
  try {
    const result = handle(message);
    if (typeof (result as PromiseLike<unknown> | undefined)?.then === "function") {
      (result as PromiseLike<unknown>).then((result) => reply({ result }), fail);
      return;
    }
    // Reply synchronously: a later reply is lost if the call started a navigation.
    reply({ result });
  } catch (error) {
    fail(error);
  }
}

function handle(message: ToFrame): unknown {
  if (message.kind === "stop") return serving?.attachment === message.attachment ? stop() : undefined;
  const calls = start(message.assignment);
  return message.kind === "call" ? Reflect.apply(calls[message.name], calls, message.args) : undefined;
}

function start(assignment: Assignment): FrameCalls {
  const calls = serve(assignment);
  if (assignment.attachment !== EARLY) setHolding(assignment.holdsWrites ? "on" : "off");
  if (assignment.keepsAnswers) bridge.send("keepAnswers", true);
  if (assignment.stubs) bridge.send("stubs", assignment.stubs);
  return calls;
}

function setHolding(state: Holding): void {
  if (state !== holding) bridge.send("holding", state);
  holding = state;
}

function serve({ attachment, frame }: Assignment): FrameCalls {
  // In Firefox, a frame's first page takes over the window of its blank one, with this script in it.
  if (serving && serving.document !== document) {
    serving.life.abort();
    serving = undefined;
  }
  if (serving?.attachment === EARLY) serving.attachment = attachment;
  if (serving?.attachment === attachment) return serving.calls;
  if (serving) stop();
  const life = new AbortController();
  const registry = new Registry(frame);
  const page = { window, document, registry, bridge, shadowRoot, isOurs: () => false, emit };
  serving = { attachment, document, life, calls: startPage(page, life.signal) };
  const timer = setInterval(renew, RENEW_EVERY);
  life.signal.addEventListener("abort", () => clearInterval(timer));
  return serving.calls;
}

function stop(): void {
  bridge.send("stubs", []);
  bridge.send("keepAnswers", false);
  setHolding(holding === "on" ? "abandoned" : "off");
  serving?.life.abort();
  serving = undefined;
}

async function renew(): Promise<void> {
  const before = serving?.attachment;
  const assignment = await send({ kind: "get_assignment" });
  // A call arrived while we waited, and its assignment is newer than this answer.
  if (serving?.attachment !== before) return;
  if (assignment) start(assignment);
  else stop();
}

function emit(event: FrameEvent): void {
  send({ kind: "event", event });
}

async function send(message: FromFrame): Promise<Assignment | null> {
  try {
    return await chrome.runtime.sendMessage(message);
  } catch {
    // The extension has been removed or reloaded.
    return null;
  }
}
