// Starts page code in this page and its same-origin frames. Cross-origin frames are reported as unread.

import { type FrameCalls, startPage } from "../../extension/page/calls.ts";
import { openBridge } from "../../extension/page/hooks/bridge.ts";
import { installHooks } from "../../extension/page/hooks/install.ts";
import { Registry } from "../../extension/page/registry.ts";
import { isElement } from "../../extension/page/tree.ts";
import type { Frame } from "../../extension/tab/frames.ts";
import { shadowRoot, watchClosedRoots } from "./shadow-roots.ts";

export type Realm = Window & typeof globalThis;

/** Marks the floating panel's host, or a tester's own tools. */
export const OURS = "data-surefoot-panel";

export function isOurs(node: Node): boolean {
  const inPage = (node.getRootNode() as Partial<ShadowRoot>).host ?? node;
  const element = isElement(inPage) ? inPage : inPage.parentElement;
  return element !== null && Element.prototype.closest.call(element, `[${OURS}]`) !== null;
}

export function prepare(window: Realm): void {
  watchClosedRoots(window);
  installHooks(window);
}

export class PageFrames {
  readonly #ids = new WeakMap<Window, number>();
  readonly #started = new WeakMap<Document, FrameCalls>();
  #lastId = 0;

  constructor(
    private readonly signal: AbortSignal,
    private readonly top: () => Realm,
  ) {}

  list(): Frame[] {
    return [...this.#descend(this.top(), undefined)];
  }

  *#descend(realm: Realm, parent: number | undefined): Generator<Frame> {
    const document = documentOf(realm);
    if (!document) return;
    const id = parent === undefined ? 0 : (this.#ids.get(realm) ?? ++this.#lastId);
    this.#ids.set(realm, id);
    const calls = this.#start(realm, document, id) as Record<string, (...args: unknown[]) => unknown>;
    // Copied, as messaging would: page code keeps some of what it reports.
    const call = async (name: string, ...args: unknown[]) => structuredClone(await calls[name]?.(...args));
    yield { id, parent, url: document.URL, call: call as Frame["call"] };
    for (let index = 0; index < realm.length; index++) yield* this.#descend(realm[index] as Realm, id);
  }

  #start(window: Realm, document: Document, id: number): FrameCalls {
    let calls = this.#started.get(document);
    if (!calls) {
      prepare(window);
      const page = { window, document, registry: new Registry(id), bridge: openBridge(window), shadowRoot, isOurs };
      calls = startPage(page, this.signal);
      this.#started.set(document, calls);
    }
    return calls;
  }
}

export function documentOf(realm: Window): Document | undefined {
  try {
    return realm.document;
  } catch {
    return undefined;
  }
}
