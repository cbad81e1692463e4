// Native dialogs under page input. An open dialog would block all scripts, so it is intercepted and answered instead.

import type { DialogAnswer } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import type { Answered } from "./news.ts";
import type { Windows } from "./windows.ts";

/** How to answer the first dialog after one baseline. */
export interface Turn {
  id: string;
  answer: DialogAnswer | null;
}

/** A dialog that the hooks intercepted. `forced` means that its navigation can no longer be stopped. */
export interface Question {
  kind: string;
  message: string;
  forced?: boolean;
}

interface Handover {
  turn: Turn;
  until: number;
}

const HANDOVER_KEY = "surefoot:dialogs";
const HANDOVER_MS = 30_000;
const MOST_KEPT = 20;
const LONGEST_MESSAGE = 2000;

export class Dialogs {
  /** Null when no run with page input is active, so dialogs open normally. */
  #turn: Turn | null = null;
  #answered: Answered[] = [];

  constructor(
    private readonly page: Page,
    windows: Windows,
    signal: AbortSignal,
  ) {
    const { bridge, window } = page;
    bridge.on<Question>("dialog", (question) => bridge.send("dialog:reply", this.#answer(question)), signal);
    const guardsLeaving = (): boolean =>
      this.#turn !== null && (windows.everActivated || window.navigator.userActivation.hasBeenActive);
    bridge.on("leaving", () => bridge.send("leaving:reply", guardsLeaving()), signal);
    if (!page.tell) return;
    // The next document may open a dialog before any message can reach it, so pass the policy on in storage.
    window.addEventListener("pagehide", () => this.#handOver(), { signal });
    window.addEventListener("pageshow", (event) => event.persisted && this.#takeOver(), { signal });
    this.#takeOver();
  }

  /** Sets the policy, and returns the dialogs answered under it in this document. */
  follow(turn: Turn | null): Answered[] {
    if (turn?.id !== this.#turn?.id) this.#answered = [];
    // Do not restore an answer that was used here: the host may not know yet that it was.
    if (turn?.id !== this.#turn?.id || !turn?.answer) this.#turn = turn && { ...turn };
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

  #answer(question: Question): DialogAnswer | null {
    const turn = this.#turn;
    if (!turn) return null;
    const armed = question.forced && !turn.answer?.accept ? null : turn.answer;
    const answer = armed ?? { accept: question.forced === true, text: null };
    turn.answer = null;
    if (this.#answered.length < MOST_KEPT) {
      const message = String(question.message).slice(0, LONGEST_MESSAGE);
      const dialog = { kind: String(question.kind).slice(0, 20), message, answer, armed: armed !== null };
      const answered = { id: `${this.page.registry.document}:${this.#answered.length}`, turn: turn.id, dialog };
      this.#answered.push(answered);
      this.page.tell?.({ kind: "dialog", ...answered });
    }
    return answer;
  }

  #handOver(): void {
    if (!this.#turn) return;
    const note = JSON.stringify({ turn: this.#turn, until: Date.now() + HANDOVER_MS } satisfies Handover);
    withStorage(this.page.window, (storage) => storage.setItem(HANDOVER_KEY, note));
  }

  #takeOver(): void {
    const note = handoverIn(this.page.window);
    this.#turn = note && Date.now() < note.until ? note.turn : null;
    if (note) withStorage(this.page.window, (storage) => storage.removeItem(HANDOVER_KEY));
    this.page.tell?.({ kind: "started" });
  }
}

/** Whether the previous document left a dialog policy, in which case page code must start before the page's scripts. */
export function awaitsDialogs(window: Window): boolean {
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
