// The object that the command line calls through the browser's driver. A driver can only poll, so messages are queued.

import type { Command, Message } from "../generated/types.ts";
import { signInToProxies } from "./proxy.ts";
import { freshTab, wipeDownloads } from "./reset.ts";
import { restoreSetup, saveSetup } from "./setup.ts";

/** A WebDriver session takes one call at a time, so a long wait here would hold up Stop. */
const LONGEST_WAIT_MS = 1000;

export class Mailbox {
  readonly freshTab = freshTab;
  readonly saveSetup = saveSetup;
  readonly restoreSetup = restoreSetup;
  readonly signInToProxies = signInToProxies;
  readonly wipeDownloads = wipeDownloads;
  readonly send: (command: Command) => void;
  #messages: Message[] = [];
  #lost: string | undefined;
  #wake = () => {};

  constructor(connect: (onMessage: (message: Message) => void) => (command: Command) => void) {
    this.send = connect((message) => {
      this.#messages.push(message);
      this.#wake();
    });
  }

  /** Returns the messages queued since the last call. */
  async receive(): Promise<Message[]> {
    if (this.#messages.length === 0) {
      if (this.#lost) throw new Error(this.#lost);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, LONGEST_WAIT_MS);
      });
    }
    return this.#messages.splice(0);
  }

  /** Marks the connection as lost. Messages already queued are still delivered. */
  lose(reason: string): void {
    this.#lost = reason;
    this.#wake();
  }

  expose(): void {
    Object.assign(globalThis, { surefootRemote: this });
  }
}
