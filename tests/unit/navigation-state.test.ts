import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Navigation } from "../../extension/browser/navigation-state.ts";
import { RequestLog } from "../../extension/browser/request-log.ts";

const TAB = 1;
const NEXT = "https://shop.test/next";

/** Tracks navigation in a fake browser with a fake clock. `fire` sends an event about the tab's top frame. */
function browser(context: TestContext) {
  context.mock.timers.enable({ apis: ["Date"], now: 100_000 });
  const listeners = new Map<string, (details: object) => void>();
  const api = (name: string) => {
    const get = (_: object, event: string) => ({ addListener: listeners.set.bind(listeners, `${name}.${event}`) });
    return new Proxy({}, { get });
  };
  Object.assign(globalThis, { chrome: { webNavigation: api("navigation"), webRequest: api("request") } });
  const { signal } = new AbortController();
  const always = () => true;
  const navigation = new Navigation(signal, always, new RequestLog(signal, always, () => {}));
  const fire = (event: string, details: object = {}): void => {
    const listener = listeners.get(event);
    assert.ok(listener, `nothing listens to ${event}`);
    const request = { requestId: "1", type: "main_frame", method: "GET" };
    listener({ tabId: TAB, frameId: 0, url: NEXT, timeStamp: Date.now(), ...request, ...details });
  };
  return { navigation, fire };
}

test("a navigation is under way from its start until it commits", (context) => {
  const { navigation, fire } = browser(context);
  assert.equal(navigation.isUnderWay(TAB, "complete"), false);
  fire("navigation.onBeforeNavigate");
  assert.equal(navigation.isUnderWay(TAB, "loading"), true);
  fire("navigation.onCommitted");
  assert.equal(navigation.isUnderWay(TAB, "loading"), false);
});

test("a child frame's navigation is not the tab's", (context) => {
  const { navigation, fire } = browser(context);
  fire("navigation.onBeforeNavigate", { frameId: 7 });
  assert.equal(navigation.isUnderWay(TAB, "loading"), false);
});

test("a cancelled navigation is over, though the old page is still loading", (context) => {
  const { navigation, fire } = browser(context);
  fire("navigation.onBeforeNavigate");
  fire("request.onBeforeRequest");
  fire("request.onErrorOccurred", { error: "net::ERR_ABORTED" });
  assert.equal(navigation.isUnderWay(TAB, "loading"), false);
});

test("a navigation that is answered with no content ends without committing", (context) => {
  const { navigation, fire } = browser(context);
  fire("request.onBeforeRequest");
  fire("navigation.onBeforeNavigate");
  assert.equal(navigation.isUnderWay(TAB, "complete"), true);
  fire("request.onCompleted", { statusCode: 204 });
  assert.equal(navigation.isUnderWay(TAB, "complete"), false);
});

test("an idle tab waits for the request to be reported, but not for ever", (context) => {
  const { navigation, fire } = browser(context);
  fire("navigation.onBeforeNavigate");
  assert.equal(navigation.isUnderWay(TAB, "complete"), true);
  context.mock.timers.tick(5000);
  assert.equal(navigation.isUnderWay(TAB, "complete"), false);
});

test("a new tab's blank document is not the page that it was opened for", (context) => {
  const { navigation, fire } = browser(context);
  navigation.of(TAB).expect(NEXT);
  fire("navigation.onCommitted", { url: "about:blank" });
  assert.equal(navigation.isUnderWay(TAB, "complete"), true);
  fire("navigation.onCommitted");
  assert.equal(navigation.isUnderWay(TAB, "complete"), false);
});

test("a failed load is reported with the request's error, which Firefox gives by name", (context) => {
  const { navigation, fire } = browser(context);
  fire("navigation.onBeforeNavigate");
  fire("request.onBeforeRequest");
  fire("navigation.onErrorOccurred", { error: "Error code 2152398861" });
  fire("request.onErrorOccurred", { error: "NS_ERROR_CONNECTION_REFUSED" });
  const failure = navigation.failure(TAB, `${NEXT}#top`);
  assert.deepEqual(failure, { loadError: "NS_ERROR_CONNECTION_REFUSED", httpStatus: null });
});
