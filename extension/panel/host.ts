// The worker's side of the panel. It connects open panels to the view model, which is loaded on first use.

import { PanelModel } from "#core";
import { host, onPanic } from "../browser/core.ts";
import { onPort } from "../browser/ports.ts";
import { ignore } from "../browser/waiting.ts";
import type { Badge, CssRect, Message, PanelCommand, PanelUpdate, Severity } from "../generated/types.ts";
import { connectAgent, type NativeConnection } from "../remote/native.ts";
import { outline } from "./outline.ts";
import { Recorder } from "./recorder.ts";

/** What src/web/panel.rs asks of the worker. */
interface PanelPort {
  readonly hasTrustedInput: boolean;
  send(viewer: number, update: PanelUpdate): void;
  badge(badge: Badge): void;
  outline(tab: number, rect: CssRect): void;
  startRecording(tab: number): Promise<void>;
  pick(on: boolean): Promise<void>;
  stopRecording(): Promise<void>;
  connectAgent(): void;
  sendToAgent(message: Message): void;
  disconnectAgent(): void;
}

const BADGE_COLOURS: Record<Severity, string> = { plain: "#0f766e", good: "#146c36", warn: "#9a6100", bad: "#b3261e" };

const viewers = new Map<number, chrome.runtime.Port>();
let lastViewer = 0;
let model: Promise<PanelModel> | undefined;
let recorder: Recorder | undefined;
let line: NativeConnection | undefined;

const panelPort: PanelPort = {
  hasTrustedInput: "debugger" in chrome,
  send,
  badge,
  outline,
  connectAgent() {
    line?.close();
    line = connectAgent((event) => withModel((model) => model.onAgentEvent(event)));
  },
  sendToAgent: (message) => line?.send(message),
  disconnectAgent: () => line?.close(),
  startRecording(tab) {
    recorder = new Recorder(tab, (touch, from) => withModel((model) => model.recorded(touch, from)));
    return recorder.start();
  },
  pick: async (on) => recorder?.setMode(on ? "pick" : "record"),
  async stopRecording() {
    await recorder?.stop();
    recorder = undefined;
  },
};

export function startPanel(): void {
  onPort("panel", (port) => {
    const viewer = ++lastViewer;
    viewers.set(viewer, port);
    port.onMessage.addListener((command: PanelCommand) => withModel((model) => model.handle(viewer, command)));
    port.onDisconnect.addListener(() => {
      viewers.delete(viewer);
      withModel((model) => model.closed(viewer));
    });
  });
  onPanic(restart);
  // A busy badge at startup was left by a worker that died. Load the view model, which reports how far that run got.
  void chrome.action.getBadgeText({}).then((text) => /[\w?]/.test(text) && withModel(ignore));
}

/** Calls the view model once it has loaded. Calls keep their order. */
function withModel(call: (model: PanelModel) => void): void {
  model ??= host().then((core) => PanelModel.load(core, panelPort));
  void model.then(call);
}

/** Open panels connect again by themselves, and the new view model tells them of the panic. */
function restart(message: string): void {
  if (!model) return;
  model = undefined;
  line?.close();
  void panelPort.stopRecording();
  for (const port of viewers.values()) port.disconnect();
  viewers.clear();
  withModel((model) => model.warn(message));
}

function send(viewer: number, update: PanelUpdate): void {
  try {
    viewers.get(viewer)?.postMessage(update);
  } catch {
    // The popup has just closed.
  }
}

function badge({ text, title, tone }: Badge): void {
  void chrome.action.setBadgeText({ text });
  void chrome.action.setTitle({ title });
  void chrome.action.setBadgeBackgroundColor({ color: BADGE_COLOURS[tone] });
  void chrome.action.setBadgeTextColor({ color: "#ffffff" });
}
