// Simulates one drag: HTML drag and drop if it starts on a draggable element, otherwise plain pointer moves.

import type { CssPoint } from "../../generated/types.ts";
import type { Page } from "../page.ts";
import { ancestry } from "../tree.ts";
import type { Pointer } from "./pointer.ts";

/** Dispatches HTML drag-and-drop events at the pointer's position. */
class NativeDrag {
  readonly data: DataTransfer;
  #over: Element | undefined;
  #accepted = false;

  constructor(
    private readonly page: Page,
    private readonly pointer: Pointer,
  ) {
    this.data = new page.window.DataTransfer();
  }

  /** False if the page cancelled it. */
  send(target: Element, type: string, relatedTarget: Element | null = null): boolean {
    const init = { ...this.pointer.init, dataTransfer: this.data, relatedTarget };
    return target.dispatchEvent(new this.page.window.DragEvent(type, init));
  }

  hover(): void {
    const { target } = this.pointer;
    if (target !== this.#over) {
      this.send(target, "dragenter", this.#over);
      if (this.#over) this.send(this.#over, "dragleave", target);
      this.#over = target;
    }
    this.#accepted = !this.send(target, "dragover");
  }

  drop(): void {
    if (this.#over) this.send(this.#over, this.#accepted ? "drop" : "dragleave");
  }
}

export class Drag {
  #pressed: Element | null;
  #native: { source: Element; transfer: NativeDrag } | undefined;

  /** Presses where the pointer is. */
  constructor(
    private readonly page: Page,
    private readonly pointer: Pointer,
  ) {
    const { target } = pointer;
    this.#pressed = pointer.down("left", 1) ? target : null;
  }

  dragTo(point: CssPoint): void {
    if (this.#pressed) this.#start(this.#pressed);
    if (!this.#native) {
      this.pointer.move(point);
      return;
    }
    this.pointer.point = point;
    this.#native.transfer.send(this.#native.source, "drag");
    this.#native.transfer.hover();
  }

  drop(): void {
    if (!this.#native) {
      this.pointer.up();
      return;
    }
    this.#native.transfer.drop();
    this.#native.transfer.send(this.#native.source, "dragend");
  }

  /** Looks for a draggable element only after the press, which is when some libraries set the attribute. */
  #start(pressed: Element): void {
    this.#pressed = null;
    const source = [...ancestry(pressed)].find((element) => (element as HTMLElement).draggable);
    if (!source) return;
    const transfer = new NativeDrag(this.page, this.pointer);
    if (!transfer.send(source, "dragstart")) return;
    this.pointer.cancel();
    this.#native = { source, transfer };
  }
}
