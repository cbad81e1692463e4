// Holds POST form submissions, and delays navigation while any write is held.

import { describeBody } from "../watching/bodies.ts";
import { wrapMethod } from "../wrap.ts";
import type { HoldQueue } from "./queue.ts";

const SETTINGS = ["action", "method", "enctype", "target"];

export function holdForms(window: Window & typeof globalThis, queue: HoldQueue): void {
  const { submit } = window.HTMLFormElement.prototype;
  const { getAttribute } = window.Element.prototype;

  /** Returns whether the submission was held. */
  const hold = (form: HTMLFormElement, button: HTMLElement | null): boolean => {
    const setting = (name: string): string | null =>
      button?.getAttribute(`form${name}`) ?? getAttribute.call(form, name);
    if (!queue.isOn || setting("method")?.toLowerCase() !== "post") return false;
    const { document } = window;
    const fields = new window.FormData(form, button);
    const url = new URL(setting("action") || document.URL, document.baseURI).href;
    // A copy is sent, since the page may disable or remove its own form meanwhile.
    const copy = document.createElement("form");
    for (const name of SETTINGS) copy.setAttribute(name, name === "action" ? url : (setting(name) ?? ""));
    copy.acceptCharset = getAttribute.call(form, "accept-charset") ?? "";
    copy.hidden = true;
    const inputs = [...fields].map(([name, value]) => inputFor(window, name, value));
    const go = (): void => {
      document.documentElement.append(copy);
      // Last, because a field's name can hide a form's own members.
      copy.append(...inputs);
      submit.call(copy);
      window.Element.prototype.remove.call(copy);
    };
    queue.hold({ kind: "form", method: "POST", url: url.replace(/#.*/s, ""), ...describeBody(fields) }, go, () => {});
    return true;
  };

  // Whether the browser would submit the form is known only after the page's last listener has run.
  const follow = (event: SubmitEvent): void => {
    if (!queue.isOn || !event.isTrusted) return;
    const done = new AbortController();
    const atEnd = (seen: Event): void => {
      if (seen === event && !event.cancelBubble && event.currentTarget !== window) return;
      done.abort();
      if (seen === event && !event.defaultPrevented && hold(event.target as HTMLFormElement, event.submitter))
        event.preventDefault();
    };
    for (const node of event.composedPath()) node.addEventListener("submit", atEnd, { signal: done.signal });
  };
  window.addEventListener("submit", follow, true);
  wrapMethod(window.HTMLFormElement.prototype, "submit", (native, _, form) =>
    hold(form, null) ? undefined : native(),
  );

  // Delay a navigation that follows a write at once, or the held write would be lost.
  window.navigation?.addEventListener("navigate", (event) => {
    const { url, sameDocument } = event.destination;
    const isPlain = !event.formData && event.downloadRequest === null && event.navigationType !== "traverse";
    if (!queue.isWaiting || sameDocument || !isPlain || !event.cancelable) return;
    event.preventDefault();
    const { location } = window;
    const { navigationType } = event;
    queue.afterwards(() =>
      navigationType === "reload"
        ? location.reload()
        : location[navigationType === "replace" ? "replace" : "assign"](url),
    );
  });
}

function inputFor(window: Window & typeof globalThis, name: string, value: FormDataEntryValue): HTMLInputElement {
  const input = Object.assign(window.document.createElement("input"), { name });
  if (typeof value === "string") return Object.assign(input, { type: "hidden", value });
  const files = new window.DataTransfer();
  if (value.name) files.items.add(value);
  return Object.assign(input, { type: "file", files: files.files });
}
