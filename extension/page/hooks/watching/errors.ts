// Records exceptions and `console.error` calls, with the action that caused each.

import type { Exception } from "../../../generated/types.ts";
import { before } from "../wrap.ts";
import type { Cause, Causes } from "./causes.ts";
import { MAX_ERRORS } from "./protocol.ts";

const MAX_MESSAGE = 300;
const MAX_USUAL = 50;

export class Errors {
  #logged: string[] = [];
  #thrown: Exception[] = [];
  /** Messages that the page throws without any action. */
  readonly #usual = new Set<string>();

  constructor(
    window: Window & typeof globalThis,
    private readonly causes: Causes,
    isFailedRequest: (reason: unknown) => boolean,
  ) {
    before(window.console, ["error"], (_, args) => {
      const words = args.map((part) => (typeof part === "string" ? part : (part as Error | null)?.message));
      this.#log(words.filter((word) => typeof word === "string").join(" "));
      // Vue and Angular catch what a handler throws, and only log it.
      const bug = args.find((part) => part instanceof window.TypeError || part instanceof window.ReferenceError);
      if (bug && !isFailedRequest(bug)) this.#throw(describe(bug), causes.current(), true);
    });
    window.addEventListener("error", (event) => {
      // The page may dispatch its own events named "error".
      if (typeof event.message !== "string") return;
      this.#log(event.message);
      this.#throw(event.error ? describe(event.error) : event.message, causes.current(), false, event.filename);
    });
    window.addEventListener("unhandledrejection", ({ reason }) => {
      const [message, cause] = [describe(reason), causes.recent()];
      this.#log(message, cause);
      // A rejection's cause is only a guess, so do not blame the action for one that also occurs without it.
      if (!isFailedRequest(reason) && !this.#usual.has(message)) this.#throw(message, cause, false);
    });
  }

  /** Errors logged since the baseline. */
  get logged(): string[] {
    return this.#logged;
  }

  /** The most recent exceptions caused by any action. */
  get thrown(): Exception[] {
    return this.#thrown;
  }

  setBaseline(): void {
    this.#logged = [];
  }

  #log(message: string, cause: Cause = this.causes.current()): void {
    if (!message || !this.causes.awake || !this.causes.mayBeAction(cause) || this.#logged.length >= MAX_ERRORS) return;
    this.#logged.push(message.slice(0, MAX_MESSAGE));
  }

  #throw(message: string, cause: Cause, caught: boolean, script = ""): void {
    if (!this.causes.awake) return;
    const baselineAt = cause.loop ? null : this.causes.actionOf(cause);
    if (baselineAt === null) {
      if (this.#usual.size < MAX_USUAL) this.#usual.add(message);
    } else if (cause.root === "unknown" && this.#usual.has(message)) {
      return;
    } else if (
      !this.#thrown.some((old) => old.baselineAt === baselineAt && old.message === message && old.caught === caught)
    ) {
      this.#thrown = [...this.#thrown, { message, script, baselineAt, at: Date.now(), caught }].slice(-MAX_ERRORS);
    }
  }
}

function describe(thrown: unknown): string {
  const { name, message } = (thrown ?? {}) as Partial<Error>;
  if (typeof message === "string")
    return `${typeof name === "string" ? `${name}: ` : ""}${message}`.slice(0, MAX_MESSAGE);
  return typeof thrown === "object" && thrown !== null
    ? "an object with no message"
    : String(thrown).slice(0, MAX_MESSAGE);
}
