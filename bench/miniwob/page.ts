// All that a solver has: the task's request, and the session commands. Nothing here reaches into the page.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CssPoint, CssRect, Listed, Observation, Receipt } from "../../extension/generated/types.ts";
import { scratch } from "../../tests/browser/support/program.ts";
import { Picture } from "./picture.ts";
import type { Call } from "./session.ts";

export type Solver = (page: Page) => Promise<unknown>;
export type Solvers = Record<string, Solver>;
/** A target in the step language, a listed element, or a point. */
export type Target = string | Listed | CssPoint;
/** `elements` are those that the action brought on screen or changed. */
export type Acted = Receipt & { passed: boolean; explanation: string; elements: Listed[] };

/** A solver that goes round in circles is stopped here. */
const MOST_ACTIONS = 80;

export class Page {
  /** Each action with its receipt, to explain a miss. */
  readonly story: string[] = [];

  constructor(
    private readonly call: Call,
    readonly request: string,
    /** The last observation. */
    public seen: Observation,
  ) {}

  /** The groups that `pattern` captures in the task's request. */
  asked(pattern: RegExp): string[] {
    return must(pattern.exec(this.request), `${pattern} in the request`).slice(1);
  }

  /** What the request has in double quotes. */
  get quoted(): string[] {
    return [...this.request.matchAll(/"(.*?)"/g)].map(([, text = ""]) => text);
  }

  /** The lines of text in view, without the request. */
  get lines(): string[] {
    return this.seen.text.split("\n").filter((line) => line && line !== this.request);
  }

  all(role: string, name?: string): Listed[] {
    return this.seen.elements.filter((at) => at.role === role && (name === undefined || at.name === name));
  }

  /** Unlike a name in a step, this heeds letter case. */
  one(role: string, name?: string): Listed {
    return must(this.all(role, name)[0], `${role} ${name ?? ""}`);
  }

  async look(): Promise<this> {
    this.seen = await this.call("observe");
    return this;
  }

  /** The lines of the whole page's text, in view or not. */
  async read(): Promise<string[]> {
    const { text } = await this.call<{ text: string }>("observe", "--page", "1");
    return text.split("\n").filter((line) => line && line !== this.request);
  }

  async picture(): Promise<Picture> {
    const file = join(scratch(), "page.jpg");
    this.seen = await this.call("observe", "--screenshot", file);
    return new Picture(readFileSync(file));
  }

  /** For an action that may rightly fail. */
  async attempt(step: string): Promise<Acted> {
    if (this.story.length >= MOST_ACTIONS) throw new Error(`no end after ${MOST_ACTIONS} actions`);
    const acted = await this.call<Acted>("act", step);
    this.story.push(`${step}: ${acted.outcome}, ${acted.explanation}`);
    return acted;
  }

  /** A failed receipt is a miss even if the action did its work, so that wrong receipts come to light. */
  async act(step: string): Promise<Acted> {
    const acted = await this.attempt(step);
    if (!acted.passed) throw new Error(this.story.at(-1));
    return acted;
  }

  click(target: Target): Promise<Acted> {
    return this.act(`click ${spell(target)}`);
  }

  type(text: string | number | undefined, into: Target = "textbox"): Promise<Acted> {
    return this.act(`type ${quote(text)} into ${spell(into)}`);
  }

  drag(from: Target, to: Target): Promise<Acted> {
    return this.act(`drag ${spell(from)} to ${spell(to)}`);
  }

  submit(): Promise<Acted> {
    return this.click('button "Submit"');
  }
}

export function must<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`found no ${what}`);
  return value;
}

export function quote(text: string | number | undefined): string {
  return JSON.stringify(String(must(text, "text to use")));
}

export function spell(target: Target): string {
  if (typeof target === "string") return target;
  return "hint" in target ? `[${target.hint}]` : `at ${Math.round(target.x)},${Math.round(target.y)}`;
}

/** The middle of a box, or the point at those shares of its width and height. */
export function within({ x, y, width, height }: CssRect, across = 0.5, down = 0.5): CssPoint {
  return { x: x + width * across, y: y + height * down };
}

export function least<T>(items: T[], measure: (item: T, index: number) => number): T {
  const measures = items.map(measure);
  return must(items[measures.indexOf(Math.min(...measures))], "candidate");
}

/** The same solver for several tasks. */
export function each(tasks: string, solver: Solver): Solvers {
  return Object.fromEntries(tasks.split(" ").map((task) => [task, solver]));
}
