// Records side effects that the DOM does not show: storage, history, printing, drawing and calls to the system.

import type { Bridge } from "../bridge.ts";
import { afterConstruction, before, wrapMethod } from "../wrap.ts";
import type { Causes } from "./causes.ts";

const MAX_KEYS = 200;
const COMPARE_EVERY_MS = 150;
/** How long after a scripted scroll its events may still arrive. */
const SCROLL_LAG_MS = 1000;
const DRAWING = "clearRect fill fillRect fillText stroke strokeRect strokeText drawImage putImageData".split(" ");
const GL_DRAWING = "clear drawArrays drawElements".split(" ");
const SCROLLING = "scroll scrollTo scrollBy scrollIntoView scrollTop scrollLeft".split(" ");

export class SideEffects {
  printed = false;
  historyChanged = false;
  loopDrew = false;
  #stored = false;
  #actionScrolled = false;
  #pageScrolledAt = 0;
  #resetAt = 0;
  #drawnOn = new WeakSet<object>();
  /** `localStorage.key = value` passes no hook, so storage is compared too. */
  #entries = new Map<Storage, Map<string, string | null>>();
  #comparedAt = 0;

  constructor(
    private readonly window: Window & typeof globalThis,
    private readonly causes: Causes,
    bridge: Bridge,
  ) {
    this.#hookStorage();
    this.#hookHandOffs();
    const draw = ({ canvas }: { canvas: HTMLCanvasElement | OffscreenCanvas }): void => {
      if (!causes.awake || this.#drawnOn.has(canvas)) return;
      if (!causes.mayBeAction()) {
        this.loopDrew = true;
        return;
      }
      this.#drawnOn.add(canvas);
      bridge.send("drawing", null, canvas as HTMLCanvasElement);
    };
    before(window.CanvasRenderingContext2D.prototype, DRAWING, draw);
    before(window.WebGLRenderingContext?.prototype, GL_DRAWING, draw);
    before(window.WebGL2RenderingContext?.prototype, GL_DRAWING, draw);
    before(window.Element.prototype, SCROLLING, () => {
      if (!causes.awake) return;
      if (causes.mayBeAction()) this.#actionScrolled = true;
      else this.#pageScrolledAt = Date.now();
    });
    before<HTMLFormElement>(window.HTMLFormElement.prototype, ["reset"], (form) => {
      if (!causes.awake) return;
      for (const element of form.elements) bridge.send("refilled", causes.current().root !== "input", element);
    });
    for (const field of [window.HTMLInputElement, window.HTMLTextAreaElement, window.HTMLSelectElement]) {
      before<Element>(field.prototype, ["value", "checked"], (element) => {
        if (!causes.awake) return;
        if (!causes.mayBeAction()) bridge.send("filled", null, element);
        bridge.send("refilled", causes.current().root !== "input", element);
      });
    }
  }

  get scrolledItself(): boolean {
    return !this.#actionScrolled && this.#pageScrolledAt > this.#resetAt - SCROLL_LAG_MS;
  }

  get stored(): boolean {
    if (!this.#stored && Date.now() - this.#comparedAt >= COMPARE_EVERY_MS) {
      this.#comparedAt = Date.now();
      this.#stored = [...this.#entries].some(([storage, then]) => differs(entriesOf(storage), then));
    }
    return this.#stored;
  }

  note(): void {
    this.#stored = true;
  }

  reset(): void {
    this.#stored = this.printed = this.historyChanged = this.loopDrew = false;
    this.#actionScrolled = false;
    this.#resetAt = Date.now();
    this.#drawnOn = new WeakSet();
    this.#entries.clear();
    if (!this.causes.awake) return;
    try {
      for (const storage of [this.window.localStorage, this.window.sessionStorage]) {
        if (storage.length < MAX_KEYS) this.#entries.set(storage, entriesOf(storage));
      }
    } catch {
      // A sandboxed frame has no storage.
    }
  }

  #hookStorage(): void {
    const { window, causes } = this;
    const write = (): void => {
      if (causes.awake && causes.mayBeAction()) this.note();
    };
    before(window.Storage.prototype, ["setItem", "removeItem", "clear"], (storage, args) => {
      write();
      // Update the snapshot, so that background writes do not show up in the comparison.
      const entries = this.#entries.get(storage);
      if (args.length === 0) entries?.clear();
      else if (args.length === 1) entries?.delete(String(args[0]));
      else entries?.set(String(args[0]), String(args[1]));
    });
    before(window.IDBObjectStore?.prototype, ["add", "put", "delete", "clear"], write);
    before(window.IDBCursor?.prototype, ["update", "delete"], write);
    before(window.Document.prototype, ["cookie", "execCommand"], write);
    before(window.CookieStore?.prototype, ["set", "delete"], write);
    before(window.History.prototype, ["pushState", "replaceState"], () => {
      this.historyChanged ||= causes.awake && causes.mayBeAction();
    });
    before(window.Clipboard?.prototype, ["write", "writeText"], write);
  }

  /** Hooks calls that pass work to the browser, the system or another window, where its result cannot be observed. */
  #hookHandOffs(): void {
    const { window, causes } = this;
    const handOff = (): void => {
      if (causes.awake && causes.mayBeAction()) this.note();
    };
    // The print dialog would freeze the page, and no step could answer it.
    wrapMethod(window, "print", (native) => {
      if (!causes.awake || causes.actionOf(causes.current()) === null) return native();
      this.printed = true;
      for (const type of ["beforeprint", "afterprint"]) window.dispatchEvent(new window.Event(type));
    });
    before(window, ["open", "showOpenFilePicker", "showSaveFilePicker", "showDirectoryPicker"], handOff);
    before(window.Navigator.prototype, ["share", "vibrate", "setAppBadge"], handOff);
    before(window.SpeechSynthesis?.prototype, ["speak"], handOff);
    before(window.HTMLMediaElement.prototype, ["play"], handOff);
    before(window.AudioScheduledSourceNode?.prototype, ["start"], handOff);
    before(window.CredentialsContainer?.prototype, ["create", "get", "store"], handOff);
    before(window.Cache?.prototype, ["add", "put", "delete"], handOff);
    before(window.ServiceWorkerRegistration?.prototype, ["showNotification"], handOff);
    afterConstruction(window, "Notification", handOff);
    const followsOut = (event: Event): void => {
      const link = event.composedPath().find((node) => (node as Partial<Element>).localName === "a");
      if (/^(?!https?:|javascript:|blob:|data:)\w+:/.test((link as HTMLAnchorElement | undefined)?.href ?? ""))
        handOff();
    };
    window.addEventListener("click", followsOut, { capture: true, passive: true });
  }
}

function entriesOf(storage: Storage): Map<string, string | null> {
  return new Map(Object.keys(storage).map((key) => [key, storage.getItem(key)]));
}

function differs(now: Map<string, string | null>, then: Map<string, string | null>): boolean {
  return now.size !== then.size || [...now].some(([key, value]) => then.get(key) !== value);
}
