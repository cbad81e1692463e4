// What one document reports at a status poll. tab/tab-watcher.ts merges these into a `PageStatus`.

import type { Changes, Indicator, Load, Notice } from "../generated/types.ts";
import type { Call } from "./hooks/watching/protocol.ts";

/** The part of `Changes` that a document knows. */
export type FrameChanges = Omit<
  Changes,
  "dialogs" | "downloads" | "tabOpened" | "tabClosed" | "blockedUrls" | "blockedFrames"
>;

export interface FrameStatus {
  document: string;
  url: string;
  title: string;
  status: number | null;
  load: Load;
  /** The document was loaded after the baseline, so all its content is new. */
  isNewDocument: boolean;
  indicators: Indicator[];
  notices: Notice[];
  activeStep: string | null;
  passwordFields: number;
  refilled: string[];
  calls: Call[];
  openSocket: boolean;
  changes: FrameChanges;
}
