// Detects whether the action changed a canvas. The hooks report drawing calls, and the pixels are then compared.

import type { Page } from "../page.ts";
import { isVisible } from "../see/layout.ts";
import { isTag } from "../tree.ts";

const MAX_CANVASES = 4;
const SAMPLE_PX = 192;

export class Canvases {
  /** A canvas that was drawn on could not be read. */
  uncertain = false;
  #painted = false;
  #before = new Map<HTMLCanvasElement, number | undefined>();

  constructor(
    private readonly page: Page,
    signal: AbortSignal,
  ) {
    page.bridge.on("drawing", (_, about) => about && this.#aboutToDraw(about), signal);
  }

  setBaseline(): void {
    this.uncertain = this.#painted = false;
    this.#before.clear();
  }

  painted(): boolean {
    for (const [canvas, then] of this.#before) this.#painted ||= then !== undefined && this.#digest(canvas) !== then;
    return this.#painted;
  }

  #aboutToDraw(about: Element): void {
    if (!about.isConnected || this.#painted) return;
    // An element in a shadow root arrives as its host.
    const canvas = isTag(about, "canvas") ? about : this.page.shadowRoot(about)?.querySelector("canvas");
    if (canvas && this.#before.has(canvas)) return;
    if (!canvas || this.#before.size >= MAX_CANVASES) this.uncertain = true;
    else if (isVisible(this.page, canvas)) {
      const digest = this.#digest(canvas);
      this.#before.set(canvas, digest);
      this.uncertain ||= digest === undefined;
      // WebGL's picture can be read only until the task ends.
      void Promise.resolve().then(() => this.painted());
    }
  }

  #digest(canvas: HTMLCanvasElement): number | undefined {
    try {
      const copy = this.page.document.createElement("canvas");
      copy.width = copy.height = SAMPLE_PX;
      const context = copy.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
      context.imageSmoothingQuality = "high";
      context.drawImage(canvas, 0, 0, SAMPLE_PX, SAMPLE_PX);
      // Firefox does not let a content script read the page's typed arrays quickly, but a string is copied.
      const picture = copy.toDataURL();
      let digest = 0;
      for (let index = 0; index < picture.length; index++) digest = (digest * 31 + picture.charCodeAt(index)) | 0;
      return digest;
    } catch {
      // The canvas is tainted by a cross-origin image.
      return undefined;
    }
  }
}
