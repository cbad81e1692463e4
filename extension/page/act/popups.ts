// Popups under page input. The browser blocks them without a trusted click, so the host opens them instead.

import type { Page } from "../page.ts";
import { needsTrustedInput } from "./delivery.ts";

/** How long a real click allows a page to open a popup. */
const ACTIVATION_MS = 5000;
/** How long a popup that was opened blank may wait for its address. */
const BLANK_POPUP_MS = 60_000;

export class Popups {
  /** The page has received input. Browsers honour `beforeunload` only after that. */
  everActivated = false;
  #activeUntil = 0;
  #caveat: string | null = null;

  constructor(
    private readonly page: Page,
    signal: AbortSignal,
  ) {
    const { bridge } = page;
    bridge.on("open-later", () => this.#keepOpen(), signal);
    bridge.on("may-open", () => bridge.send("may-open:reply", this.mayOpen), signal);
    bridge.on<{ url: string; linked: boolean }>(
      "open",
      (popup) => {
        if (popup?.linked) this.#caveat = needsTrustedInput("link a popup to the page that opened it");
        this.open(String(popup?.url));
      },
      signal,
    );
    bridge.on(
      "close",
      () => this.everActivated && page.window.parent === page.window && page.emit?.({ kind: "close" }),
      signal,
    );
  }

  /** Each click or key allows one popup, so a page gains nothing by asking for more. */
  activate(): void {
    this.everActivated = true;
    this.#activeUntil = Date.now() + ACTIVATION_MS;
  }

  get mayOpen(): boolean {
    return this.page.emit !== undefined && Date.now() < this.#activeUntil;
  }

  open(url: string): void {
    if (!this.mayOpen || !/^https?:/.test(url)) return;
    this.#activeUntil = 0;
    this.page.emit?.({ kind: "open", url });
  }

  #keepOpen(): void {
    if (this.mayOpen) this.#activeUntil = Date.now() + BLANK_POPUP_MS;
  }

  takeCaveat(): string | null {
    const caveat = this.#caveat;
    this.#caveat = null;
    return caveat;
  }
}
