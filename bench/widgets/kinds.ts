// Each kind of control: the sentences that a tester would write for it, and the value that the application must then hold.

import type { Page } from "playwright-core";

export interface Kind {
  steps: string[];
  /** As `hold` in page.js gives it. */
  value: string;
  /** The same with Playwright's own calls. */
  playwright(page: Page): Promise<unknown>;
}

const select = (label: string, option: string, value = option): Kind => ({
  steps: [`select "${option}" in "${label}"`],
  value,
  playwright: (page) => page.getByLabel(label).selectOption({ label: value }),
});

const type = (label: string, text: string, value = text): Kind => ({
  steps: [`type "${text}" into "${label}"`],
  value,
  playwright: (page) => page.getByLabel(label).first().fill(text),
});

export const KINDS: Record<string, Kind> = {
  select: select("Country", "Norway"),
  long: select("Room", "Room 183"),
  search: select("City", "Oslo"),
  multiple: {
    steps: ['select "Urgent" in "Labels"', 'select "Waiting" in "Labels"', 'unselect "Billing" in "Labels"'],
    value: "Urgent,Waiting",
    playwright: (page) => page.getByLabel("Labels").selectOption([{ label: "Urgent" }, { label: "Waiting" }]),
  },
  tree: select("Office", "Europe > Norway > Bergen", "Bergen"),
  radio: { ...select("Digest", "Weekly"), playwright: (page) => page.getByLabel("Weekly").check() },
  switch: { steps: ['check "Reminders"'], value: "true", playwright: (page) => page.getByLabel("Reminders").check() },
  date: type("Due", "2031-03-14"),
  range: type("Stay", "2031-03-14 to 2031-03-20", "2031-03-14,2031-03-20"),
  time: type("Start", "14:30"),
  slider: type("Volume", "70"),
  stepper: type("Quantity", "7"),
  code: type("Code", "481516"),
};
