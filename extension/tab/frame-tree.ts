// The tree of frames: which frame element owns which child, and how to convert coordinates between them.

import type { CssPoint, CssRect } from "../generated/types.ts";
import type { FrameBox } from "../page/see/frame-result.ts";
import type { Frame, Frames } from "./frames.ts";

/** How many visible frames one query reads. Any others are reported as unread. */
const MAX_FRAMES = 50;

const toParentPoint = ({ origin, scale }: FrameBox, { x, y }: CssPoint): CssPoint => ({
  x: origin.x + x * scale,
  y: origin.y + y * scale,
});

export const toChildPoint = ({ origin, scale }: FrameBox, { x, y }: CssPoint): CssPoint => ({
  x: (x - origin.x) / scale,
  y: (y - origin.y) / scale,
});

export function toParentRect(frameBox: FrameBox, rect: CssRect): CssRect {
  return { ...toParentPoint(frameBox, rect), width: rect.width * frameBox.scale, height: rect.height * frameBox.scale };
}

/** The frames of a tab, with their owners cached for one query. */
export class FrameTree {
  readonly #owners = new Map<Frame, Promise<string | undefined>>();
  #entered = 0;

  constructor(readonly frames: Frames) {}

  get top(): Frame | undefined {
    return this.frames.find((frame) => frame.parent === undefined);
  }

  parentOf(child: Frame): Frame | undefined {
    return this.frames.find((frame) => frame.id === child.parent);
  }

  /** The id of the frame element that contains a child frame. */
  ownerOf(child: Frame): Promise<string | undefined> {
    const owner = this.#owners.get(child) ?? this.#ask(child);
    this.#owners.set(child, owner);
    return owner;
  }

  /** Resolves as soon as the child is found, so an unresponsive sibling causes no delay. */
  async childAt(parent: Frame, frameBox: FrameBox): Promise<Frame | undefined> {
    if (++this.#entered > MAX_FRAMES) return undefined;
    const children = this.frames.filter((frame) => frame.parent === parent.id);
    const claims = children.map(async (child) =>
      (await this.ownerOf(child)) === frameBox.id ? child : Promise.reject(),
    );
    return Promise.any(claims).catch(() => undefined);
  }

  /** The frame elements above a frame, innermost first, or undefined if one of them is hidden. */
  async pathToTop(frame: Frame): Promise<{ parent: Frame; frameBox: FrameBox }[] | undefined> {
    const parent = this.parentOf(frame);
    if (!parent) return frame.parent === undefined ? [] : undefined;
    const [owner, above] = await Promise.all([this.ownerOf(frame), this.pathToTop(parent)]);
    const frameBox = owner && (await parent.call("frameBox", owner));
    return frameBox && above ? [{ parent, frameBox }, ...above] : undefined;
  }

  async #ask(child: Frame): Promise<string | undefined> {
    const token = crypto.getRandomValues(new Uint32Array(2)).join("");
    const index = await child.call("identifySelf", token);
    if (index === undefined) return undefined;
    return (await this.parentOf(child)?.call("findOwner", child.id, index, token)) ?? undefined;
  }
}
