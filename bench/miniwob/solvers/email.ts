// The inbox.

import { each, must, type Page, quote, type Solvers } from "../page.ts";

async function forward(page: Page, sender: string | undefined, recipient: string | undefined): Promise<void> {
  await page.click(`last text ${quote(sender)}`);
  await page.click('"Forward"');
  await page.type(recipient, '"to"');
  await page.click('"send"');
}

/** A word with a capital that does not just begin a sentence. */
const NAME = /\b(?!(?:Find|Locate|Look|Forward|Send|Go|Please|The|Give|Navigate|Search)\b)[A-Z][\w-]+/;
const KINDS = ["", "-delete", "-forward", "-important", "-noscroll", "-reply", "-star-reply"];

export const EMAIL: Solvers = {
  ...each(KINDS.map((kind) => `email-inbox${kind}`).join(" "), async (page) => {
    const [sender, deed] = page.asked(/email by (.*?) and (?:click the )?(\w+)/);
    if (deed === "forward") return forward(page, sender, page.asked(/email to (.*)\./)[0]);
    if (deed !== "reply") return page.click(`1st "${deed}" near ${quote(sender)}`);
    await page.click(`last text ${quote(sender)}`);
    await page.click('"Reply"');
    await page.type(page.quoted[0]);
    return page.click('"send"');
  }),
  "email-inbox-forward-nl"(page) {
    const [named, acting] = page.asked(/(?:by|from) ([A-Z][\w-]+)|([A-Z][\w-]+) (?:sent|wants his)/);
    const rest = page.request.replace(must(named ?? acting, "sender"), "");
    return forward(page, named ?? acting, NAME.exec(rest)?.[0]);
  },
};
