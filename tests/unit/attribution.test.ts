import assert from "node:assert/strict";
import { test } from "node:test";
import type { Request } from "../../extension/generated/types.ts";
import { Attribution, BARE_REQUEST, type HookedCall } from "../../extension/tab/attribution.ts";

const TOP = "https://shop.test/";
const BASELINE = 10_000;
const ORDER = { method: "POST", url: `${TOP}order`, started: BASELINE + 10, ended: BASELINE + 50, status: 200 };

/** A request as the browser reports it. */
function request(facts: Partial<Request> = {}): Request {
  return { ...BARE_REQUEST, ...ORDER, purpose: "data", sameSite: true, ...facts };
}

/** The same request as the hooks report it. */
function call(facts: Partial<HookedCall> = {}): HookedCall {
  const flags = { beacon: false, aborted: false, follows: false, changedPage: false, detached: false };
  const bodies = { redirect: null, sent: "", digest: 0, reply: null };
  return { ...ORDER, ...flags, ...bodies, origin: "action", baselineAt: BASELINE, answered: ORDER.ended, ...facts };
}

function attribute(requests: Request[] | undefined, calls: HookedCall[], attribution = new Attribution()): Request[] {
  return attribution.apply(requests, calls, TOP, BASELINE);
}

test("a request gets its action and its bodies from the matching call", () => {
  const merged = attribute([request()], [call({ sent: "id=1", reply: "{}" })]);
  assert.deepEqual(
    merged.map(({ baselineAt, sent, reply, background }) => [baselineAt, sent, reply, background]),
    [[BASELINE, "id=1", "{}", false]],
  );
});

test("the browser's status wins over the one that the page reports", () => {
  assert.equal(attribute([request({ status: 500 })], [call({ status: 200 })])[0]?.status, 500);
});

test("a request stays open until the page has its response too", () => {
  assert.equal(attribute([request()], [call({ ended: null })])[0]?.ended, null);
});

test("a request ends without the page if its document has unloaded", () => {
  assert.equal(attribute([request()], [call({ ended: null, orphaned: true })])[0]?.ended, ORDER.ended);
});

test("only the page's own loops and an action's loops are background", () => {
  const origins = ["action", "action_loop", "hover", "loading", "background", "unknown"] as const;
  assert.deepEqual(
    origins.filter((origin) => attribute([request()], [call({ origin })])[0]?.background),
    ["action_loop", "background"],
  );
});

test("identical requests are matched with their calls in order", () => {
  const merged = attribute(
    [request({ status: 200 }), request({ status: 200, started: ORDER.started + 1 })],
    [call({ sent: "first" }), call({ sent: "second" })],
  );
  assert.deepEqual(
    merged.map(({ sent }) => sent),
    ["first", "second"],
  );
});

test("a call is not matched with a request that started before it", () => {
  const merged = attribute([request({ started: BASELINE - 500 })], [call()]);
  assert.deepEqual(
    merged.map(({ baselineAt, unconfirmed }) => [baselineAt, unconfirmed]),
    [
      [null, false],
      [BASELINE, true],
    ],
  );
});

test("what is known of a request outlives its document", () => {
  const attribution = new Attribution();
  attribute([request()], [call({ reply: "{}" })], attribution);
  assert.equal(attribute([request()], [], attribution)[0]?.reply, "{}");
});

test("a request of unknown cause is background only if the page has made the same one by itself", () => {
  const attribution = new Attribution();
  attribute([request()], [call({ origin: "background", baselineAt: null, digest: 1 })], attribution);
  const isBackground = (digest: number, started: number) =>
    attribute([request({ started })], [call({ origin: "unknown", digest, started })], attribution)[0]?.background;
  assert.equal(isBackground(1, BASELINE + 100), true);
  assert.equal(isBackground(2, BASELINE + 200), false);
});

test("a host that cannot see the network gets the calls, as confirmed requests", () => {
  const merged = attribute(undefined, [call({ status: null }), call({ url: "https://tracker.test/" })]);
  assert.deepEqual(
    merged.map(({ error, sameSite, unconfirmed }) => [error, sameSite, unconfirmed]),
    [
      ["no answer", true, false],
      [null, false, false],
    ],
  );
});
