// Starts a cause at each input event, and at the page's own lifecycle events.

import type { Bridge } from "../bridge.ts";
import type { Causes } from "./causes.ts";

const PRESSES = "pointerdown mousedown keydown click".split(" ");
const INPUTS = `pointerup mouseup dblclick auxclick contextmenu keypress keyup beforeinput input change paste wheel
  submit reset invalid dragstart dragenter dragover drop dragend hashchange popstate`.split(/\s+/);
const HOVERS = `pointerover pointerenter pointermove pointerout pointerleave
  mouseover mouseenter mousemove mouseout mouseleave`.split(/\s+/);
const FOCUS = "focus focusin blur focusout".split(" ");
const LOADING = "DOMContentLoaded readystatechange load pageshow".split(" ");
const BACKGROUND = "animationiteration timeupdate storage".split(" ");

export function hookInputs(window: Window, causes: Causes, bridge: Bridge): void {
  const listen = (types: string[], handle: (event: Event) => void): void => {
    const whileAwake = (event: Event): void => {
      if (causes.awake) handle(event);
    };
    for (const type of types) window.addEventListener(type, whileAwake, { capture: true, passive: true });
  };
  // An event that the page's own code dispatches has the cause of that code.
  const beginning = (root: "input" | "hover") => (event: Event) => {
    if (causes.known) return causes.during(event, causes.current());
    const cause = causes.begin(root);
    if (!event.isTrusted) {
      // Page input sends a whole gesture in one task, so have page code collect its mutations before the cause changes.
      bridge.send("flush-mutations");
      causes.enter(cause, true);
    }
    causes.during(event, cause);
  };
  const input = beginning("input");
  const hover = beginning("hover");

  listen(PRESSES, (event) => {
    if (!causes.known) causes.pressed = true;
    input(event);
  });
  listen(INPUTS, input);
  listen(HOVERS, (event) => ((event as MouseEvent).buttons ? input : hover)(event));
  listen(FOCUS, (event) => {
    const element = event.composedPath()[0] as HTMLElement;
    const isField = element.isContentEditable || element.matches?.("input, textarea, select, [role=combobox]");
    (isField ? input : hover)(event);
  });
  listen(LOADING, (event) => {
    if (event.target === window.document) causes.during(event, causes.begin("load"));
  });
  listen(BACKGROUND, (event) => causes.during(event, causes.begin("page")));
}
