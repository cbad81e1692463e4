// Where a workflow had got to, kept for the next page of this origin.

import type { Bookmark } from "../../extension/generated/types.ts";

/** After this, the next page is not the one that the action led to. */
const LIFE_MS = 60_000;

interface Kept {
  bookmark: Bookmark;
  at: number;
}

// Taken before the hooks are in, so that this is not seen as the page writing to storage.
const { setItem, removeItem } = Storage.prototype;
const key = (name: string): string => `surefoot:workflow:${name}`;

export function readBookmark(name: string): Bookmark | null {
  try {
    const kept: Kept | null = JSON.parse(sessionStorage.getItem(key(name)) ?? "null");
    return kept && performance.timeOrigin < kept.at + LIFE_MS ? kept.bookmark : null;
  } catch {
    return null;
  }
}

export function keepBookmark(name: string, bookmark: Bookmark | null): void {
  if (bookmark) setItem.call(sessionStorage, key(name), JSON.stringify({ bookmark, at: Date.now() } satisfies Kept));
  else removeItem.call(sessionStorage, key(name));
}
