// Stores a workflow's position in session storage, for the next page of this origin.

import type { Bookmark } from "../../extension/generated/types.ts";

/** A page that loads later than this is not the one that the action led to. */
const LIFE_MS = 60_000;

interface Kept {
  bookmark: Bookmark;
  at: number;
  /** The address that a form was posted to. */
  posted?: string | null;
}

// Taken before the hooks are in, so that this is not seen as the page writing to storage.
const { setItem, removeItem } = Storage.prototype;
const written = new Set<string>();

const key = (name: string): string => `surefoot:workflow:${name}`;

/** Ignores a bookmark that this same page wrote: its navigation never happened. */
export function readBookmark(name: string): Kept | null {
  try {
    const kept: Kept | null = JSON.parse(sessionStorage.getItem(key(name)) ?? "null");
    return kept && !written.has(name) && performance.timeOrigin < kept.at + LIFE_MS ? kept : null;
  } catch {
    return null;
  }
}

export function keepBookmark(name: string, bookmark: Bookmark | null, posted: string | null = null): void {
  written.add(name);
  if (bookmark)
    setItem.call(sessionStorage, key(name), JSON.stringify({ bookmark, at: Date.now(), posted } satisfies Kept));
  else removeItem.call(sessionStorage, key(name));
}
