// Loads the in-page library for the playground.

import type * as Library from "../library/surefoot.ts";

/** The built file, as any other page would load it. */
export function loadLibrary(): Promise<typeof Library> {
  const address = new URL("../surefoot.js", import.meta.url).href;
  return import(address);
}
