// Retakes docs/images/panel.png: the demo shop and the real popup, in the middle of an objective that a scripted
// model pursues. The steps' times show, so take it with a release build in dist/, on an idle machine.

import { type Reply, serveModel } from "../tests/browser/support/model.ts";
import { button, chooseModel, commit, run, UsersBrowser } from "../tests/browser/support/popup.ts";
import { until } from "../tests/browser/support/until.ts";
import { serve } from "../www/serve.ts";

const OBJECTIVE = "Buy a tent and the cheapest light";
const REPLIES: Reply[] = [
  { step: 'click "Add to cart" near "Summit Tent"', reason: "It is the only tent." },
  {
    step: 'click "Add to cart" near "Trail Lantern"',
    reason: "It is the cheapest light.",
    explanation: "The tent is in the cart.",
  },
  // Never answered, so that the run is still under way.
  () => new Promise(() => {}),
];

const STYLE = `html { zoom: 1.5 }
  body { display: flex; gap: 20px; width: fit-content; margin: 0; padding: 24px; background: #e7eeec }
  img { height: 580px; border-radius: 10px; box-shadow: 0 0 0 1px #0002, 0 6px 18px #0002 }`;

const shop = await serve({ root: "dist/www" });
const model = await serveModel(REPLIES, { open: true });
const user = await UsersBrowser.launch(
  "--force-device-scale-factor=1.5",
  "--window-size=1200,900",
  "--hide-scrollbars",
);
try {
  const page = await user.visit(`${shop.url}/shop/`);
  await page.getByRole("button", { name: "Accept cookies" }).click();
  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill("1234");
  await page.getByRole("button", { name: "Log in" }).click();
  await page.getByText("Summit Tent").waitFor();

  const popup = await user.popup();
  await button(popup, "Choose a model").click();
  await chooseModel(popup, model.endpoint);
  await commit(popup, "Model", "a scripted model");
  await run(popup, OBJECTIVE);
  await until(() => model.heard.length === REPLIES.length);
  await popup.waitForFunction(() =>
    [...document.querySelectorAll(".thumbnail")].every((each) => each.querySelector("img")),
  );

  const pictures = [await page.screenshot(), await popup.screenshot()];
  const sheet = await user.visit("about:blank");
  await sheet.setViewportSize({ width: 2400, height: 1000 });
  const images = pictures.map((picture) => `<img src="data:image/png;base64,${picture.toString("base64")}">`);
  await sheet.setContent(`<!doctype html><style>${STYLE}</style>${images.join("")}`);
  await sheet.locator("body").screenshot({ path: "docs/images/panel.png" });
} finally {
  model.close();
  await Promise.all([user.close(), shop.close()]);
}
