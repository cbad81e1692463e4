// Yields to the page between simulated events, because pages rely on code running between real ones.

import type { Page } from "../page.ts";

const LONGEST_FRAME_MS = 50;

/** Lets the page's promises run. Unlike a timer, a message is not throttled in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Lets the page's animation frames and zero timers run. A hidden tab gets no frames, so none is waited for. */
export async function nextFrame(page: Page): Promise<void> {
  if (!page.document.hidden) {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, LONGEST_FRAME_MS);
    });
    await new Promise((resolve) => setTimeout(resolve));
  }
  await nextTask();
}
