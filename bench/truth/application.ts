// What the benchmark needs to know of an application, and of each journey through it.

import type { Page } from "playwright-core";

export interface Application {
  /** Where it listens, on 127.0.0.1. Browsers reach it only through the proxy. */
  port: number;
  /** What a signed-in browser holds. Without either, the proxy stands in for a sign-in gateway. */
  cookies?: Record<string, string>;
  localStorage?: Record<string, string> | ((name: string) => Record<string, string>);
  /** The application's own way to say that a write failed, for the body of a 200 or for a socket's answer. */
  errorAnswer?(write: string): string;
  journeys: Record<string, Journey>;
  /** Removes all that was made under this name, so that lists stay short. */
  cleanUp(name: string): Promise<void>;
  stop(): void;
}

/**
 * A few steps that make one write. Each trial has a name of its own, of eight small letters, and touches only what
 * holds that name, so trials can run side by side.
 */
export interface Journey {
  /** Makes what the journey needs, and returns the path of its first page. */
  prepare(name: string): Promise<string>;
  /** Surefoot's actions, with no check. `{{unique}}` is the name. */
  steps: string[];
  /** The same actions as Playwright's recorder writes them. */
  play(page: Page, name: string): Promise<void>;
  /** What a careful tester would then wait to see, without reloading. */
  check(page: Page, name: string): Promise<void>;
  /** Matches the write and nothing else: `METHOD path body` for a request, or the text of a socket's message. */
  write: RegExp;
  /** How many times the application has stored the change. */
  stored(name: string): Promise<number>;
  /** Takes the stored change back, as a transaction that is rolled back after its answer was made. */
  undo(name: string): Promise<void>;
}

/** `origin` is the proxy's, which is what browsers see. */
export type StartApplication = (origin: string) => Promise<Application>;
