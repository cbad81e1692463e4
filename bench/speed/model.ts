// A Chat Completions model that answers at once from a job's moves, and notes what it was sent and when.

import { type Choice, type Job, SHOWS } from "./cases.ts";
import type { Dialect, Reply } from "./dialects.ts";

export type PageState = "spinner" | "result" | "other";

export interface Call {
  /** When the whole request had arrived. */
  at: number;
  /** Characters of system prompt and schema, and of all other text. */
  fixed: number;
  text: number;
  hasImage: boolean;
  /** It asks for a verdict on the run, not for a step. */
  judges: boolean;
  /** What the newest observation shows. Looked at only once the moves have run out. */
  sight?: PageState;
}

interface Part {
  text?: string;
  image_url?: { url: string };
}

export interface Message {
  role: string;
  content: string | Part[] | null;
}

interface Request {
  model?: string;
  messages: Message[];
  tools?: unknown;
  response_format?: unknown;
}

function parts(messages: Message[]): Part[] {
  return messages.flatMap(({ content }) => (typeof content === "string" ? [{ text: content }] : (content ?? [])));
}

function textOf(messages: Message[]): string {
  return parts(messages)
    .map((part) => part.text ?? "")
    .join("");
}

export class Model {
  readonly calls: Call[] = [];
  readonly requests: string[] = [];
  #made = 0;
  #hasSchema = false;

  constructor(
    readonly job: Job,
    readonly dialect: Dialect,
  ) {}

  async answer(body: string): Promise<object> {
    const at = Date.now();
    const { model, messages, tools, response_format }: Request = JSON.parse(body);
    const schema = JSON.stringify(tools ?? response_format) ?? "";
    const system = textOf(messages.filter(({ role }) => role === "system")).length;
    const image = parts(messages).findLast((part) => part.image_url)?.image_url?.url;
    // A request with no schema, from a tool that otherwise sends one, asks for a summary of the history.
    const summary = !schema && this.#hasSchema ? { content: "It goes well." } : undefined;
    this.#hasSchema ||= schema !== "";
    const verdict = summary ?? this.dialect.verdict?.(schema);
    const call: Call = {
      at,
      fixed: system + schema.length,
      text: textOf(messages).length - system,
      hasImage: image !== undefined,
      judges: verdict !== undefined,
    };
    this.calls.push(call);
    this.requests.push(body);
    // browser-use follows the page with a nudge when it is told to repeat an action.
    const state = messages.findLastIndex((m) => m.role === "user" && textOf([m]).includes("<browser_state>"));
    const newest = textOf(messages.slice(state));
    const message: Reply =
      verdict ?? this.#batch(newest) ?? this.dialect.say(await this.#choose(call, newest, image), newest);
    const finish_reason = message.tool_calls ? "tool_calls" : "stop";
    return {
      id: "scripted",
      object: "chat.completion",
      created: 0,
      model,
      choices: [{ index: 0, finish_reason, message: { role: "assistant", ...message } }],
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    };
  }

  #batch(page: string): Reply | undefined {
    if (!this.job.isBatched || this.#made > 0) return undefined;
    this.#made = this.job.moves.length;
    return this.dialect.sayAll?.(this.job.moves, page);
  }

  async #choose(call: Call, text: string, image: string | undefined): Promise<Choice> {
    const move = this.dialect.hasOwnMoves ? undefined : this.job.moves[this.#made++];
    if (move) return move;
    if (this.job.kind !== "login" && this.job.kind !== "wait") return { verb: "done" };
    if (this.dialect.sees && image) call.sight = await this.dialect.sees(image);
    else call.sight = (["result", "spinner"] as const).find((sight) => text.includes(SHOWS[sight])) ?? "other";
    // A login is not over until the model has seen the dashboard.
    return { verb: this.job.kind === "login" && call.sight === "spinner" ? "wait" : "done" };
  }
}
