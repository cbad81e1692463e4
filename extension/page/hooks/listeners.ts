// Tracks which elements have click listeners, which is visible only in the page's own world.

import { before, wrapMethod } from "./wrap.ts";

/** Page code dispatches this on an element, and it is cancelled if the element listens. */
export const LISTENS = "surefoot:listens";

const PRESSES = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const HANDLERS = [...PRESSES].map((type) => `on${type}`);
const REACT_PROPS = ["onClick", "onDoubleClick", "onMouseDown", "onMouseUp", "onPointerDown", "onPointerUp"];

/** How many click-like listeners have been added to each node. */
const listening = new WeakMap<object, number>();

/** Whether a press on this node, or on one inside it, runs any of the page's code. */
export function listensForPress(node: object): boolean {
  return listening.has(node) || hasHandler(node);
}

/** A snapshot that changes when the node's listeners or handlers do. */
export function listenersOf(node: object): unknown[] {
  return [listening.get(node), ...HANDLERS.map((name) => (node as Record<string, unknown>)[name])];
}

export function hookListeners(window: Window & typeof globalThis): void {
  const { addEventListener } = window.EventTarget.prototype;

  const answer = (event: Event): void => {
    const [element] = event.composedPath();
    if (element && listensForPress(element)) event.preventDefault();
  };
  addEventListener.call(window, LISTENS, answer, true);

  before(window.EventTarget.prototype, ["addEventListener"], (target, [type]) => {
    if (typeof target === "object" && target && PRESSES.has(type as string))
      listening.set(target, (listening.get(target) ?? 0) + 1);
  });

  // The event is not composed, so each shadow root needs its own listener.
  wrapMethod(window.Element.prototype, "attachShadow", (native, args) => {
    const root = native(...args);
    addEventListener.call(root, LISTENS, answer, true);
    return root;
  });
}

function hasHandler(element: object): boolean {
  const properties = element as Record<string, unknown>;
  if (HANDLERS.some((name) => typeof properties[name] === "function")) return true;
  const key = Object.keys(element).find((name) => name.startsWith("__reactProps$"));
  const props = key ? (properties[key] as Record<string, unknown> | null) : null;
  return REACT_PROPS.some((name) => typeof props?.[name] === "function");
}
