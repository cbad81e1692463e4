// Implements the core's `Gate` port. Writes wait in the page's hooks, and browser rules block any that bypass them.

import type { HeldWrite, StubAnswer, WriteRules } from "../generated/types.ts";
import type { AttachedTab } from "./attached-tab.ts";
import { flagFromStart } from "./injection.ts";
import type { TabOwnership } from "./ownership.ts";
import { WEB } from "./request-log.ts";
import { ignore, listen } from "./waiting.ts";
import { BrowserRules } from "./write-rules.ts";

/** Chromium's and Firefox's errors for a request that an extension blocked. */
const STOPPED = /BLOCKED_BY_CLIENT|NS_ERROR_ABORT/;
const MAX_WAITING = 500;

interface Source {
  tab: AttachedTab;
  frame: number;
  document: string;
  write: HeldWrite;
}

export class WriteGate {
  #rules: WriteRules | undefined;
  #lastId = 0;
  #wake: (() => void) | undefined;
  readonly #browser: BrowserRules;
  readonly #unreported: HeldWrite[] = [];
  readonly #sources = new Map<number, Source>();

  constructor(
    private readonly signal: AbortSignal,
    private readonly owned: TabOwnership,
    secondTab: number | undefined,
  ) {
    this.#browser = new BrowserRules(secondTab);
    const noteStopped = ({ tabId, method, url, error, type }: chrome.webRequest.OnErrorOccurredDetails): void => {
      if (!owned.own.has(tabId) || !STOPPED.test(error) || !this.#browser.stops(method, url)) return;
      const kind = /ping|beacon/.test(type) ? "beacon" : "request";
      const facts = { sent: "", digest: 0, baselineAt: null, onLoad: false, follows: false, blocked: true };
      this.#report({ id: ++this.#lastId, kind, method, url, ...facts });
    };
    listen(signal, chrome.webRequest.onErrorOccurred, noteStopped, WEB);
  }

  get isOn(): boolean {
    return this.#rules?.hold === true;
  }

  get keepsAnswers(): boolean {
    return this.#rules?.keepAnswers === true;
  }

  async set(rules: WriteRules, tabs: AttachedTab[]): Promise<void> {
    if (this.signal.aborted) return;
    const changes = rules.hold !== this.isOn;
    this.#rules = rules;
    await Promise.all([this.refresh(), changes && flagFromStart("holding", this, rules.hold)]);
    if (changes) await Promise.all(tabs.map(({ frames }) => frames.renew()));
  }

  /** Call this when the ownership of tabs has changed. */
  async refresh(): Promise<void> {
    if (this.#rules && !this.signal.aborted) await this.#browser.set(this.#rules, this.owned.foreign);
  }

  onEvent(source: Source): void {
    if (this.#sources.size >= MAX_WAITING) return;
    const id = ++this.#lastId;
    this.#sources.set(id, source);
    this.#report({ ...source.write, id });
  }

  async next(): Promise<HeldWrite> {
    for (;;) {
      const write = this.#unreported.shift();
      if (write) return write;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  /** Releases, refuses or answers a held write. Returns false if it no longer exists. */
  async decide(id: number, decision: boolean | StubAnswer): Promise<boolean> {
    const source = this.#sources.get(id);
    if (!source) return false;
    this.#sources.delete(id);
    const { tab, frame, document, write } = source;
    if (decision === true) await this.#browser.pass(write.method, write.url);
    // No reply counts as delivered: a frozen page gets the decision later, and an unloading one cannot reply.
    return (await tab.frames.callAlways(frame, "decide", document, write.id, decision)) !== false;
  }

  async remove(): Promise<void> {
    if (this.#rules) await Promise.all([this.#browser.remove().catch(ignore), flagFromStart("holding", this, false)]);
  }

  #report(write: HeldWrite): void {
    if (this.#unreported.length < MAX_WAITING) this.#unreported.push(write);
    this.#wake?.();
  }
}
