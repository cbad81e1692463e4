// Watching across frames and documents.

import type { Pulse } from "../generated/types.ts";
import type { Frames } from "./frames.ts";

export declare class Watch {
  mark(frames: Frames, target: string | null): Promise<void>;
  /**
   * All that page code knows; `load` is `navigating` if the top frame is silent. The host then adds what only it
   * knows: tab, navigation, status, native dialog, downloads, tabs and fence. It passes its requests in.
   */
  pulse(frames: Frames, requests: Pulse["requests"]): Promise<Pulse>;
}
