// An agent's purchase in the demo shop, saved as a flow.

import assert from "node:assert/strict";
import { join } from "node:path";
import { type Fault, serve } from "../../../www/serve.ts";
import { type Reply, serveModel } from "./model.ts";
import { describeRun, ROOT, results, surefoot } from "./program.ts";

export const PASSWORD = "1234";
/** What a saved purchase needs, since its file holds neither the password nor the card. */
export const PRIVATE_VARS = [
  `PASSWORD=${PASSWORD}`,
  "CARD_NUMBER=4242 4242 4242 4242",
  "CARD_EXPIRY=12/34",
  "CARD_CVC=987",
].flatMap((pair) => ["--var", pair]);

const REPLIES: Reply[] = [
  { click: "@Accept cookies" },
  { click: "@Username", type: "admin" },
  { click: "@Password", type: PASSWORD },
  { click: "@Log in" },
  { click: "@Search products", type: "lantern" },
  { click: "@Search" },
  { click: "@Add to cart" },
  { click: "@Checkout" },
  { click: "@Full name", type: "Test Customer" },
  { click: "@Street address", type: "1 Example Street" },
  { click: "@City", type: "Oslo" },
  { step: 'select "Norway" in [@Country]' },
  { click: "@Continue to payment" },
  { click: "@Card number", type: "4242 4242 4242 4242" },
  { click: "@Expiry date", type: "12/34" },
  { click: "@Security code", type: "987" },
  { click: "@Continue to review" },
  { step: "check [@I accept the terms]" },
  { click: "@Place order" },
  { done: "The lantern is ordered." },
];

export const modelFlags = (endpoint: string) => ["--provider", "openai", "--endpoint", endpoint, "--model", "scripted"];

/** Leaves `buy.yaml` in the folder. */
export async function savePurchase(folder: string): Promise<void> {
  const [shop, model] = await Promise.all([
    serve({ root: join(ROOT, "dist/www") }),
    serveModel(REPLIES, { open: true }),
  ]);
  try {
    const objective = `Log in as admin with ${PASSWORD} and buy a lantern`;
    const flags = ["--url", `${shop.url}/shop/`, "--save", "buy.yaml", "--yes", "--json", "--timeout", "60"];
    const outcome = await surefoot(["do", objective, ...flags, ...modelFlags(model.endpoint)], { cwd: folder });
    assert.equal(outcome.status, 0, results(outcome).runs.map(describeRun).join("\n"));
    assert.equal(shop.orders.length, 1);
  } finally {
    model.close();
    await shop.close();
  }
}

/** Replays a flow, or a folder of them, against a shop of its own. */
export async function replay(folder: string, file: string, fault?: Fault, flags: string[] = []) {
  const shop = await serve({ root: join(ROOT, "dist/www"), fault });
  try {
    const common = ["--base-url", shop.url, ...PRIVATE_VARS, "--timeout", "60"];
    const outcome = await surefoot(["run", file, ...common, "--json", ...flags], { cwd: folder });
    const { runs } = results(outcome);
    const [run] = runs;
    assert.ok(run);
    return { ...outcome, run, runs, orders: shop.orders.length };
  } finally {
    await shop.close();
  }
}
