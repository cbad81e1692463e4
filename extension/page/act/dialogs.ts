// Native dialogs under page input. An open dialog would block all scripts, so it is intercepted and answered instead.

import type { DialogAnswer } from "../../generated/types.ts";
import type { AnsweredDialog } from "../events.ts";
import type { DialogRequest } from "../hooks/acting/dialogs.ts";
import type { Page } from "../page.ts";
import type { Popups } from "./popups.ts";

/** How to answer the first dialog after one baseline. */
export interface DialogPolicy {
  id: string;
  answer: DialogAnswer | null;
}

/** Kept in session storage for the next document. */
interface Handover {
  turn: DialogPolicy;
  until: number;
}

const HANDOVER_KEY = "surefoot:dialogs";
const HANDOVER_MS = 30_000;
const MAX_KEPT = 20;
const LONGEST_MESSAGE = 2000;

export class Dialogs {
  /** Null when no run with page input is active, so dialogs open normally. */
  #policy: DialogPolicy | null = null;
  #answered: AnsweredDialog[] = [];

  constructor(
    private readonly page: Page,
    popups: Popups,
    signal: AbortSignal,
  ) {
    const { bridge, window } = page;
    bridge.on<DialogRequest>("dialog", (request) => bridge.send("dialog:reply", this.#answer(request)), signal);
    const guardsLeaving = (): boolean =>
      this.#policy !== null && (popups.everActivated || window.navigator.userActivation.hasBeenActive);
    bridge.on("leaving", () => bridge.send("leaving:reply", guardsLeaving()), signal);
    if (!page.emit) return;
    // The next document may open a dialog before any message can reach it, so pass the policy on in storage.
    window.addEventListener("pagehide", () => this.#handOver(), { signal });
    window.addEventListener("pageshow", (event) => event.persisted && this.#takeOver(), { signal });
    this.#takeOver();
  }

  /** Sets the policy, and returns the dialogs answered under it in this document. */
  follow(policy: DialogPolicy | null): AnsweredDialog[] {
    if (policy?.id !== this.#policy?.id) this.#answered = [];
    // Do not restore an answer that was used here: the host may not know yet that it was.
    if (policy?.id !== this.#policy?.id || !policy?.answer) this.#policy = policy && { ...policy };
    return this.#answered;
  }

  /** Runs the page's `beforeunload` check, and returns whether the page may be left. */
  mayLeave(): boolean {
    let may = true;
    const asking = new AbortController();
    this.page.bridge.on<boolean>("may-leave", (answer) => (may = answer !== false), asking.signal);
    this.page.bridge.send("may-leave?");
    asking.abort();
    return may;
  }

  #answer(request: DialogRequest): DialogAnswer | null {
    const policy = this.#policy;
    if (!policy) return null;
    const armed = request.forced && !policy.answer?.accept ? null : policy.answer;
    const answer = armed ?? { accept: request.forced === true, text: null };
    policy.answer = null;
    if (this.#answered.length < MAX_KEPT) {
      const message = String(request.message).slice(0, LONGEST_MESSAGE);
      const dialog = { kind: String(request.kind).slice(0, 20), message, answer, armed: armed !== null };
      const answered = { id: `${this.page.registry.document}:${this.#answered.length}`, policyId: policy.id, dialog };
      this.#answered.push(answered);
      this.page.emit?.({ kind: "dialog", ...answered });
    }
    return answer;
  }

  #handOver(): void {
    if (!this.#policy) return;
    const note = JSON.stringify({ turn: this.#policy, until: Date.now() + HANDOVER_MS } satisfies Handover);
    withStorage(this.page.window, (storage) => storage.setItem(HANDOVER_KEY, note));
  }

  #takeOver(): void {
    const note = handoverIn(this.page.window);
    this.#policy = note && Date.now() < note.until ? note.turn : null;
    if (note) withStorage(this.page.window, (storage) => storage.removeItem(HANDOVER_KEY));
    this.page.emit?.({ kind: "started" });
  }
}

/** Whether the previous document left a dialog policy, in which case page code must start before the page's scripts. */
export function hasStoredDialogPolicy(window: Window): boolean {
  return handoverIn(window) !== undefined;
}

function handoverIn(window: Window): Handover | undefined {
  return withStorage(window, (storage) => JSON.parse(storage.getItem(HANDOVER_KEY) ?? "null") ?? undefined);
}

/** Top frame only, since same-origin frames share the storage. Other frames get the policy from the host. */
function withStorage<Result>(window: Window, use: (storage: Storage) => Result): Result | undefined {
  try {
    return window.parent === window ? use(window.sessionStorage) : undefined;
  } catch {
    return undefined;
  }
}
