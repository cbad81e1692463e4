// Follows causes through the page's own world. These hooks only pass calls on: pages behave as they would without them.

import type { Bridge } from "./bridge.ts";
import { Causes } from "./watching/causes.ts";
import { hookInputs } from "./watching/inputs.ts";
import type { Report } from "./watching/protocol.ts";
import { hookTimers } from "./watching/timers.ts";
import { Traces } from "./watching/traces.ts";
import { hookTraffic } from "./watching/traffic.ts";
import { wrapMethod } from "./watching/wrap.ts";

export function hookWatching(window: Window & typeof globalThis, bridge: Bridge): void {
  const causes = new Causes(window);
  const traces = new Traces(window, causes, bridge);
  const timers = hookTimers(window, causes);
  const traffic = hookTraffic(window, causes, () => traces.note());
  hookInputs(window, causes, bridge);
  wrapMethod(window.Element.prototype, "attachShadow", (native, args, host) => {
    const root = native(...args);
    if (causes.awake && host.isConnected) bridge.send("shadow", null, host);
    return root;
  });

  const reset = (): void => {
    timers.forget();
    traces.reset();
  };
  bridge.on<boolean>("watch", (on) => {
    causes.watch(on === true);
    if (!on) reset();
  });
  bridge.on("mark", () => {
    causes.watch(true);
    causes.mark();
    reset();
  });
  bridge.on("origin?", () => bridge.send("origin", causes.origin()));
  bridge.on("report?", () =>
    bridge.send("report", {
      calls: traffic.calls(),
      timers: timers.pending(),
      errors: traces.errors,
      stored: traces.stored,
      openSocket: traffic.hasOpenSocket(),
      scrolledItself: traces.scrolledItself,
    } satisfies Report),
  );
}
