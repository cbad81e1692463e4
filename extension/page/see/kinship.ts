// Finds the frame element that owns a child frame. Chromium has no API for it, so child and parent do a handshake.

import type { Page } from "../page.ts";
import { Contents } from "./contents.ts";
import { isFrame } from "./findings.ts";

const GREETING = "surefoot:frame:";
const PATIENCE = 1000;

type Firefox = { browser?: { runtime?: { getFrameId?: (frame: Element) => number } } };
/** Firefox has an API for it. */
const frameIdOf = (globalThis as Firefox).browser?.runtime?.getFrameId;

export class Kinship {
  readonly #greeted = new Map<string, MessageEventSource | null>();
  readonly #waiting = new Set<() => void>();

  constructor(
    readonly page: Page,
    signal: AbortSignal,
  ) {
    const hear = (event: MessageEvent): void => {
      if (typeof event.data !== "string" || !event.data.startsWith(GREETING)) return;
      event.stopImmediatePropagation();
      if (this.#greeted.size > 200) this.#greeted.clear();
      if (!this.#greeted.has(event.data)) this.#greeted.set(event.data, event.source);
      for (const wake of this.#waiting) wake();
    };
    page.window.addEventListener("message", hear, { capture: true, signal });
  }

  /**
   * In the child: returns its index in the parent's `frames`. A frame in a shadow root has none, and posts the token
   * instead.
   */
  introduce(token: string): number {
    const { window } = this.page;
    for (let index = 0; index < window.parent.length; index++) if (window.parent[index] === window) return index;
    if (!frameIdOf) window.parent.postMessage(GREETING + token, "*");
    return -1;
  }

  /** In the parent: returns the id of the frame element that matches the child's index or token. */
  async recognise(frameId: number, index: number, token: string): Promise<string | null> {
    const { page } = this;
    const child = frameIdOf ? null : index >= 0 ? page.window[index] : await this.#greeter(GREETING + token);
    const isOwner = (frame: Element): boolean =>
      isFrame(frame) &&
      !!frame.contentWindow &&
      (frameIdOf ? frameIdOf(frame) === frameId : frame.contentWindow === child);
    const selector = "iframe, frame, object";
    const owner =
      [...page.document.querySelectorAll(selector)].find(isOwner) ?? new Contents(page).select(selector).find(isOwner);
    return owner ? page.registry.id(owner) : null;
  }

  async #greeter(greeting: string): Promise<MessageEventSource | null | undefined> {
    await new Promise<void>((resolve) => {
      const finish = (): void => {
        this.#waiting.delete(check);
        resolve();
      };
      const check = (): void => {
        if (this.#greeted.has(greeting)) finish();
      };
      this.#waiting.add(check);
      setTimeout(finish, PATIENCE);
      check();
    });
    return this.#greeted.get(greeting);
  }
}
