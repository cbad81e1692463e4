import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";

const SCHEMES = ["dark", "light"] as const;

/** With SUREFOOT_SCREENS set, pictures of the screen go into that folder. */
export async function keepPictures(page: Page, name: string): Promise<void> {
  const folder = process.env.SUREFOOT_SCREENS;
  if (!folder) return;
  for (const colorScheme of SCHEMES) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
  }
}

/** Checks the screen with axe-core, light and dark. */
export async function audit(page: Page, name: string): Promise<void> {
  await keepPictures(page, name);
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const colorScheme of SCHEMES) {
    await page.emulateMedia({ colorScheme });
    // Only the colours differ in the dark.
    const options = { resultTypes: ["violations"], ...(colorScheme === "dark" && { runOnly: ["color-contrast"] }) };
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`);
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    assert.deepEqual(faults, [], `${name}, ${colorScheme}`);
  }
}
