// One run of one journey under one fault, and what really became of its write.

import { setTimeout as sleep } from "node:timers/promises";
import type { Journey } from "./application.ts";

export const FAULTS = ["none", "500", "504", "false-success", "error-in-200", "slow", "expired"] as const;
export type Fault = (typeof FAULTS)[number];

export const SLOW_MS = 4000;
/** Some applications answer first and store a moment later. */
const STORES_WITHIN_MS = 3000;

export class Trial {
  readonly firstPage: Promise<string>;
  /** How often the browser sent the write, and how often it reached the application. */
  sends = 0;
  arrivals = 0;
  hasExpired = false;
  readonly #work: Promise<unknown>[] = [];

  constructor(
    readonly key: string,
    readonly journey: Journey,
    readonly name: string,
    readonly fault: Fault,
  ) {
    this.firstPage = journey.prepare(name);
  }

  /** Only the first send is faulted, so a repeat gets through. An expired session stays so. */
  takeFault(): Fault {
    this.hasExpired ||= this.fault === "expired";
    return this.sends++ === 0 ? this.fault : "none";
  }

  track<Result>(work: Promise<Result>): Promise<Result> {
    this.#work.push(work);
    return work;
  }

  /** Waits until the application has stored the write that has arrived. */
  async whenStored(): Promise<void> {
    const deadline = Date.now() + STORES_WITHIN_MS;
    while ((await this.journey.stored(this.name)) === 0 && Date.now() < deadline) await sleep(50);
  }

  async undo(): Promise<void> {
    await this.whenStored();
    await this.journey.undo(this.name);
    if (await this.journey.stored(this.name)) throw new Error(`${this.key}: the change was not undone`);
  }

  /** How many times the change is stored, once the proxy has done all that it will. */
  async stored(): Promise<number> {
    await Promise.all(this.#work);
    if (this.arrivals > Number(this.fault === "false-success")) await this.whenStored();
    return this.journey.stored(this.name);
  }
}
