// The recorder's content script. It listens at once, and stops when told that its tab is not being recorded.

import { shadowRoot } from "../browser/shadow.ts";
import type { RecordedEvent } from "../generated/types.ts";
import { openBridge } from "../page/hooks/bridge.ts";
import { listen } from "../page/record/listen.ts";
import {
  type FromRecorder,
  type Mode,
  RECORDER_PORT,
  type RecorderCalls,
  type ToRecorder,
} from "../page/record/messages.ts";
import { PICKER, picker } from "../page/record/pick.ts";
import { Snapshots } from "../page/record/snapshots.ts";
import { Registry } from "../page/registry.ts";
import { isElement } from "../page/tree.ts";

// This script can run again, injected or for a later recording, so stop the previous instance.
const world = globalThis as { surefootRecorder?: AbortController };
world.surefootRecorder?.abort();
world.surefootRecorder = new AbortController();
record(world.surefootRecorder);

function record(life: AbortController): void {
  const isOurs = (node: Node): boolean => isElement(node) && node.localName === PICKER;
  const page = { window, document, registry: new Registry(0), bridge: openBridge(window), shadowRoot, isOurs };
  const snapshots = new Snapshots(page, life.signal);
  const report = (touch: RecordedEvent): void => void send({ kind: "recorder_saw", touch });
  const pick = picker(snapshots, report, life.signal);
  listen(snapshots, report, life.signal);

  const calls: RecorderCalls = {
    mode: (mode) => (mode === "off" ? life.abort() : pick(mode === "pick")),
    glimpse: () => snapshots.glimpse(),
    queryAll: (queries) => queries.map((elementQuery) => snapshots.query(elementQuery)),
  };
  const answer = (port: chrome.runtime.Port): void => {
    if (port.name !== RECORDER_PORT) return;
    port.onMessage.addListener(({ name, argument }: ToRecorder) =>
      port.postMessage(calls[name](argument as never) ?? null),
    );
  };
  chrome.runtime.onConnect.addListener(answer);
  life.signal.addEventListener("abort", () => chrome.runtime.onConnect.removeListener(answer));

  async function send(message: FromRecorder): Promise<void> {
    const mode: Mode = (await chrome.runtime.sendMessage(message).catch(() => undefined)) ?? "off";
    if (mode === "off" || message.kind === "recorder_started") calls.mode(mode);
  }
  void send({ kind: "recorder_started" });
}
