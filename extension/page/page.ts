// The `Page` context that all page code is given.

import type { FrameEvent } from "./events.ts";
import type { Bridge } from "./hooks/bridge.ts";
import type { Registry } from "./registry.ts";

/**
 * One frame, as page code sees it. Page code uses no global `window` or `document` and no `instanceof`, because the
 * in-page library also runs it on other frames. It does use the global timers, which the library replaces with unhooked
 * ones so that they are not mistaken for the page's.
 */
export interface Page {
  readonly window: Window & typeof globalThis;
  readonly document: Document;
  readonly registry: Registry;
  /** The channel to the hooks in the page's own world. */
  readonly bridge: Bridge;
  /** An element's shadow root, closed ones too where the host can reach them. */
  shadowRoot(element: Element): ShadowRoot | null;
  /** Whether Surefoot added this node. Such nodes are never observed. */
  isOurs(node: Node): boolean;
  /** Sends an event to the host. Absent in the in-page library. */
  emit?(event: FrameEvent): void;
}
