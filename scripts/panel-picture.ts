// Retakes docs/images/panel.png: the demo shop and the real popup, after a run of plain steps. Build dist/ first.

import { button, ending, run, UsersBrowser } from "../tests/browser/support/popup.ts";
import { serve } from "../www/serve.ts";

const STEPS = `click "Accept cookies"
type "admin" into "Username"
type "1234" into "Password"
click button "Log in"
expect text "Gear for the trail"`;

const STYLE = `body { display: flex; gap: 20px; width: fit-content; margin: 0; padding: 24px; background: #e7eeec }
  img { height: 580px; border-radius: 10px; box-shadow: 0 0 0 1px #0002, 0 6px 18px #0002 }`;

const shop = await serve({ root: "dist/www" });
const user = await UsersBrowser.launch("--force-device-scale-factor=1.5", "--window-size=1060,860");
try {
  const page = await user.visit(`${shop.url}/shop/`);
  const popup = await user.popup();
  await button(popup, "Start without one").click();
  await run(popup, STEPS);
  await ending(popup);
  await popup.waitForFunction(() => document.querySelectorAll(".thumbnail img").length >= 3);
  const pictures = [await page.screenshot(), await popup.screenshot()];
  const sheet = await user.visit("about:blank");
  await sheet.setViewportSize({ width: 1600, height: 700 });
  const images = pictures.map((picture) => `<img src="data:image/png;base64,${picture.toString("base64")}">`);
  await sheet.setContent(`<!doctype html><style>${STYLE}</style>${images.join("")}`);
  await sheet.locator("body").screenshot({ path: "docs/images/panel.png" });
} finally {
  await Promise.all([user.close(), shop.close()]);
}
