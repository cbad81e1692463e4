// Reports what a person does in one frame. Only trusted events count, so a page cannot add steps to a flow.

import type { ElementQuery, FrameSnapshot, RecordedEvent, RecordedInput } from "../../generated/types.ts";
import { focusedElement, isTag } from "../tree.ts";
import type { Snapshots } from "./snapshots.ts";

/** A pointer that moves more CSS pixels than this between down and up is dragging. */
const DRAG_THRESHOLD = 10;
const MODIFIERS = new Set(["Control", "Shift", "Alt", "Meta", "AltGraph"]);
const COMMAND_KEY = /^(Enter|Escape|Tab| |Arrow\w+)$/;

type Facts = Pick<RecordedEvent, "sighting" | "before">;

export function listen(snapshots: Snapshots, report: (touch: RecordedEvent) => void, signal: AbortSignal): void {
  const { page } = snapshots;
  /** Counts button and key presses, so that each `input` event can be tied to the press that caused it. */
  let press = 0;
  let down: { x: number; y: number; facts: Facts } | undefined;
  let clicked: Facts | undefined;
  let typingIn: Element | undefined;
  /** The page at the last press. By the time of `input`, a select or an editor already shows its new content. */
  let atPress: FrameSnapshot | undefined;
  /** A "show password" button changes the field's type. */
  const passwords = new WeakSet<Element>();

  const on = <Name extends keyof WindowEventMap>(name: Name, handle: (event: WindowEventMap[Name]) => void): void =>
    page.window.addEventListener(name, (event) => event.isTrusted && handle(event), { capture: true, signal });
  const facts = (elementQuery: ElementQuery): Facts => ({
    sighting: snapshots.locate(elementQuery),
    before: atPress ?? snapshots.glimpse(),
  });
  const emit = (motion: RecordedInput, about: Facts = { sighting: null, before: null }): void =>
    report({ motion, cause: `${page.registry.document}:${press}`, ...about });
  const begin = (): void => {
    press++;
    atPress = typingIn ? undefined : snapshots.glimpse();
    for (const field of page.document.querySelectorAll("input[type=password]")) passwords.add(field);
  };

  on("pointerdown", ({ clientX: x, clientY: y, button }) => {
    typingIn = undefined;
    begin();
    down = { x, y, facts: facts({ kind: "point", at: { x, y } }) };
    if (button === 2) emit({ kind: "right_click" }, down.facts);
    if (button !== 0) down = undefined;
  });
  // Not `click`, which never fires on a widget that acts when the button goes down.
  on("pointerup", (event) => {
    if (!down) return;
    const dragged = Math.hypot(event.clientX - down.x, event.clientY - down.y) > DRAG_THRESHOLD;
    emit(dragged ? { kind: "drag" } : { kind: "click", at: { x: down.x, y: down.y } }, down.facts);
    [clicked, down] = [down.facts, undefined];
  });
  on("dragstart", () => down && emit({ kind: "drag" }, down.facts));
  on("dblclick", () => clicked && emit({ kind: "double_click" }, clicked));
  on("focusout", () => {
    typingIn = undefined;
  });

  on("keydown", ({ key, ctrlKey: control, shiftKey: shift, altKey: alt, metaKey: meta, isComposing }) => {
    begin();
    const isChord = (control && !alt) || meta;
    if (isComposing || MODIFIERS.has(key) || !(isChord || COMMAND_KEY.test(key)) || (key === " " && typingIn)) return;
    typingIn = undefined;
    emit({ kind: "key", chord: { key, control, shift, alt, meta } }, facts({ kind: "focused" }));
  });

  // Every kind of field fires `input`, which unlike `change` also leaves a shadow root.
  on("input", (event) => {
    const outer = event.composedPath()[0] as Element;
    const field = (page.shadowRoot(outer) && focusedElement(page)) || outer;
    const motion = inputOf(field, passwords.has(field));
    if (motion.kind === "type" && field === typingIn) return emit(motion);
    typingIn = motion.kind === "type" ? field : undefined;
    // A slider that is dragged changes before the button comes up, and a select's list swallows the release.
    down = undefined;
    emit(motion, facts({ kind: "element", id: page.registry.id(field) }));
    atPress = undefined;
  });

  // The worker sees every reload and traversal, and must not record those that the page started.
  const { navigation } = page.window as { navigation?: EventTarget };
  const onNavigate = (event: Event): void => {
    const { navigationType, userInitiated } = event as Event & { navigationType: string; userInitiated: boolean };
    const ownDoing = event.isTrusted && !userInitiated && ["reload", "traverse"].includes(navigationType);
    if (ownDoing && page.window === page.window.top) emit({ kind: "page_moves" });
  };
  navigation?.addEventListener("navigate", onNavigate, { signal });

  page.bridge.on<{ accept?: unknown; text?: unknown } | null>(
    "record:dialog",
    (said) => {
      const answer = { accept: said?.accept === true, text: typeof said?.text === "string" ? said.text : null };
      // The page can forge bridge messages, so this counts only after the user has done something.
      if (press > 0) emit({ kind: "dialog", answer });
    },
    signal,
  );
}

function inputOf(field: Element, wasPassword: boolean): RecordedInput {
  if (isTag(field, "select")) return { kind: "choose", option: field.selectedOptions[0]?.label ?? "" };
  if (isTag(field, "textarea")) return { kind: "type", text: field.value, password: false };
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are part of what was typed
  if (!isTag(field, "input")) return { kind: "type", text: (field as HTMLElement).innerText.trim(), password: false };
  if (field.type === "file") return { kind: "upload", name: field.files?.[0]?.name ?? "" };
  if (field.type === "checkbox" || field.type === "radio") return { kind: "tick", on: field.checked };
  return { kind: "type", text: field.value, password: wasPassword || field.type === "password" };
}
