import assert from "node:assert/strict";
import { test } from "node:test";
import { type Cause, Causes } from "../../extension/page/hooks/watching/causes.ts";

function afterBaseline(): Causes {
  const causes = new Causes({ setTimeout, queueMicrotask, document: { currentScript: null } } as unknown as Window);
  causes.watch(true);
  causes.setBaseline(1000);
  return causes;
}

/** The cause of the last timer in a chain that an input starts, with one timer set at each call site. */
function chain(causes: Causes, sites: string[]): Cause {
  return sites.reduce((cause, site) => {
    causes.enter(cause);
    return causes.next(() => site);
  }, causes.begin("input"));
}

test("a chain of different timers belongs to the action", () => {
  const causes = afterBaseline();
  assert.equal(causes.origin(chain(causes, ["a", "b", "c"])), "action");
});

test("a chain that reaches one call site twice is a loop", () => {
  const causes = afterBaseline();
  assert.equal(causes.origin(chain(causes, ["a", "b", "a"])), "action_loop");
});

test("a very long chain is a loop, whatever its call sites", () => {
  const causes = afterBaseline();
  assert.equal(causes.origin(chain(causes, [..."abcdefghijklm"])), "action_loop");
});

test("an earlier action's timer is background, but still names that action", () => {
  const causes = afterBaseline();
  const cause = chain(causes, ["a"]);
  causes.setBaseline(2000);
  assert.deepEqual([causes.origin(cause), causes.actionOf(cause)], ["background", 1000]);
});

test("hovering may be the action only until a button goes down", () => {
  const causes = afterBaseline();
  const cause = causes.begin("hover");
  assert.equal(causes.mayBeAction(cause), true);
  causes.pressed = true;
  assert.equal(causes.mayBeAction(cause), false);
});

test("a cause lasts through awaits, but not into the next task", async () => {
  const causes = afterBaseline();
  causes.enter(causes.begin("input"));
  for (let count = 0; count < 20; count++) await null;
  assert.equal(causes.origin(), "action");
  await new Promise(setImmediate);
  assert.equal(causes.origin(), "unknown");
});
