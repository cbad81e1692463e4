// Finds the frame element that owns a child frame. Chromium has no API for it, so child and parent do a handshake.

import type { Page } from "../page.ts";
import { ContentIndex } from "./content-index.ts";
import { isFrame } from "./frame-result.ts";

const TOKEN_PREFIX = "surefoot:frame:";
const TIMEOUT_MS = 1000;

type Firefox = { browser?: { runtime?: { getFrameId?: (frame: Element) => number } } };
/** Firefox has an API for it. */
const frameIdOf = (globalThis as Firefox).browser?.runtime?.getFrameId;

export class FrameOwners {
  readonly #senders = new Map<string, MessageEventSource | null>();
  readonly #waiting = new Set<() => void>();

  constructor(
    readonly page: Page,
    signal: AbortSignal,
  ) {
    const onMessage = (event: MessageEvent): void => {
      if (typeof event.data !== "string" || !event.data.startsWith(TOKEN_PREFIX)) return;
      event.stopImmediatePropagation();
      if (this.#senders.size > 200) this.#senders.clear();
      if (!this.#senders.has(event.data)) this.#senders.set(event.data, event.source);
      for (const wake of this.#waiting) wake();
    };
    page.window.addEventListener("message", onMessage, { capture: true, signal });
  }

  /**
   * In the child: returns its index in the parent's `frames`. A frame in a shadow root has none, and posts the token
   * instead.
   */
  identifySelf(token: string): number {
    const { window } = this.page;
    for (let index = 0; index < window.parent.length; index++) if (window.parent[index] === window) return index;
    if (!frameIdOf) window.parent.postMessage(TOKEN_PREFIX + token, "*");
    return -1;
  }

  /** In the parent: returns the id of the frame element that matches the child's index or token. */
  async findOwner(frameId: number, index: number, token: string): Promise<string | null> {
    const { page } = this;
    const child = frameIdOf ? null : index >= 0 ? page.window[index] : await this.#senderOf(TOKEN_PREFIX + token);
    const isOwner = (frame: Element): boolean =>
      isFrame(frame) &&
      !!frame.contentWindow &&
      (frameIdOf ? frameIdOf(frame) === frameId : frame.contentWindow === child);
    const selector = "iframe, frame, object";
    const owner =
      [...page.document.querySelectorAll(selector)].find(isOwner) ??
      new ContentIndex(page).select(selector).find(isOwner);
    return owner ? page.registry.id(owner) : null;
  }

  async #senderOf(message: string): Promise<MessageEventSource | null | undefined> {
    await new Promise<void>((resolve) => {
      const finish = (): void => {
        this.#waiting.delete(check);
        resolve();
      };
      const check = (): void => {
        if (this.#senders.has(message)) finish();
      };
      this.#waiting.add(check);
      setTimeout(finish, TIMEOUT_MS);
      check();
    });
    return this.#senders.get(message);
  }
}
