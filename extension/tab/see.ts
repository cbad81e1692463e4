// Seeing across frames: one list of elements, one text, and places in the top frame's viewport.

import type { Aim, CssPoint, CssRect, CssSize, PageText, Scope, Survey } from "../generated/types.ts";
import type { Frame, Frames } from "./frames.ts";

export declare function survey(frames: Frames, scope: Scope): Promise<Survey>;
export declare function text(frames: Frames): Promise<PageText>;
export declare function aim(frames: Frames, element: string): Promise<Aim>;
/** Where card fields and these texts show. It throws if the top frame cannot say. */
export declare function masks(frames: Frames, hide: string[]): Promise<{ viewport: CssSize; masks: CssRect[] }>;
/** A point of the top viewport as a point of one frame's: the element's frame, or with none the frame under it. */
export declare function localPoint(
  frames: Frames,
  point: CssPoint,
  element: string | null,
): Promise<{ frame: Frame; point: CssPoint } | undefined>;
