// Chromium's debugger on one tab: trusted input, native dialogs, and capture in the background.

import type { DialogAnswer, NativeDialog } from "../generated/types.ts";
import { ignore, listen, messageOf, within } from "./waiting.ts";

const COMMAND_LIMIT = 15_000;
const FRAMES = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: "iframe" }] };

/** Detaches sessions left by a worker that died. Other debuggers' sessions are unaffected. */
export async function detachAll(): Promise<void> {
  const targets = (await chrome.debugger?.getTargets().catch(ignore)) ?? [];
  const tabs = targets.flatMap(({ attached, tabId }) => (attached && tabId !== undefined ? [tabId] : []));
  await Promise.all(tabs.map((tabId) => chrome.debugger.detach({ tabId }).catch(ignore)));
}

export class Debugger {
  /** The native dialog that is open now. */
  dialog: NativeDialog | null = null;
  /** The dialogs answered since the baseline. */
  answered: NativeDialog[] = [];
  crashed = false;
  /** The user pressed Cancel on the browser's bar. */
  cancelled = false;
  #armed: DialogAnswer | null = null;
  #freeze = new AbortController();
  #attached: Promise<void> | undefined;
  #painting = false;
  /** The open prompt's default text, used when it is accepted without any. */
  #suggested = "";
  /** The commands that each frame of another site must get too, since it has a process of its own. */
  readonly #forFrames = new Map<string, object>();
  readonly #target: { tabId: number };

  constructor(
    readonly signal: AbortSignal,
    tabId: number,
  ) {
    this.#target = { tabId };
    listen(signal, chrome.debugger.onEvent, (source, method, params) => {
      if (source.tabId !== tabId) return;
      if (method === "Target.attachedToTarget") void this.#startFrame((params as { sessionId: string }).sessionId);
      else if (!source.sessionId) this.#onEvent(method, params);
    });
    listen(signal, chrome.debugger.onDetach, (source, reason) => {
      if (source.tabId !== tabId) return;
      this.cancelled = reason === "canceled_by_user";
      this.#attached = undefined;
      this.#painting = false;
      this.#unfreeze();
    });
  }

  /** Aborted for as long as a native dialog is open. */
  get frozen(): AbortSignal {
    return this.#freeze.signal;
  }

  /** Rejects on the browser's own pages. It can be retried once the tab has left them. */
  attach(): Promise<void> {
    this.#attached ??= this.#attach().catch((error) => {
      this.#attached = undefined;
      throw new Error(`trusted input cannot be used in this tab (${messageOf(error)}); switch to page input`);
    });
    return this.#attached;
  }

  /** Resolves to `undefined` if a native dialog opens first, because the dialog blocks the reply. */
  readonly send = async <Result = unknown>(method: string, params: object = {}): Promise<Result | undefined> => {
    const frozen = this.frozen;
    // Input sent now would be queued, and would reach the page after the dialog closes.
    if (frozen.aborted) return undefined;
    const reply = await within(COMMAND_LIMIT, Promise.all([this.#command(method, params)]), frozen);
    if (!reply && !frozen.aborted) throw new Error("the page does not respond");
    return reply?.[0] as Result | undefined;
  };

  /** Sends the command to the page, and to each frame of another site that loads from now on. */
  async sendToFrames(method: string, params: object): Promise<void> {
    if (this.#forFrames.size === 0) await this.send("Target.setAutoAttach", FRAMES);
    this.#forFrames.set(method, params);
    await this.send(method, params);
  }

  /** Starts a tiny screencast. Otherwise a background tab draws no frames, and input and capture wait for one. */
  async keepPainting(): Promise<void> {
    if (this.#painting) return;
    this.#painting = true;
    await this.send("Page.startScreencast", { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 });
  }

  setBaseline(armed: DialogAnswer | null): void {
    this.#armed = armed;
    this.answered = [];
  }

  async answer(answer: DialogAnswer): Promise<void> {
    const dialog = this.dialog;
    await this.#reply(answer);
    if (dialog) this.answered.push({ ...dialog, answer });
    // The page may already have opened another dialog.
    if (this.dialog === dialog) this.#unfreeze();
  }

  async detach(): Promise<void> {
    await chrome.debugger.detach(this.#target).catch(ignore);
  }

  async #attach(): Promise<void> {
    if (this.signal.aborted || this.cancelled) throw new Error("the debugger has been detached");
    await chrome.debugger.attach(this.#target, "1.3");
    if (this.signal.aborted) return this.detach();
    // Not awaited: these take effect in the browser at once, but their replies wait for the page to load.
    this.#command("Page.enable").catch(ignore);
    this.#command("Emulation.setFocusEmulationEnabled", { enabled: true }).catch(ignore);
  }

  async #startFrame(sessionId: string): Promise<void> {
    const commands: [string, object][] = [
      ...this.#forFrames,
      ["Target.setAutoAttach", FRAMES],
      ["Runtime.runIfWaitingForDebugger", {}],
    ];
    await Promise.allSettled(
      commands.map(([method, params]) =>
        chrome.debugger.sendCommand({ ...this.#target, sessionId }, method, { ...params }),
      ),
    );
  }

  #command(method: string, params: object = {}): Promise<unknown> {
    return chrome.debugger.sendCommand(this.#target, method, { ...params });
  }

  #reply({ accept, text }: DialogAnswer): Promise<unknown> {
    return this.#command("Page.handleJavaScriptDialog", { accept, promptText: text ?? this.#suggested });
  }

  #onEvent(method: string, params: object | undefined): void {
    if (method === "Page.javascriptDialogOpening") {
      const { type, message, defaultPrompt } = params as { type: string; message: string; defaultPrompt?: string };
      this.#suggested = defaultPrompt ?? "";
      this.#onDialog({ kind: type, message, answer: this.#armed, armed: this.#armed !== null });
    } else if (method === "Page.javascriptDialogClosed") {
      this.#unfreeze();
    } else if (method === "Page.screencastFrame") {
      this.#command("Page.screencastFrameAck", { sessionId: (params as { sessionId: number }).sessionId }).catch(
        ignore,
      );
    } else if (method === "Inspector.targetCrashed") {
      this.crashed = true;
      this.#freeze.abort();
    }
  }

  #onDialog(dialog: NativeDialog): void {
    this.#armed = null;
    if (dialog.answer) {
      this.answered.push(dialog);
      this.#reply(dialog.answer).catch(ignore);
    } else {
      this.dialog = dialog;
      this.#freeze.abort();
    }
  }

  #unfreeze(): void {
    this.dialog = null;
    if (this.frozen.aborted) this.#freeze = new AbortController();
  }
}
