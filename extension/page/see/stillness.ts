// Helps to take a picture that is the same each time: hides the caret, and finds the parts that move.

import type { CssPoint, CssRect } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { elementAt, focusedElement } from "../tree.ts";
import { areaOf, toRect } from "./box.ts";
import { Layout } from "./layout.ts";

/** A larger element is more likely the background of what moves. */
const LARGEST_SHARE = 0.25;
/** It ends by itself if the host never asks for that. */
const HIDDEN_FOR_MS = 30_000;
const LONGEST_FRAME_MS = 1000;

export type StillnessCalls = {
  /** Returns once the page has been drawn so, and at the place that it was last scrolled to. */
  hideCaret(isHidden: boolean): Promise<true>;
  /** The boxes of the elements at points that were seen to change, and of videos and endless animations. */
  movingParts(changed: CssPoint[]): CssRect[];
};

/** A hidden frame is never drawn, hence the limit. */
function drawn({ window }: Page): Promise<unknown> {
  return new Promise((resolve) => {
    window.requestAnimationFrame(() => window.requestAnimationFrame(resolve));
    window.setTimeout(resolve, LONGEST_FRAME_MS);
  });
}

export function stillnessCalls(page: Page): StillnessCalls {
  let hiding: Animation | undefined;
  return {
    async hideCaret(isHidden) {
      hiding?.cancel();
      // An animation changes the style without changing the document.
      if (isHidden)
        hiding = focusedElement(page)?.animate({ caretColor: ["transparent", "transparent"] }, HIDDEN_FOR_MS);
      if (isHidden) await drawn(page);
      return true;
    },
    movingParts(changed) {
      const layout = new Layout(page);
      const isEndless = (one: Animation): boolean =>
        one.playState === "running" && one.effect?.getTiming().iterations === Infinity;
      const animated = page.document
        .getAnimations()
        .filter(isEndless)
        .map((one) => (one.effect as KeyframeEffect).target);
      // A change at an element's edge may hit the container around it.
      const isLeaf = (element: Element | null): boolean =>
        !!element && [...element.children].every((child) => layout.style(child).display.startsWith("inline"));
      const elements = new Set([...changed.map(({ x, y }) => elementAt(page, x, y)).filter(isLeaf), ...animated]);
      const isSmall = (element: Element | null): element is Element =>
        !!element && areaOf(layout.box(element)) < LARGEST_SHARE * areaOf(layout.viewport);
      const videos = [...page.document.querySelectorAll("video")].filter((video) => !video.paused);
      return [...[...elements].filter(isSmall), ...videos].flatMap((element) =>
        layout.boxesInView(element).map(toRect),
      );
    },
  };
}
