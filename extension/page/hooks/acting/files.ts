// Intercepts file choosers during an upload: the page gets the file at once, and no chooser opens.

import type { UserFile } from "../../../generated/types.ts";
import type { Bridge } from "../bridge.ts";
import { wrapMethod } from "../wrap.ts";

export function hookFiles(window: Window & typeof globalThis, bridge: Bridge): void {
  let offered: UserFile | null = null;
  bridge.on<UserFile | null>("offer-file", (file) => {
    offered = file;
  });
  const take = (): DataTransfer | null => {
    const transfer = offered && transferOf(window, offered);
    offered = null;
    return transfer;
  };

  const fill = (input: HTMLInputElement): boolean => {
    const transfer = input.type === "file" ? take() : null;
    if (!transfer) return false;
    // Later, since a page may add its listener after it has opened the chooser.
    window.setTimeout(() => {
      input.files = transfer.files;
      bridge.send("file-taken");
      for (const type of ["input", "change"]) input.dispatchEvent(new window.Event(type, { bubbles: true }));
    });
    return true;
  };
  const onClick = (event: Event): void => {
    if (offered && fill(event.composedPath()[0] as HTMLInputElement)) event.preventDefault();
  };
  window.addEventListener("click", onClick, true);
  // `click` is inherited. Giving inputs their own copy to wrap leaves other elements' clicks alone.
  const { prototype } = window.HTMLInputElement;
  Object.assign(prototype, { click: prototype.click });
  for (const name of ["click", "showPicker"] as const) {
    wrapMethod(prototype, name, (native, args, input) => (fill(input) ? undefined : native(...args)));
  }
  wrapMethod(window as { showOpenFilePicker?: unknown }, "showOpenFilePicker", (native, args) => {
    const file = take()?.files[0];
    if (!file) return native(...args);
    bridge.send("file-taken");
    return Promise.resolve([{ kind: "file", name: file.name, getFile: async () => file }]);
  });

  // Dispatched here, because Firefox hides the files of a content script's drop event from the page.
  const onDrop = (request: Event): void => {
    const dataTransfer = take();
    const [zone] = request.composedPath();
    if (!dataTransfer || !zone) return;
    const position = JSON.parse((request as CustomEvent<string>).detail) as MouseEventInit;
    const init = { ...position, dataTransfer, bubbles: true, cancelable: true, composed: true };
    const send = (type: string): boolean => zone.dispatchEvent(new window.DragEvent(type, init));
    send("dragenter");
    const accepted = !send("dragover");
    send(accepted ? "drop" : "dragleave");
    if (accepted) request.preventDefault();
  };
  window.addEventListener("surefoot:drop-file", onDrop, true);
}

export function transferOf(window: Window & typeof globalThis, file: UserFile): DataTransfer {
  const bytes = Uint8Array.from(atob(file.base64), (character) => character.charCodeAt(0));
  const transfer = new window.DataTransfer();
  transfer.items.add(new window.File([bytes], file.name, { type: file.mediaType }));
  return transfer;
}
