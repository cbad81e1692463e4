// A model that takes 90 s, three times as long as a browser lets an idle worker live.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { serveModel } from "../browser/support/model.ts";
import { button, chooseModel, commit, ending, run, UsersBrowser } from "../browser/support/popup.ts";
import { serveSite } from "../browser/support/site.ts";
import { until } from "../browser/support/until.ts";

test("a run outlasts a slow model with the popup closed and no debugger attached", async (t) => {
  const site = await serveSite({ "": `<button onclick="did('save')">Save</button>` });
  const model = await serveModel([() => setTimeout(90_000, { click: "@Save" }), { done: true }, {}], { open: true });
  const user = await UsersBrowser.launch();
  t.after(() => Promise.all([site.close(), model.close(), user.close()]));

  await user.visit(site.url);
  const popup = await user.popup();
  await button(popup, "Start without one").click();
  await chooseModel(popup, model.endpoint);
  await commit(popup, "API key", "none");
  await run(popup, "Save it");
  await until(() => model.heard.length === 1);
  await user.closePopup(popup);
  await user.unwatched(() => until(() => model.heard.length === 3, { patience: 200_000 }));

  assert.match(await ending(await user.popup()), /click .*"Save"/);
  assert.deepEqual(site.events, ["save"]);
});
