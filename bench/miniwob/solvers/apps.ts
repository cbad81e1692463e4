// Small applications, which take several screens or a search.

import { each, least, must, type Page, quote, type Solvers, within } from "../page.ts";
import { pickDate, pickSuggestion } from "./widgets.ts";

async function book(page: Page): Promise<void> {
  const text = (await page.read()).join("\n");
  const offers = [...text.matchAll(/(\d+)h (\d+)m\s+(Book.*\$(\d+))/g)].map(([, hours, minutes, button, price]) => ({
    button,
    measure: /shortest|longest/.test(page.request) ? Number(hours) * 60 + Number(minutes) : Number(price),
  }));
  const sign = /longest|expensive/.test(page.request) ? -1 : 1;
  await page.click(quote(least(offers, ({ measure }) => sign * measure).button));
}

/** The places, from 1, of the posts by the user whom the request names. */
async function postsAsked(page: Page): Promise<number[]> {
  const [user] = page.asked(/(@[^\s,]+)/);
  const authors = (await page.read()).flatMap((line) => /@\S+/.exec(line) ?? []);
  return authors.flatMap((author, index) => (author === user ? index + 1 : []));
}

async function enterCommand(page: Page, command: string): Promise<string[]> {
  for (const key of command) await page.act(`press ${key === " " ? "Space" : key}`);
  return (await page.act("press Enter")).appeared;
}

export const APPS: Solvers = {
  "buy-ticket": book,
  ...each("book-flight book-flight-nodelay", async (page) => {
    const [from = "", to = ""] = page.asked(/from: (.*) to: (.*) on/);
    for (const [field, place] of Object.entries({ From: from, To: to })) {
      const fits = (name: string): boolean => name.startsWith(`${place} (`) || name.includes(`(${place})`);
      await pickSuggestion(page, quote(field), place, fits);
    }
    await pickDate(page, '"Departure Date"');
    await page.click('"Search"');
    await book(page);
  }),
  async "search-engine"(page) {
    const place = Number(page.asked(/the (\d)/)[0]) - 1;
    await page.type(page.quoted[0]);
    await page.click('"Search"');
    if (place >= 3) await page.click(`link "${Math.floor(place / 3) + 1}"`);
    await page.click(`${(place % 3) + 1}th link`);
  },
  async "phone-book"(page) {
    const [name = "", detail = ""] = page.asked(/Find (.*) in the .* their (\w+)/);
    while (!page.lines.includes(name)) {
      await page.click('">"');
      await page.look();
    }
    await page.click(must(page.all("link")[["phone", "email", "address"].indexOf(detail)], detail));
  },
  async "order-food"(page) {
    const [names] = /each item: (.*)/.exec(page.request)?.slice(1) ?? [];
    for (const name of names?.split(/, +/) ?? []) await page.click(`"+" near ${quote(name)}`);
    if (!names) {
      const [count, kind] = page.asked(/(\d+) items that (?:are|contain) ([\w-]+)/);
      for (let left = Number(count); left > 0; left--) await page.click(`1st "+" near ${quote(kind)}`);
    }
    await page.click('"Order!"');
  },
  async "social-media"(page) {
    const [[place], [input = ""], [user]] = [await postsAsked(page), page.quoted, page.asked(/(@[^\s,]+)/)];
    if (/^(?:Reply|Retweet|Like)$/.test(input)) return page.click(`${place}th button ${quote(input)}`);
    await page.click(`${place}th button "more"`);
    return page.click(quote(/Mute|Block/.test(input) ? `${input} ${user}` : input));
  },
  ...each("social-media-all social-media-some", async (page) => {
    const count = Number(/on (\d+) post/.exec(page.request)?.[1] ?? Infinity);
    for (const place of (await postsAsked(page)).slice(0, count)) {
      await page.click(`${place}th button ${quote(page.quoted[0])}`);
    }
    await page.submit();
  }),
  async terminal(page) {
    const extension = /extension (\.\S+)/.exec(page.request)?.[1];
    await page.attempt('click "terminal"');
    const listing = (await enterCommand(page, "ls")).filter((line) => !/^(?:user\$|ls$)/.test(line));
    const files = listing.join(" ").split(" ");
    const file = files.find((name) => (extension ? name.endsWith(extension) : !name.includes(".")));
    await enterCommand(page, `rm ${must(file, "such file")}`);
  },
  async "daily-calendar"(page) {
    const [length, unit, hour, half] = page.asked(/a ([\d.]+) (\w+) event .* between (\d+)([AP])M/);
    const slots = unit === "mins" ? Number(length) / 30 : Number(length) * 2;
    const start = `${hour}${half?.toLowerCase()}m`;
    await page.act(`scroll to "${start}"`);
    const halfHours = (await page.look()).all("button", "");
    const first = halfHours.findIndex(({ status }) => status === `near "${start}"`);
    const [from, to] = [must(halfHours[first], "start"), must(halfHours[first + slots - 1], "end")];
    await page.drag(within(from.rect, 0.9, 0.3), within(to.rect, 0.8, 0.7));
    await page.type(page.quoted[0], '"Event name"');
    await page.click('"Create"');
  },
};
