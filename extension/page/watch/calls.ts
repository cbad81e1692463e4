import type { Page } from "../page.ts";
import { type FrameStatus, Watcher } from "./watcher.ts";

/** How far a document's own clock may be from the tab's. */
const SLACK_MS = 100;

export type WatchCalls = {
  /** Starts the changes afresh. The time of a mark is also its name. */
  setBaseline(at: number, target: string | null): Promise<true>;
  /** `baselineAt` is the tab's last mark, which this document may have missed. */
  pageStatus(baselineAt: number | null): FrameStatus;
};

export function watching(page: Page, signal: AbortSignal): WatchCalls {
  // Nothing is observed until a run asks.
  let started: Watcher | undefined;
  const watcher = (): Watcher => {
    started ??= new Watcher(page, signal);
    return started;
  };
  // An answer or a message may come just before the page goes, with no pulse in between.
  const tellLast = (): void => {
    if (started?.baselineAt !== undefined)
      page.tell?.({ kind: "left", baselineAt: started.baselineAt, pageStatus: started.pageStatus() });
  };
  page.window.addEventListener("pagehide", tellLast, { signal });
  return {
    async setBaseline(at, id) {
      const target = id === null ? undefined : page.registry.element(id);
      await watcher().catchUp(target);
      watcher().setBaseline(at, target);
      return true;
    },
    pageStatus(baselineAt) {
      // A document that was there all along, in another tab or silent, has nothing to show for this mark.
      const missed = baselineAt !== null && watcher().baselineAt !== baselineAt;
      const older =
        watcher().baselineAt !== undefined || page.window.performance.timeOrigin < (baselineAt ?? 0) - SLACK_MS;
      if (missed && older) watcher().setBaseline(baselineAt, undefined);
      return watcher().pageStatus();
    },
  };
}
