// Installs the hooks that record what the page's code does and why. They change its behaviour only when a run holds
// writes.

import type { Bridge } from "./bridge.ts";
import { holdForms } from "./holding/forms.ts";
import { HoldQueue } from "./holding/queue.ts";
import { holdRequests } from "./holding/requests.ts";
import { Causes } from "./watching/causes.ts";
import { Errors } from "./watching/errors.ts";
import { hookInputs } from "./watching/inputs.ts";
import { hookPresses } from "./watching/presses.ts";
import type { Report } from "./watching/protocol.ts";
import { hookSockets } from "./watching/sockets.ts";
import { hookTimers } from "./watching/timers.ts";
import { Traces } from "./watching/traces.ts";
import { hookTraffic } from "./watching/traffic.ts";
import { wrapMethod } from "./watching/wrap.ts";

export function hookWatching(window: Window & typeof globalThis, bridge: Bridge): void {
  const causes = new Causes(window);
  const traces = new Traces(window, causes, bridge);
  const timers = hookTimers(window, causes);
  const traffic = hookTraffic(window, causes);
  const sockets = hookSockets(window, causes, () => traces.note());
  const errors = new Errors(window, causes, traffic.isFailure);
  const late = window.document.readyState !== "loading" || window.document.scripts.length > 0;
  const held = new HoldQueue(window, causes, bridge);
  holdRequests(window, held, causes);
  holdForms(window, held);
  const presses = hookPresses(window, causes);
  hookInputs(window, causes, bridge);
  wrapMethod(window.Element.prototype, "attachShadow", (native, args, host) => {
    const root = native(...args);
    if (causes.awake && host.isConnected) bridge.send("shadow", null, host);
    return root;
  });

  bridge.on<boolean>("watch", (on) => {
    causes.watch(on === true);
    if (on) return;
    timers.forget();
    traces.reset();
  });
  bridge.on<number>("setBaseline", (at) => {
    causes.watch(true);
    causes.setBaseline(at);
    traffic.setBaseline(at);
    traces.reset();
    errors.setBaseline();
    presses.setBaseline();
  });
  // The library is about to run a caller's function as the action.
  bridge.on("callback", () => causes.enter(causes.begin("input")));
  bridge.on("origin?", () => {
    // Page code asks this when the DOM has just changed, so credit the change to the response being handled.
    const { answerTo } = causes.current();
    if (answerTo) answerTo.changedPage = true;
    bridge.send("origin", causes.origin());
  });
  bridge.on("report?", () =>
    bridge.send("report", {
      calls: traffic.calls(),
      timers: timers.pending(),
      frames: sockets.frames(),
      errors: errors.logged,
      exceptions: errors.thrown,
      printed: traces.printed,
      steered: traces.steered,
      heard: presses.wasHeard(),
      loopDrew: traces.loopDrew,
      late,
      holding: held.isBusy,
      stored: traces.stored,
      openSocket: sockets.isAnyOpen(),
      scrolledItself: traces.scrolledItself,
    } satisfies Report),
  );
}
