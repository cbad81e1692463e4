// The panel's connection to the view model in the worker: it sends commands and receives parts of the view.

import type { Moment, PanelCommand, PanelUpdate, StepView, UserFile } from "../generated/types.ts";

type Part = Extract<PanelUpdate, { view: unknown }>;

export type View = { [Each in Part as Each["kind"]]: Each["view"] } & {
  steps: StepView[];
  /** Addresses of the pictures that have arrived, by `pictureKey`. */
  pictures: Map<string, string>;
};

const RECONNECT_AFTER = 500;

let port: chrome.runtime.Port | undefined;
let show: (view: View) => void;
let stepsOf: number | undefined;
// The shell is sent last, so the view is whole by the time that it is first shown.
const view = { steps: [], pictures: new Map() } as unknown as View;

export function connect(onView: (view: View) => void): void {
  show = onView;
  open();
  chrome.tabs.onActivated.addListener(look);
  chrome.tabs.onUpdated.addListener((_id, change, tab) => {
    if (tab.active && change.url) void look();
  });
}

export function send(command: PanelCommand): void {
  port?.postMessage(command);
}

/** Text is shown as it is typed, without waiting for the worker. */
export function type(part: "draft" | "flow_text", text: string): void {
  view[part] = text;
  send({ kind: part === "draft" ? "draft" : "write_flow", text });
  show({ ...view });
}

export function pictureKey(step: number, moment: Moment): string {
  return `${step} ${moment}`;
}

/** Reads a file. If it is over `limit`, only enough is read for the worker to refuse it. */
export async function readFile(file: File, limit: number): Promise<UserFile> {
  const reader = new FileReader();
  reader.readAsDataURL(file.slice(0, limit + 3));
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = reject;
  });
  const base64 = String(reader.result).split(",")[1] ?? "";
  return { path: file.name, name: file.name, mediaType: file.type || "application/octet-stream", base64 };
}

function open(): void {
  port = chrome.runtime.connect({ name: "panel" });
  port.onMessage.addListener(receive);
  port.onDisconnect.addListener(() => {
    port = undefined;
    setTimeout(open, RECONNECT_AFTER);
  });
  void look();
}

async function look(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  send({
    kind: "look",
    tab: tab?.id === undefined ? null : { id: tab.id, url: tab.url ?? "", title: tab.title ?? "" },
  });
}

function receive(update: PanelUpdate): void {
  if (update.kind === "steps") {
    if (update.run !== stepsOf) Object.assign(view, { steps: [], pictures: new Map() });
    stepsOf = update.run;
    for (const step of update.steps) view.steps[step.index] = step;
  } else if (update.kind === "picture") {
    const { run, step, moment, image } = update;
    if (run === stepsOf) view.pictures.set(pictureKey(step, moment), `data:${image.mediaType};base64,${image.base64}`);
  } else if (update.kind === "download") {
    const href = URL.createObjectURL(new Blob([update.text], { type: update.mediaType }));
    Object.assign(document.createElement("a"), { href, download: update.name }).click();
  } else {
    Object.assign(view, { [update.kind]: update.view });
  }
  if (view.shell) show({ ...view });
}
