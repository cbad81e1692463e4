import assert from "node:assert/strict";
import { test } from "node:test";
import type { Origin } from "../../extension/page/hooks/watching/protocol.ts";
import { ChangeLog, MAX_LINES } from "../../extension/page/watch/change-log.ts";
import { ElementChange } from "../../extension/page/watch/mutations.ts";
import { TextDiff } from "../../extension/page/watch/text-tracker.ts";
import { element } from "./fakes.ts";

interface Change {
  came?: string[];
  went?: string[];
  weight?: ElementChange["weight"];
  on?: Element;
  at?: number;
  onTarget?: boolean;
  offersControl?: boolean;
}

function record(log: ChangeLog, origin: Origin, facts: Change = {}): boolean {
  const { came = [], went = [], weight = "real", on = element(), at = 1000 } = facts;
  const diff = Object.assign(new TextDiff(), { offersControl: facts.offersControl === true });
  const line = (text: string) => ({ block: on, text, holder: on, part: false });
  diff.came.push(...came.map(line));
  diff.went.push(...went.map(line));
  return log.record(Object.assign(new ElementChange(on, origin), { weight, at }), diff, facts.onTarget === true);
}

/** A log just after a click. */
function clicked(): ChangeLog {
  const log = new ChangeLog();
  log.setBaseline();
  log.pressed = true;
  return log;
}

function summary(log: ChangeLog) {
  const { own, cameByItself, maybeChanged } = log.total();
  return { mutations: own.mutations, came: [...own.came], cameByItself, maybeChanged };
}

const NOTHING = { mutations: 0, came: [], cameByItself: [], maybeChanged: false };

test("text that the action's code shows is the action's", () => {
  const log = clicked();
  assert.equal(record(log, "action", { came: ["Saved"] }), true);
  assert.deepEqual(summary(log), { ...NOTHING, mutations: 1, came: ["Saved"] });
});

test("a message stays recorded after it has gone, and is not listed as gone", () => {
  const log = clicked();
  record(log, "action", { came: ["Saved"] });
  record(log, "action", { went: ["Saved"] });
  const { came, went } = log.total().own;
  assert.deepEqual([[...came], [...went]], [["Saved"], []]);
});

test("one background change is no effect, but forbids a retry", () => {
  const log = clicked();
  assert.equal(record(log, "background", { came: ["New offer"] }), false);
  assert.deepEqual(summary(log), { ...NOTHING, cameByItself: ["New offer"], maybeChanged: true });
});

for (const origin of ["background", "unknown"] as const) {
  test(`a clock of ${origin} origin is ignored from its second tick`, () => {
    const [log, on] = [clicked(), element()];
    record(log, origin, { on, at: 1000, went: ["0:01"], came: ["0:02"] });
    record(log, origin, { on, at: 2000, went: ["0:02"], came: ["0:03"] });
    assert.deepEqual(summary(log), NOTHING);
    assert.equal(log.changesByItself(element("span", {}, on)), true);
  });
}

test("new words of unknown origin are the action's", () => {
  assert.equal(record(clicked(), "unknown", { came: ["Saved"] }), true);
});

test("with late hooks, a change of unknown origin is the action's only on its target", () => {
  const late = () => Object.assign(clicked(), { hooksCameLate: true });
  assert.equal(record(late(), "unknown", { came: ["Saved"] }), false);
  assert.equal(record(late(), "unknown", { came: ["Saved"], onTarget: true }), true);
});

test("a tooltip is the effect of a hover, but not of a click", () => {
  const log = new ChangeLog();
  log.setBaseline();
  record(log, "hover", { came: ["Tip"] });
  assert.deepEqual(summary(log).came, ["Tip"]);
  log.pressed = true;
  assert.deepEqual(summary(log), NOTHING);
});

test("a menu that opens on hover is the effect of a click too", () => {
  assert.equal(record(clicked(), "hover", { came: ["Log out"], offersControl: true }), true);
});

test("focus styling is no effect, and allows a retry", () => {
  const log = clicked();
  record(log, "action", { weight: "feedback" });
  assert.deepEqual(summary(log), NOTHING);
});

for (const weight of ["redrawn", "unseen"] as const) {
  test(`a change that is ${weight} is no effect, but forbids a retry`, () => {
    const log = clicked();
    record(log, "action", { weight, came: ["Same"], went: ["Same"] });
    assert.deepEqual(summary(log), { ...NOTHING, maybeChanged: true });
  });
}

test("loading is the action's effect only in a document that came after the baseline", () => {
  assert.equal(record(new ChangeLog(), "loading", { came: ["Welcome"] }), true);
  assert.equal(record(clicked(), "loading", { came: ["Welcome"] }), false);
});

test("a new baseline forgets earlier changes", () => {
  const log = clicked();
  record(log, "action", { came: ["Saved"] });
  record(log, "background", { came: ["New offer"] });
  log.setBaseline();
  assert.deepEqual(summary(log), NOTHING);
});

test("of too many lines, the first and the last are kept", () => {
  const log = clicked();
  record(log, "action", { came: Array.from({ length: 500 }, (_, index) => `Row ${index}`) });
  const { came } = summary(log);
  assert.deepEqual([came.length, came[0], came.at(-1)], [MAX_LINES, "Row 0", "Row 499"]);
});
