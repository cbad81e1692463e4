// Reading text, and filling in plain fields.

import { each, must, type Page, quote, type Solver, type Solvers, spell } from "../page.ts";

/** Types one answer into the last field, and submits it. */
export function answer(
  work: (page: Page) => string | number | undefined | Promise<string | number | undefined>,
): Solver {
  return async (page) => {
    await page.type(await work(page), "last textbox");
    await page.submit();
  };
}

function cell(page: Page, heading: string | undefined): string | undefined {
  return page.lines.map((line) => line.split(" | ")).find(([first]) => first === heading)?.[1];
}

/** The words just before a field are its name, and are not repeated in the text. */
function wording(page: Page): string {
  return [...page.lines, page.one("textbox").name].join(" ");
}

function calculate(left: number, sign: string | undefined, right: number): number {
  return sign === "+" ? left + right : sign === "-" ? left - right : left * right;
}

async function scrollToEnd(page: Page, way: string): Promise<void> {
  while ((await page.attempt(`scroll ${way} in 1st textbox`)).outcome === "changed");
}

export const FORMS: Solvers = {
  ...each(
    "enter-text enter-text-dynamic",
    answer((page) => page.quoted[0]),
  ),
  "enter-text-2": answer(({ request, quoted: [text] }) =>
    request.includes("upper case") ? text?.toUpperCase() : text?.toLowerCase(),
  ),
  "enter-date": answer((page) => page.asked(/Enter (\S+)/)[0]?.replace(/(.*)\/(.*)\/(.*)/, "$3-$1-$2")),
  "enter-time": answer((page) => new Date(`2000-01-01 ${page.asked(/Enter (.*M)/)[0]}`).toTimeString().slice(0, 5)),
  "text-transform": answer((page) => wording(page).replaceAll(" ", "")),
  "read-table": answer((page) => cell(page, page.asked(/value of (.*) into/)[0])),
  "find-word": answer(async (page) => {
    const [place] = page.asked(/the (\d+|last)/);
    const words = must((await page.read())[0], "paragraph").split(" ");
    return words.at(place === "last" ? -1 : Number(place) - 1)?.replace(/\W/g, "");
  }),
  "scroll-text": answer(async (page) => (await page.act("read 1st textbox as text")).value?.match(/\w+/g)?.at(-1)),
  "simple-arithmetic": answer((page) => {
    const [left, sign, right] = wording(page).split(" ");
    return calculate(Number(left), sign, Number(right));
  }),
  "simple-algebra": answer((page) => {
    const [left, sign, right, , result] = wording(page).split(" ");
    const candidates = Array.from({ length: 401 }, (_, n) => n - 200);
    const put = (term: string | undefined, x: number): number => (term === "x" ? x : Number(term));
    return candidates.find((x) => calculate(put(left, x), sign, put(right, x)) === Number(result));
  }),
  async "read-table-2"(page) {
    for (const field of page.all("textbox")) await page.type(cell(page, field.name.replace(":", "")), field);
    await page.submit();
  },
  async "enter-password"(page) {
    for (const field of page.all("textbox")) await page.type(page.quoted[0], field);
    await page.submit();
  },
  async "login-user"(page) {
    await page.type(page.quoted[0], '"Username"');
    await page.type(page.quoted[1], '"Password"');
    await page.click('"Login"');
  },
  async "login-user-popup"(page) {
    for (const [index, field] of ["Username", "Password"].entries()) {
      const step = `type ${quote(page.quoted[index])} into "${field}"`;
      const { elements } = await page.attempt(step);
      if (!elements.some(({ name }) => name === "Cancel")) continue;
      await page.click('"Cancel"');
      await page.act(step);
    }
    await page.click('"OK"');
  },
  ...each("multi-layouts multi-orderings", async (page) => {
    const [genre, director, year] = page.asked(/for (.*) movies directed by (.*) from year (\d+)/);
    for (const field of page.all("textbox")) {
      const value = [/Genre/, /Director/, /Year|Date/].findIndex((caption) => caption.test(field.name));
      await page.type([genre, director, year][value], field);
    }
    await page.click(page.one("button"));
  }),
  ...each("copy-paste copy-paste-2", async (page) => {
    const filled = page.all("textbox").filter(({ status }) => status.startsWith("value"));
    await page.click(must(filled[Number(/\d/.exec(page.request) ?? 1) - 1], "text to copy"));
    await page.act("press Control+A");
    await page.act("press Control+C");
    await page.click(
      must(
        page.all("textbox").find(({ status }) => status.startsWith("empty")),
        "empty field",
      ),
    );
    await page.act("press Control+V");
    await page.submit();
  }),
  async "form-sequence-2"(page) {
    const [radio, field] = page.asked(/the (\w+) radio.* the (\w+) textbox/);
    await page.act(`check ${radio} radio`);
    await page.type(page.quoted[0], `${field} textbox`);
    await page.submit();
  },
  async "choose-list"(page) {
    await page.act(`select ${quote(page.asked(/Select (.*) from/)[0])} in combobox`);
    await page.submit();
  },
  async "click-scroll-list"(page) {
    const names = must(page.asked(/Select (.*) from/)[0], "names").split(", ");
    for (const name of names) await page.act(`select ${quote(name)} in ${spell(page.one("listbox"))}`);
    await page.submit();
  },
  async "scroll-text-2"(page) {
    await scrollToEnd(page, page.request.includes("top") ? "up" : "down");
    await page.submit();
  },
  async "sign-agreement"(page) {
    const [name, button = "Cancel"] = page.quoted;
    if (name) {
      await scrollToEnd(page, "down");
      await page.type(name, '"Name"');
    }
    await page.click(quote(button));
  },
};
