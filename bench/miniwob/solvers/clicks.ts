// Finding the right thing to click.

import type { Listed } from "../../../extension/generated/types.ts";
import { each, must, type Page, quote, type Solvers, spell, within } from "../page.ts";

/** Opens one tab or section after another until the link shows. */
async function findLink(page: Page): Promise<unknown> {
  const isLink = ({ role, name }: Listed): boolean => role === "button" && name === page.quoted[0];
  let link = page.seen.elements.find(isLink);
  for (const tab of page.all("tab").filter(({ status }) => status.includes("collapsed"))) {
    link ??= (await page.click(tab)).elements.find(isLink);
  }
  return page.click(must(link, "such link"));
}

export const CLICKS: Solvers = {
  "click-test": (page) => page.click("button"),
  ...each("click-test-2 click-test-transfer", (page) => page.click(quote(page.asked(/button (\w+)/)[0]))),
  ...each("click-button unicode-test click-link", (page) => page.click(page.one("button", page.quoted[0]))),
  async "click-button-sequence"(page) {
    // The first button only sets a variable.
    await page.attempt('click "ONE"');
    await page.click('"TWO"');
  },
  ...each("click-checkboxes click-checkboxes-large click-checkboxes-transfer click-option", async (page) => {
    const names = page.asked(/Select (.*) and click/)[0]?.split(", ");
    for (const box of page.seen.elements.filter(({ name }) => names?.includes(name))) {
      await page.act(`check ${spell(box)}`);
    }
    await page.submit();
  }),
  "click-dialog": (page) => page.click('"Close"'),
  "click-dialog-2": (page) => page.click(quote(page.quoted[0] === "x" ? "Close" : page.quoted[0])),
  "click-tab": (page) => page.click(`link ${quote(page.asked(/(Tab #\d)/)[0])}`),
  ...each("click-tab-2 click-tab-2-easy click-tab-2-medium click-tab-2-hard", findLink),
  ...each("click-collapsible-2 click-collapsible-2-nodelay", findLink),
  ...each("click-collapsible click-collapsible-nodelay", async (page) => {
    await page.click("1st tab");
    await page.submit();
  }),
  async "click-menu"(page) {
    const path = must(page.asked(/Select (.*)/)[0], "path").split(">");
    for (const name of path.slice(0, -1)) await page.act(`hover menuitem ${quote(name)}`);
    await page.click(`menuitem ${quote(path.at(-1))}`);
  },
  ...each("click-pie click-pie-nodelay", async (page) => {
    await page.click('"+"');
    await page.click((await page.look()).one("button", page.quoted[0]));
  }),
  "click-widget"(page) {
    const kind = must(page.quoted[0], "kind");
    if (!kind.startsWith("text")) return page.click(page.one(kind));
    const field = page.all("textbox").find(({ rect }) => rect.height > 25 === (kind === "textarea"));
    return page.click(must(field, kind));
  },
  "focus-text": (page) => page.click("textbox"),
  "focus-text-2": (page) => page.click(`${page.asked(/the (\w+) input/)[0]} textbox`),
  async "navigate-tree"(page) {
    const opened = new Set<string>();
    while (!page.seen.elements.some(({ name }) => name === page.quoted[0])) {
      const folder = must(
        page.all("button").find(({ hint, rect }) => rect.width < 20 && !opened.has(hint)),
        "closed folder",
      );
      opened.add(folder.hint);
      await page.click(folder);
      await page.look();
    }
    await page.click(quote(page.quoted[0]));
  },
  "grid-coordinate"(page) {
    const [x = 0, y = 0] = page.asked(/\((.*),(.*)\)/).map(Number);
    const points = page.all("button").toSorted((a, b) => a.rect.x - b.rect.x || b.rect.y - a.rect.y);
    return page.click(must(points[(x + 2) * 5 + y + 2], "such point"));
  },
  async "ascending-numbers"(page) {
    // The first click hides the numbers, so their places are noted before it.
    for (const digit of "12345") await page.click(within(page.one("button", digit).rect));
  },
};
