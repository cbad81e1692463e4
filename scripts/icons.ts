// Draws the toolbar icons from their SVG. Run it after changing extension/static/icons/icon.svg.

import { readFile } from "node:fs/promises";
import { chromium } from "playwright-core";

const FOLDER = "extension/static/icons";

const browser = await chromium.launch({ executablePath: process.env.SUREFOOT_CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage();
await page.setContent(`<style>body{margin:0}svg{display:block}</style>${await readFile(`${FOLDER}/icon.svg`, "utf8")}`);
for (const size of [16, 32, 48, 128]) {
  await page.setViewportSize({ width: size, height: size });
  await page.screenshot({ path: `${FOLDER}/${size}.png`, omitBackground: true });
}
await browser.close();
