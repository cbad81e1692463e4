// Element ids, and the way back from an id to its element.

const SWEEP_EVERY = 5000;

/** Gives elements ids of the form `frame:document:number`, which no other element ever gets. */
export class Registry {
  /** Differs for every document. */
  readonly document: string = Math.random().toString(36).slice(2, 8);
  readonly #ids = new WeakMap<Element, string>();
  readonly #elements = new Map<string, WeakRef<Element>>();
  #count = 0;

  /** A content script learns its frame's id only with the first call. */
  constructor(public frame: number) {}

  id(element: Element): string {
    let id = this.#ids.get(element);
    if (id === undefined) {
      id = `${this.frame}:${this.document}:${++this.#count}`;
      this.#ids.set(element, id);
      this.#elements.set(id, new WeakRef(element));
      if (this.#count % SWEEP_EVERY === 0) this.#sweep();
    }
    return id;
  }

  /** The element, while it is in the document. */
  element(id: string): Element | undefined {
    const element = this.#elements.get(id)?.deref();
    return element?.isConnected ? element : undefined;
  }

  #sweep(): void {
    for (const [id, element] of this.#elements) if (!element.deref()) this.#elements.delete(id);
  }
}
