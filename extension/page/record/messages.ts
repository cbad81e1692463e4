// Messages between the worker and the recorder in a frame. The recorder reports facts, and cannot give commands.

import type { ElementQuery, FrameSnapshot, QueryResult, RecordedEvent } from "../../generated/types.ts";

export type Mode = "record" | "pick" | "off";

/** The worker answers either with the current mode. */
export type FromRecorder = { kind: "recorder_started" } | { kind: "recorder_saw"; touch: RecordedEvent };

export interface RecorderCalls {
  mode(mode: Mode): void;
  glimpse(): FrameSnapshot;
  queryAll(queries: ElementQuery[]): QueryResult[];
}

/** Calls go by a port of this name. A plain message would also reach a run's page code, which might answer first. */
export const RECORDER_PORT = "recorder";

export interface ToRecorder {
  name: keyof RecorderCalls;
  argument: unknown;
}
