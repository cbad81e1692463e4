// Tasks in which the next action depends on what the last one showed.

import type { CssPoint } from "../../../extension/generated/types.ts";
import { least, type Solvers, spell } from "../page.ts";

/** What each signal says of the distance to the hot spot, in pixels. */
const SIGNALS: Record<string, [number, number]> = { HOT: [0, 5], WARM: [5, 10], COLD: [10, 40], "ICE COLD": [40, 999] };

export const PUZZLES: Solvers = {
  async "find-greatest"(page) {
    const cards = [];
    for (const card of page.all("button").slice(0, -1)) {
      cards.push({ card, number: Number((await page.click(card)).appeared[0]) });
    }
    const best = least(cards, ({ number }) => -number);
    if (best !== cards.at(-1)) await page.click(best.card);
    await page.submit();
  },
  async "generate-number"(page) {
    const [kind = "", bound] = page.asked(/(less|greater|odd|even)\D*(\d*)/);
    const fits = (n: number) =>
      ({ less: n < Number(bound), greater: n > Number(bound), odd: n % 2 === 1 })[kind] ?? n % 2 === 0;
    // The same number twice in a row changes nothing.
    while (!fits(Number((await page.attempt('click "Generate"')).appeared[0])));
    await page.submit();
  },
  async "guess-number"(page) {
    for (let [low, high] = [0, 9]; ; ) {
      const guess = (low + high) >> 1;
      await page.type(guess, "spinbutton");
      await page.submit();
      const { seen } = await page.look();
      const text = seen.text + seen.elements.map(({ name }) => name).join();
      if (text.includes("Correct")) return;
      [low, high] = text.includes("higher") ? [guess + 1, high] : [low, guess - 1];
    }
  },
  async "odd-or-even"(page) {
    for (const [index, number] of page.lines.filter((line) => /\d/.test(line)).entries()) {
      await page.click(`${index + 1}th "${Number(number) % 2 === 0 ? "Even" : "Odd"}"`);
    }
    await page.submit();
  },
  async "hot-cold"(page) {
    const { x, y, width, height } = page.one("button").rect;
    const columns = Math.floor(width);
    let places: CssPoint[] = Array.from({ length: columns * Math.floor(height) }, (_, n) => ({
      x: Math.round(x) + (n % columns),
      y: Math.round(y) + Math.floor(n / columns),
    }));
    for (;;) {
      const probe = places[Math.floor(places.length * 0.4)] as CssPoint;
      await page.attempt(`hover ${spell(probe)}`);
      const { text, elements } = (await page.look()).seen;
      const signal = [...text.split("\n"), ...elements.map(({ name }) => name)].find((line) => line in SIGNALS) ?? "";
      if (signal === "HOT") return page.click(probe);
      const [near = 0, far = 0] = SIGNALS[signal] ?? [];
      const distance = (place: CssPoint): number => Math.hypot(place.x - probe.x, place.y - probe.y);
      places = places.filter((place) => distance(place) >= near && distance(place) < far);
    }
  },
};
