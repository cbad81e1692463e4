// The library's public types. Those that the core defines are generated from it.

import type * as core from "../../extension/generated/types.ts";

export type { Progress, Proposal, Provider, UiState, WorkflowResult } from "../../extension/generated/types.ts";

/** A PNG or a JPEG: its bytes, a data URL, Base64, or anything that a canvas can draw. */
export type Picture =
  Blob | ArrayBuffer | ArrayBufferView | string | HTMLCanvasElement | HTMLImageElement | ImageBitmap;

export interface Model {
  /** By default `openai`, which is any Chat Completions server. */
  provider?: core.Provider;
  /** Up to and including `/v1`. It may be relative to the page, as your own proxy's is. */
  endpoint?: string;
  model?: string;
  /** Anybody who can open the page can read this. */
  key?: string;
  /** More headers for each request. */
  headers?: Record<string, string>;
}

export interface Settings {
  /** A string is an endpoint. Only what looks at pixels needs a model. */
  model?: Model | string;
  /** A frame of the same origin to work in, instead of the page itself. */
  frame?: HTMLIFrameElement;
  /** A picture of the viewport. Without it, the browser asks once to share the tab. */
  takeScreenshot?: () => Picture | Promise<Picture>;
  /** Seconds for an attempt at a step. */
  timeout?: number;
  /** Values for `{{NAME}}`. */
  vars?: Record<string, string>;
  /** What `upload` steps may name. */
  files?: File[];
  /** Where surefoot.wasm is, if not beside the script. */
  wasm?: string | URL;
}

export interface Call {
  signal?: AbortSignal;
  /** Seconds. */
  timeout?: number;
}

export interface Look extends Call {
  /** Looked at instead of the page. */
  image?: Picture;
}

export interface Step {
  name?: string;
  /** A sentence, or else `action`. */
  do?: string;
  action?: () => unknown;
  expect?: string | string[];
  optional?: boolean;
  retries?: number;
  /** Parts of messages, exceptions or addresses that are known to be harmless. */
  ignore?: string | string[];
  /** Seconds. */
  timeout?: number;
}

export interface Workflow extends Call {
  onProgress?: (progress: core.Progress) => void;
  /** With a name here, the same call in the next page of this origin goes on where this one was cut off. */
  resume?: string;
  /** As a step's, for every step. */
  ignore?: string | string[];
}

export interface Waiting extends Call {
  /** 10 by default. */
  maxPolls?: number;
  /** Milliseconds, 1000 by default. */
  pollInterval?: number;
  /** The model judges screenshots, for pages that are all canvas. */
  vision?: boolean;
}

export interface Observation extends core.Observation {
  /** All of it as compact text. */
  summary: string;
  /** The hinted image as a data URL, if it was asked for. */
  screenshot?: string;
}

export interface Receipt extends core.Receipt {
  passed: boolean;
  explanation: string;
}

export interface Verdict {
  passed: boolean;
  explanation: string;
}
