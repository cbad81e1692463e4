import type { Page } from "../page.ts";
import { type FramePulse, Watcher } from "./watcher.ts";

/** How far a document's own clock may be from the tab's. */
const SLACK_MS = 100;

export type WatchCalls = {
  /** Starts the changes afresh. The time of a mark is also its name. */
  mark(at: number, target: string | null): Promise<true>;
  /** `markedAt` is the tab's last mark, which this document may have missed. */
  pulse(markedAt: number | null): FramePulse;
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
    if (started?.markedAt !== undefined)
      page.tell?.({ kind: "left", markedAt: started.markedAt, pulse: started.pulse() });
  };
  page.window.addEventListener("pagehide", tellLast, { signal });
  return {
    async mark(at, id) {
      const target = id === null ? undefined : page.registry.element(id);
      await watcher().catchUp(target);
      watcher().mark(at, target);
      return true;
    },
    pulse(markedAt) {
      // A document that was there all along, in another tab or silent, has nothing to show for this mark.
      const missed = markedAt !== null && watcher().markedAt !== markedAt;
      const older = watcher().markedAt !== undefined || page.window.performance.timeOrigin < (markedAt ?? 0) - SLACK_MS;
      if (missed && older) watcher().mark(markedAt, undefined);
      return watcher().pulse();
    },
  };
}
