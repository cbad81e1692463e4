import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";

/** Checks the screen with axe-core, light and dark. With SUREFOOT_SCREENS set, its pictures go into that folder. */
export async function audit(page: Page, name: string): Promise<void> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const folder = process.env.SUREFOOT_SCREENS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
    // Only the colours differ in the dark.
    const options = { resultTypes: ["violations"], ...(colorScheme === "dark" && { runOnly: ["color-contrast"] }) };
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`);
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    assert.deepEqual(faults, [], `${name}, ${colorScheme}`);
  }
}
