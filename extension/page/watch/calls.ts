// The baseline and status calls that the host can make in one frame.

import type { ConsoleMessage } from "../../generated/types.ts";
import type { FrameStatus } from "../frame-status.ts";
import type { Page } from "../page.ts";
import { readConsole } from "./hooks-client.ts";
import { Watcher } from "./watcher.ts";

/** How far a document's own clock may be from the tab's. */
const SLACK_MS = 100;

export type WatchCalls = {
  /** Starts recording changes afresh. The time `at` also identifies the baseline. */
  setBaseline(at: number, target: string | null): Promise<true>;
  /** `baselineAt` is the tab's latest baseline, which this document may have missed. */
  pageStatus(baselineAt: number | null): FrameStatus;
  console(): ConsoleMessage[];
};

export function watchCalls(page: Page, signal: AbortSignal): WatchCalls {
  // Nothing is observed until a run asks.
  let started: Watcher | undefined;
  const watcher = (): Watcher => {
    started ??= new Watcher(page, signal);
    return started;
  };
  // Send a final status, since a response or a message may arrive between the last poll and unloading.
  const sendFinalStatus = (): void => {
    if (started?.baselineAt !== undefined)
      page.emit?.({ kind: "left", baselineAt: started.baselineAt, pageStatus: started.pageStatus() });
  };
  page.window.addEventListener("pagehide", sendFinalStatus, { signal });
  return {
    async setBaseline(at, id) {
      const target = id === null ? undefined : page.registry.element(id);
      await watcher().catchUp(target);
      watcher().setBaseline(at, target);
      return true;
    },
    console: () => readConsole(page),
    pageStatus(baselineAt) {
      // A document that existed at the baseline but missed it gets it now, so that its content does not count as new.
      const missed = baselineAt !== null && watcher().baselineAt !== baselineAt;
      const older =
        watcher().baselineAt !== undefined || page.window.performance.timeOrigin < (baselineAt ?? 0) - SLACK_MS;
      if (missed && older) watcher().setBaseline(baselineAt, undefined);
      return watcher().pageStatus();
    },
  };
}
