// Installs the hooks that record what the page's code does and why. They change its behaviour only when a run holds
// writes or has stubs.

import type { Bridge } from "./bridge.ts";
import { holdForms } from "./holding/forms.ts";
import { HoldQueue } from "./holding/queue.ts";
import { holdRequests } from "./holding/requests.ts";
import { Stubs } from "./stubs/list.ts";
import { stubRequests } from "./stubs/requests.ts";
import { stubSockets } from "./stubs/sockets.ts";
import { Causes } from "./watching/causes.ts";
import { hookClicks } from "./watching/clicks.ts";
import { hookConsole } from "./watching/console.ts";
import { Errors } from "./watching/errors.ts";
import { hookInputs } from "./watching/inputs.ts";
import type { Report } from "./watching/protocol.ts";
import { hookRequests } from "./watching/requests.ts";
import { SideEffects } from "./watching/side-effects.ts";
import { hookSockets } from "./watching/sockets.ts";
import { hookTimers } from "./watching/timers.ts";
import { wrapMethod } from "./wrap.ts";

export function hookWatching(window: Window & typeof globalThis, bridge: Bridge): void {
  const stubs = new Stubs(window, bridge);
  stubRequests(window, stubs);
  stubSockets(window, stubs);
  const causes = new Causes(window);
  const sideEffects = new SideEffects(window, causes, bridge);
  const timers = hookTimers(window, causes);
  const requests = hookRequests(window, causes, stubs.answered);
  const sockets = hookSockets(window, causes, () => sideEffects.note());
  const errors = new Errors(window, causes, requests.isFailure);
  const consoleMessages = hookConsole(window, causes);
  const late = window.document.readyState !== "loading" || window.document.scripts.length > 0;
  const held = new HoldQueue(window, causes, bridge, stubs);
  holdRequests(window, held, causes);
  holdForms(window, held, stubs, requests.recordStubbedForm);
  const clicks = hookClicks(window, causes);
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
    sideEffects.reset();
  });
  bridge.on<boolean>("keepAnswers", (isOn) => {
    requests.keepAnswers(isOn);
    sockets.kept.isOn = isOn === true;
  });
  bridge.on<number>("setBaseline", (at) => {
    causes.watch(true);
    causes.setBaseline(at);
    requests.setBaseline(at);
    sideEffects.reset();
    errors.setBaseline();
    clicks.setBaseline();
  });
  // The library is about to run a caller's function as the action.
  bridge.on("callback", () => causes.enter(causes.begin("input")));
  bridge.on("origin?", () => {
    // Page code asks this when the DOM has just changed, so credit the change to the response being handled.
    const { answerTo } = causes.current();
    if (answerTo) answerTo.changedPage = true;
    bridge.send("origin", causes.origin());
  });
  bridge.on("console?", () => bridge.send("console", consoleMessages()));
  bridge.on("report?", () =>
    bridge.send("report", {
      calls: requests.calls(),
      timers: timers.pending(),
      frames: sockets.frames(),
      errors: errors.logged,
      exceptions: errors.thrown,
      printed: sideEffects.printed,
      historyChanged: sideEffects.historyChanged,
      reachedListener: clicks.reachedListener(),
      loopDrew: sideEffects.loopDrew,
      late,
      holding: held.isBusy,
      stored: sideEffects.stored,
      openSocket: sockets.isAnyOpen(),
      scrolledItself: sideEffects.scrolledItself,
    } satisfies Report),
  );
}
