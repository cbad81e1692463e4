// Input made by page code, sent to the frame that it is for.

import type { Deed, Delivery, DialogAnswer, NativeDialog } from "../generated/types.ts";
import type { Frames } from "./frames.ts";

/** The deeds that are done in a page. The host does the others: navigation, tabs, and an open native dialog. */
export type PageDeed = Extract<
  Deed,
  { kind: "click" | "hover" | "type" | "press" | "choose" | "scroll" | "drag" | "upload" }
>;

export declare function performInPage(frames: Frames, deed: PageDeed): Promise<Delivery>;

/** With page input, native dialogs are answered as they open. This keeps the armed answer across documents. */
export declare class PageDialogs {
  /** At each mark. */
  arm(frames: Frames, answer: DialogAnswer | null): Promise<void>;
  /** At each pulse: those answered since the mark. */
  answered(frames: Frames): Promise<NativeDialog[]>;
}
