import type { PageNews } from "./act/news.ts";
import type { Bridge } from "./hooks/bridge.ts";
import type { Registry } from "./registry.ts";

/**
 * One frame, as its page code knows it. Page code uses no global `window` or `document` and no `instanceof`,
 * because the in-page library runs it on other frames than its own. Its timers are the global ones, which the
 * library swaps for unhooked ones, or they would pass for the page's.
 */
export interface Page {
  readonly window: Window & typeof globalThis;
  readonly document: Document;
  readonly registry: Registry;
  /** To the hooks in the page's own world. */
  readonly bridge: Bridge;
  /** An element's shadow root, closed ones too where the host can reach them. */
  shadowRoot(element: Element): ShadowRoot | null;
  /** Surefoot's own additions to the page, which are never observed. */
  isOurs(node: Node): boolean;
  /** To the host, if there is one outside the page. */
  tell?(news: PageNews): void;
}
