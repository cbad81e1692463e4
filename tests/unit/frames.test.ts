// A browser cannot be made to lose a message, so this one test stands in for it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { TabFrames } from "../../extension/browser/frames.ts";

test("a frame that never answers one message is read again once it answers another", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let toChild = 0;
  const getAllFrames = async () => [
    { frameId: 0, parentFrameId: -1, url: "http://shop.test/" },
    { frameId: 1, parentFrameId: 0, url: "http://shop.test/own" },
  ];
  const connect = (_tab, { frameId }) => {
    let receive = (_text) => {};
    const postMessage = ({ id }) => {
      if (frameId === 0 || toChild++ > 0)
        queueMicrotask(() => receive(JSON.stringify({ id, content: { result: "read" } })));
    };
    return {
      postMessage,
      onMessage: { addListener: (listener) => (receive = listener) },
      onDisconnect: { addListener() {} },
    };
  };
  Object.assign(globalThis, { chrome: { webNavigation: { getAllFrames }, tabs: { connect }, runtime: {} } });
  const frames = new TabFrames(
    1,
    { id: "a", signal: new AbortController().signal, holdsWrites: false },
    () => {},
    () => 0,
  );

  const [, child] = await frames.list();
  t.mock.timers.tick(5000);
  assert.equal(await child.call("query"), undefined);
  await frames.list();
  await turn();
  assert.equal(await child.call("query"), "read");
});
