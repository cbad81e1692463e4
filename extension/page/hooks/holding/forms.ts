// Holds or stubs POST form submissions, and delays navigation while any write is held.

import type { Stubs } from "../stubs/list.ts";
import { showAnswer } from "../stubs/requests.ts";
import { describeBody } from "../watching/bodies.ts";
import type { RequestHooks } from "../watching/requests.ts";
import { wrapMethod } from "../wrap.ts";
import type { HoldQueue } from "./queue.ts";

const SETTINGS = ["action", "method", "enctype", "target"];

export function holdForms(
  window: Window & typeof globalThis,
  queue: HoldQueue,
  stubs: Stubs,
  recordStubbed: RequestHooks["recordStubbedForm"],
): void {
  const { submit } = window.HTMLFormElement.prototype;
  const { getAttribute } = window.Element.prototype;

  /** Returns whether the submission was held or stubbed. */
  const hold = (form: HTMLFormElement, button: HTMLElement | null): boolean => {
    const setting = (name: string): string | null =>
      button?.getAttribute(`form${name}`) ?? getAttribute.call(form, name);
    if (setting("method")?.toLowerCase() !== "post") return false;
    const { document } = window;
    const url = new URL(setting("action") || document.URL, document.baseURI).href;
    if (!queue.isOn && !stubs.answerTo("POST", url)) return false;
    const fields = new window.FormData(form, button);
    // A copy is sent, since the page may disable or remove its own form meanwhile.
    const copy = document.createElement("form");
    for (const name of SETTINGS) copy.setAttribute(name, name === "action" ? url : (setting(name) ?? ""));
    copy.acceptCharset = getAttribute.call(form, "accept-charset") ?? "";
    copy.hidden = true;
    const inputs = [...fields].map(([name, value]) => inputFor(window, name, value));
    const go = (): void => {
      const answer = stubs.answerTo("POST", url);
      if (answer) {
        recordStubbed(url, fields, answer);
        showAnswer(window, answer);
        return;
      }
      document.documentElement.append(copy);
      // Last, because a field's name can hide a form's own members.
      copy.append(...inputs);
      submit.call(copy);
      window.Element.prototype.remove.call(copy);
    };
    if (!queue.isOn) go();
    else
      queue.hold({ kind: "form", method: "POST", url: url.replace(/#.*/s, ""), ...describeBody(fields) }, go, () => {});
    return true;
  };

  // Whether the browser would submit the form is known only after the page's last listener has run.
  const follow = (event: SubmitEvent): void => {
    if (!(queue.isOn || stubs.hasAny) || !event.isTrusted) return;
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
    (queue.isOn || stubs.hasAny) && hold(form, null) ? undefined : native(),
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
