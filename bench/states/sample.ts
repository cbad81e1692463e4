// The types of the labelled sample pages.

import type { State } from "../../extension/generated/types.ts";

/** One page: what a person would call its state, and its content. */
export type Sample = readonly [state: Exclude<State, "unknown">, content: string];

export interface Library {
  name: string;
  /** Style sheets in `node_modules`. */
  styles?: string[];
  /** With `imports`, a sample is a JSX expression: an element to render, or a function to call. Otherwise HTML. */
  imports?: string;
  /** JSX that every sample of the library needs beside it. */
  host?: string;
  samples: Sample[];
}
