// Chromium's debugger on one tab: trusted input, native dialogs, and capture in the background.

import type { DialogAnswer, NativeDialog } from "../generated/types.ts";
import { ignore, listen, messageOf, within } from "./waiting.ts";

const COMMAND_LIMIT = 15_000;

/** Ends sessions that a worker left behind when it died. Those of other debuggers cannot be ended, and are not. */
export async function detachAll(): Promise<void> {
  const targets = (await chrome.debugger?.getTargets().catch(ignore)) ?? [];
  const tabs = targets.flatMap(({ attached, tabId }) => (attached && tabId !== undefined ? [tabId] : []));
  await Promise.all(tabs.map((tabId) => chrome.debugger.detach({ tabId }).catch(ignore)));
}

export class Debugger {
  /** The native dialog that is open now. */
  dialog: NativeDialog | null = null;
  /** Those that were answered since the mark. */
  answered: NativeDialog[] = [];
  crashed = false;
  /** The user pressed Cancel on the browser's bar. */
  cancelled = false;
  #armed: DialogAnswer | null = null;
  #freeze = new AbortController();
  #attached: Promise<void> | undefined;
  #painting = false;
  /** What the open prompt's field holds, which accepting with no text leaves there. */
  #suggested = "";
  readonly #target: { tabId: number };

  constructor(
    readonly signal: AbortSignal,
    tabId: number,
  ) {
    this.#target = { tabId };
    listen(signal, chrome.debugger.onEvent, (source, method, params) => {
      if (source.tabId === tabId) this.#hear(method, params);
    });
    listen(signal, chrome.debugger.onDetach, (source, reason) => {
      if (source.tabId !== tabId) return;
      this.cancelled = reason === "canceled_by_user";
      this.#attached = undefined;
      this.#painting = false;
      this.#thaw();
    });
  }

  /** Aborts when a native dialog opens, and stays so until it closes. */
  get frozen(): AbortSignal {
    return this.#freeze.signal;
  }

  /** It rejects on the browser's own pages, and can be tried again once the tab has left them. */
  attach(): Promise<void> {
    this.#attached ??= this.#attach().catch((error) => {
      this.#attached = undefined;
      throw new Error(`trusted input cannot be used in this tab (${messageOf(error)}); switch to page input`);
    });
    return this.#attached;
  }

  /** Gives `undefined` if a native dialog opens first, because the reply then waits for the dialog. */
  readonly send = async <Result = unknown>(method: string, params: object = {}): Promise<Result | undefined> => {
    const frozen = this.frozen;
    // Input that was sent now would be queued, and reach the page after the dialog.
    if (frozen.aborted) return undefined;
    const reply = await within(COMMAND_LIMIT, Promise.all([this.#command(method, params)]), frozen);
    if (!reply && !frozen.aborted) throw new Error("the page does not respond");
    return reply?.[0] as Result | undefined;
  };

  /** A tab in the background draws no frames, which input and capture wait for, unless something films it. */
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
    // The page may have opened its next one already.
    if (this.dialog === dialog) this.#thaw();
  }

  async detach(): Promise<void> {
    await chrome.debugger.detach(this.#target).catch(ignore);
  }

  async #attach(): Promise<void> {
    if (this.signal.aborted || this.cancelled) throw new Error("the debugger has been detached");
    await chrome.debugger.attach(this.#target, "1.3");
    if (this.signal.aborted) return this.detach();
    // Their browser halves take effect at once. The replies wait for a page, which may be slow to come.
    this.#command("Page.enable").catch(ignore);
    this.#command("Emulation.setFocusEmulationEnabled", { enabled: true }).catch(ignore);
  }

  #command(method: string, params: object = {}): Promise<unknown> {
    return chrome.debugger.sendCommand(this.#target, method, { ...params });
  }

  #reply({ accept, text }: DialogAnswer): Promise<unknown> {
    return this.#command("Page.handleJavaScriptDialog", { accept, promptText: text ?? this.#suggested });
  }

  #hear(method: string, params: object | undefined): void {
    if (method === "Page.javascriptDialogOpening") {
      const { type, message, defaultPrompt } = params as { type: string; message: string; defaultPrompt?: string };
      this.#suggested = defaultPrompt ?? "";
      this.#meet({ kind: type, message, answer: this.#armed, armed: this.#armed !== null });
    } else if (method === "Page.javascriptDialogClosed") {
      this.#thaw();
    } else if (method === "Page.screencastFrame") {
      this.#command("Page.screencastFrameAck", { sessionId: (params as { sessionId: number }).sessionId }).catch(
        ignore,
      );
    } else if (method === "Inspector.targetCrashed") {
      this.crashed = true;
      this.#freeze.abort();
    }
  }

  #meet(dialog: NativeDialog): void {
    this.#armed = null;
    if (dialog.answer) {
      this.answered.push(dialog);
      this.#reply(dialog.answer).catch(ignore);
    } else {
      this.dialog = dialog;
      this.#freeze.abort();
    }
  }

  #thaw(): void {
    this.dialog = null;
    if (this.frozen.aborted) this.#freeze = new AbortController();
  }
}
