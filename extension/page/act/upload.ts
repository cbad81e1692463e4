// Gives a file to a page: through its file input, the chooser that a click opens, or a drop.

import type { Delivery, UserFile } from "../../generated/types.ts";
import { transferOf } from "../hooks/acting/files.ts";
import type { Page } from "../page.ts";
import { ancestry, isTag } from "../tree.ts";
import { refused, sent } from "./delivery.ts";
import { dispatchChange } from "./editing.ts";
import type { Pointer } from "./pointer.ts";

/** How long a click gets to open a chooser, before the target is tried as a drop zone. */
const CHOOSER_MS = 300;

function isFileInput(element: Element | null | undefined): element is HTMLInputElement {
  return isTag(element, "input") && element.type === "file";
}

/** The file input that an element is, labels or holds. */
export function fileInputOf(element: Element): HTMLInputElement | undefined {
  const label = [...ancestry(element)].find((above) => isTag(above, "label"));
  const inside = element.querySelectorAll("input[type=file]");
  return [element, label?.control, inside.length === 1 ? inside[0] : null].find(isFileInput);
}

export function giveFile(page: Page, input: HTMLInputElement, file: UserFile): Delivery {
  if (input.matches(":disabled")) return refused("the file field is disabled");
  input.files = transferOf(page.window, file).files;
  dispatchChange(page, input);
  return sent();
}

/**
 * Clicks, then drops the file if no chooser opened. The hooks deliver it, because a chooser's input may be detached.
 */
export async function offerFile(page: Page, pointer: Pointer, file: UserFile): Promise<Delivery> {
  const { bridge, window } = page;
  const offer = new window.AbortController();
  const taken = new Promise<boolean>((resolve) => {
    bridge.on("file-taken", () => resolve(true), offer.signal);
    bridge.send("offer-file", file);
    void pointer.click("left", 1).then(() => setTimeout(resolve, CHOOSER_MS, false));
  });
  let done = await taken;
  if (!done) {
    const { clientX, clientY } = pointer.init;
    const detail = JSON.stringify({ clientX, clientY });
    const drop = new window.CustomEvent("surefoot:drop-file", { detail, composed: true, cancelable: true });
    done = !pointer.target.dispatchEvent(drop);
  }
  offer.abort();
  bridge.send("offer-file", null);
  return sent(done ? null : "it was clicked, but it opened no file chooser and takes no dropped files");
}
