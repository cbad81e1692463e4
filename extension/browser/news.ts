// Ends the pause between two status polls as soon as something happens that the next one would report.

import { WEB } from "./request-log.ts";
import { listen } from "./waiting.ts";

export class News {
  /** Resolves at the first event since `reset`. */
  next: Promise<void> = Promise.resolve();
  #wake = (): void => {};

  constructor(signal: AbortSignal, concerns: (tab: number) => boolean) {
    const note = ({ tabId }: { tabId: number }): void => {
      if (concerns(tabId)) this.note();
    };
    const { webNavigation, webRequest } = chrome;
    for (const event of [webNavigation.onCommitted, webNavigation.onDOMContentLoaded, webNavigation.onCompleted]) {
      listen(signal, event, note);
    }
    listen(signal, webRequest.onCompleted, note, { ...WEB, types: ["xmlhttprequest"] });
  }

  note(): void {
    this.#wake();
  }

  reset(): void {
    this.next = new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}
