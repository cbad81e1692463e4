// A lasting connection to one document's content script. A one-off message would open and close one for every call.

import type { Numbered, Reply, ToFrame } from "./messages.ts";

export class FramePort {
  /** False once the document has gone, or has turned out to have no content script. */
  isOpen = true;
  readonly #port: chrome.runtime.Port;
  readonly #waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  #sent = 0;

  constructor(tab: number, frameId: number) {
    this.#port = chrome.tabs.connect(tab, { frameId, name: "frame" });
    this.#port.onMessage.addListener((text: string) => {
      const { id, content }: Numbered<Reply> = JSON.parse(text);
      this.#waiting.get(id)?.resolve(content);
      this.#waiting.delete(id);
    });
    // Chromium logs an error that nobody has read.
    this.#port.onDisconnect.addListener(() => this.#fail(chrome.runtime.lastError?.message));
  }

  /** Rejects if the connection closes first. The message may have arrived even so. */
  send(content: ToFrame): Promise<Reply> {
    const id = this.#sent++;
    return new Promise((resolve, reject) => {
      this.#port.postMessage({ id, content } satisfies Numbered<ToFrame>);
      this.#waiting.set(id, { resolve, reject });
    });
  }

  close(): void {
    this.#port.disconnect();
    this.#fail("the run has ended");
  }

  #fail(reason = "the document has gone"): void {
    this.isOpen = false;
    for (const { reject } of this.#waiting.values()) reject(new Error(reason));
    this.#waiting.clear();
  }
}
