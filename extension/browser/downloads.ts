// Tracks the downloads that an action starts.

import type { Download } from "../generated/types.ts";
import { listen } from "./waiting.ts";

const MAX_DOWNLOADS = 50;

/** The downloads started since the baseline, in any tab: the browser does not say which. */
export class Downloads {
  #begun: chrome.downloads.DownloadItem[] = [];

  constructor(signal: AbortSignal) {
    listen(signal, chrome.downloads.onCreated, (item) => {
      if (this.#begun.length < MAX_DOWNLOADS) this.#begun.push(item);
    });
  }

  setBaseline(): void {
    this.#begun = [];
  }

  async list(isOurs: (item: chrome.downloads.DownloadItem) => boolean): Promise<Download[]> {
    const found = await Promise.all(this.#begun.filter(isOurs).map(({ id }) => chrome.downloads.search({ id })));
    return found.flat().map(({ filename, state, error }) => ({
      name: filename.split(/[/\\]/).at(-1) ?? "",
      finished: state !== "in_progress",
      error: state === "interrupted" ? (error ?? "interrupted") : null,
    }));
  }
}
