// Surefoot inside a page: the extension's core and page code, with no extension.

import init, { InPage, reportPanics } from "#core";
import { findWasm } from "#wasm";
import type * as core from "../../extension/generated/types.ts";
import type * as api from "./api.ts";
import { keepBookmark, readBookmark } from "./bookmarks.ts";
import { prepare } from "./frames.ts";
import { fetchModel } from "./model-requests.ts";
import type { Handover } from "./navigation.ts";
import { dataUrlOf } from "./screenshots.ts";
import { PageTab } from "./tab.ts";

export type * from "./api.ts";

interface Extras extends api.Look {
  callbacks?: unknown[];
  handover?: Handover | undefined;
  follow?: (progress: core.Progress | null, bookmark: core.Bookmark) => void;
}

/** The library stores nothing but bookmarks, so the core gets an empty store. */
const NO_STORE = { get: async () => null, set: async () => {}, remove: async () => {} };
const STEP_KEYS = ["name", "do", "action", "expect", "optional", "retries", "timeout", "ignore"];

const panic = new AbortController();
let loading: Promise<unknown> | undefined;

// Install the hooks on import, to see as many timers, listeners and closed shadow roots as possible.
prepare(window);

export class Surefoot {
  readonly #core: InPage;
  readonly #tab: PageTab;
  readonly #timeout: number | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(settings: api.Settings, files: core.UserFile[]) {
    this.#tab = new PageTab(settings.takeScreenshot, settings.frame);
    this.#core = new InPage(
      this.#tab,
      NO_STORE,
      { fetch: fetchModel },
      { model: modelOf(settings.model), vars: settings.vars ?? {}, files },
    );
    this.#timeout = settings.timeout;
  }

  static async create(settings: api.Settings = {}): Promise<Surefoot> {
    await load(settings.wasm ?? (await findWasm()));
    const surefoot = new Surefoot(settings, await Promise.all((settings.files ?? []).map(userFile)));
    await surefoot.#tab.pageStatus();
    return surefoot;
  }

  /** What is in view, once the page has settled. It changes nothing. */
  observe(options: api.Call & { screenshot?: boolean } = {}): Promise<api.Observation> {
    return this.#call({ kind: "observe", screenshot: options.screenshot === true }, options);
  }

  /** Exactly one action, never retried. */
  act(sentence: string, options: api.Call = {}): Promise<api.Receipt> {
    return this.#call({ kind: "act", sentence }, options);
  }

  /** Polls until the timeout. With an image, the model judges that instead. */
  verify(sentence: string, look?: api.Look | api.Picture): Promise<api.Verdict> {
    const options = lookOf(look);
    return this.#call({ kind: "verify", sentence, pictured: options.image !== undefined }, options);
  }

  /** From the page's own evidence; with an image or `vision`, from the model. */
  detectState(look?: (api.Look & { vision?: boolean }) | api.Picture): Promise<api.UiState> {
    const options = lookOf(look);
    return this.#call(
      { kind: "detect_state", bySight: options.image !== undefined || options.vision === true },
      options,
    );
  }

  /** Gives the first state that is not `loading`. It rejects if there is none in time. */
  waitForReady(options: api.Waiting = {}): Promise<api.UiState> {
    const { maxPolls = null, pollInterval = null, vision = false } = options;
    return this.#call({ kind: "wait_for_ready", maxPolls, pollInterval, bySight: vision }, options);
  }

  /** The model's answer: text, or with a JSON Schema a value of that shape. */
  analyze<Answer = string>(question: string, look?: (api.Look & { schema?: object }) | api.Picture): Promise<Answer> {
    const options = lookOf(look);
    const schema = options.schema ? JSON.stringify(options.schema) : null;
    return this.#call({ kind: "analyze", question, schema, pictured: options.image !== undefined }, options);
  }

  /** What the model would do next. Nothing is done: pass its `text` to `act`. */
  nextAction(objective: string, look?: api.Look | api.Picture): Promise<api.Proposal> {
    return this.#call({ kind: "next_action", objective }, lookOf(look));
  }

  /** Runs the steps until one fails. A string is steps, one a line. */
  async runWorkflow(steps: (api.Step | string)[] | string, options: api.Workflow = {}): Promise<api.WorkflowResult> {
    const read = (lines: string) => this.#call<core.WorkflowStepFacts[]>({ kind: "read", lines }, options);
    const facts: core.WorkflowStepFacts[] = [];
    const callbacks: unknown[] = [];
    for (const step of typeof steps === "string" ? [steps] : steps) {
      if (typeof step !== "string") callbacks[facts.length] = this.#asAction(actionOf(step));
      facts.push(...(typeof step === "string" ? await read(step) : [factsOf(step)]));
    }
    const { resume, onProgress } = options;
    for (const step of facts) step.ignore.push(...partsOf(options.ignore));
    const kept = resume === undefined ? null : readBookmark(resume);
    let bookmark = kept?.bookmark ?? null;
    const keep = (posted: string | null = null): void => {
      if (resume !== undefined) keepBookmark(resume, bookmark, posted);
    };
    // If storage cannot be written, throw now rather than after an action that the next page would repeat.
    keep(kept?.posted);
    let wasLeaving = false;
    const follow: Extras["follow"] = (progress, reached) => {
      [wasLeaving, bookmark] = [this.#tab.leaving.isUnderWay, reached];
      keep();
      if (progress) queueMicrotask(() => onProgress?.(progress));
    };
    // This runs during `pagehide`. That works because the status needs only microtasks, which still run then.
    const handOver = async (): Promise<void> => {
      if (!bookmark?.sent) return;
      const departure = this.#core.departure(await this.#tab.pageStatus(), this.#tab.leaving.caused);
      bookmark = { ...bookmark, departure };
      keep(this.#tab.leaving.posted);
    };
    const handover = kept ? { departure: kept.bookmark.departure ?? null, posted: kept.posted ?? null } : undefined;
    if (resume !== undefined) addEventListener("pagehide", handOver);
    try {
      const call = { kind: "workflow", steps: facts, resumed: bookmark } as const;
      return await this.#call(call, { ...options, callbacks, follow, handover });
    } finally {
      removeEventListener("pagehide", handOver);
      // Keep the bookmark while leaving, or a page that arrives after the step's timeout would start from the first
      // step.
      if (!wasLeaving) bookmark = null;
      keep();
    }
  }

  #asAction(action: unknown): unknown {
    if (typeof action !== "function") return action;
    return () => {
      this.#tab.leaving.beginCallback();
      return action();
    };
  }

  /** Stops watching the page and sharing the tab. */
  async close(): Promise<void> {
    await this.#queue;
    await this.#tab.release();
  }

  /** Queues calls, since there is only one page to act on. */
  #call<Result>(call: core.LibraryCall, extras: Extras): Promise<Result> {
    const signal = AbortSignal.any([panic.signal, ...(extras.signal ? [extras.signal] : [])]);
    const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    aborted.catch(() => {});
    const turn = this.#queue.then(async () => {
      signal.throwIfAborted();
      this.#tab.image = extras.image;
      this.#tab.handover = extras.handover;
      const timeout = millis(extras.timeout ?? this.#timeout) ?? undefined;
      const work = this.#core.call(call, timeout, extras.callbacks ?? [], extras.follow ?? (() => {}), aborted);
      return Promise.race([work, aborted]).finally(() => this.#tab.endCall());
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }
}

async function load(wasm: string | URL | Uint8Array): Promise<void> {
  const failed = (details: string): void => panic.abort(new Error(`Surefoot failed. Please report this: ${details}`));
  loading ??= init({ module_or_path: wasm }).then(() => reportPanics(failed));
  try {
    await loading;
  } catch (error) {
    loading = undefined;
    const { message } = error as Error;
    const remedy = /unsafe-eval|content security|CSP/i.test(message)
      ? "The page's Content-Security-Policy must allow 'wasm-unsafe-eval' in script-src; or use the extension"
      : `Serve surefoot.wasm at ${ArrayBuffer.isView(wasm) ? "an address" : wasm}, or say where it is with the \`wasm\` setting`;
    throw new Error(`Surefoot's core could not be loaded. ${remedy}. (${message})`, { cause: error });
  }
}

function modelOf(given: api.Settings["model"]): core.ModelSettings | null {
  if (!given) return null;
  const {
    provider = "openai",
    endpoint,
    model,
    key,
    headers = {},
  } = typeof given === "string" ? ({ endpoint: given } as api.Model) : given;
  return {
    provider,
    endpoint: endpoint ? new URL(endpoint, location.href).href : null,
    model: model ?? null,
    key: key ?? null,
    headers: Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    frontend: "library",
  };
}

function lookOf<Options extends api.Look>(look: Options | api.Picture | undefined): Partial<Options> & api.Look {
  const isOptions = look === undefined || Object.prototype.toString.call(look) === "[object Object]";
  return (isOptions ? (look ?? {}) : { image: look }) as Options;
}

function actionOf(step: api.Step): unknown {
  return typeof step.do === "function" ? step.do : step.action;
}

function factsOf(step: api.Step): core.WorkflowStepFacts {
  // A misspelt `expect` would otherwise pass unchecked.
  const stray = Object.keys(step).find((key) => !STEP_KEYS.includes(key));
  if (stray) throw new TypeError(`a step has no "${stray}"; it takes ${STEP_KEYS.join(", ")}`);
  const expect = [step.expect ?? []].flat();
  if (expect.some((sentence) => typeof sentence !== "string")) throw new TypeError("`expect` takes sentences");
  const [action, sentence] = [actionOf(step), step.do];
  if (action !== undefined && typeof action !== "function")
    throw new TypeError("`action` takes a function; a sentence goes in `do`");
  return {
    name: step.name ?? null,
    sentence: typeof sentence === "string" ? sentence : null,
    hasCallback: action !== undefined,
    expect,
    optional: step.optional === true,
    retries: step.retries ?? null,
    timeout: millis(step.timeout),
    ignore: partsOf(step.ignore),
  };
}

function partsOf(ignore: string | string[] | undefined): string[] {
  const parts = [ignore ?? []].flat();
  if (parts.every((part) => typeof part === "string" && part.trim() !== "")) return parts;
  throw new TypeError("`ignore` takes parts of messages, exceptions or addresses");
}

function millis(seconds: number | undefined): number | null {
  if (seconds === undefined) return null;
  if (!(seconds > 0 && seconds <= 86_400)) throw new RangeError("a timeout is in seconds, above 0 and up to 86400");
  return Math.ceil(seconds * 1000);
}

async function userFile(file: File): Promise<core.UserFile> {
  const base64 = (await dataUrlOf(file)).split(";base64,")[1] ?? "";
  return { path: file.name, name: file.name, mediaType: file.type, base64 };
}
