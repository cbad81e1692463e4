// The shop's JSON API. It runs in the server and is not part of the page's bundle.
import { randomInt } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type Fault, type Item, type Order, type OrderRequest, PRODUCTS, SHIPPING_CENTS, subtotal } from "./model";

export interface Reply {
  status: number;
  body: unknown;
}

// Long enough for a spinner to show, short enough for tests.
const DELAY_MS = 200;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MONTHLY_ORDERS = [180, 210, 760, 240, 255, 280, 270, 260, 225, 205, 230, 250];

const failure = (status: number, error: string): Reply => ({ status, body: { error } });

const fields = (value: unknown): Record<string, unknown> => (typeof value === "object" ? { ...value } : {});

function isItem(value: unknown): value is Item {
  const { id, quantity } = fields(value);
  return PRODUCTS.some((product) => product.id === id) && Number.isSafeInteger(quantity) && Number(quantity) > 0;
}

function isOrderRequest(value: unknown): value is OrderRequest {
  const { items, address } = fields(value);
  const { name, street, city, country } = fields(address);
  const addressed = [name, street, city, country].every((part) => typeof part === "string" && part !== "");
  return addressed && Array.isArray(items) && items.length > 0 && items.every(isItem);
}

/** `answer` gives nothing for a request that is to stay open. */
export function createBackend(fault: Fault | undefined) {
  const orders: Order[] = [];
  let serial = randomInt(100_000, 900_000);

  function placeOrder(body: unknown): Reply {
    if (!isOrderRequest(body)) return failure(400, "An order needs items and an address");
    // Repeats and failures are recorded too, so that tests can catch a resend.
    const order: Order = {
      number: `RL-${serial++}`,
      placedAt: new Date().toISOString(),
      items: body.items,
      address: body.address,
      totalCents: subtotal(body.items) + SHIPPING_CENTS,
    };
    orders.push(order);
    return fault === "silent-500" ? failure(500, "Internal server error") : { status: 201, body: order };
  }

  function route(name: string, params: URLSearchParams, body: unknown): Reply | undefined {
    switch (name) {
      case "POST login": {
        const { username, password } = fields(body);
        const known = username === "admin" && password === "1234";
        return known ? { status: 200, body: { username } } : failure(401, "Wrong username or password");
      }
      case "GET products": {
        const query = (params.get("q") ?? "").trim().toLowerCase();
        if (query && fault === "endless-spinner") return undefined;
        return { status: 200, body: PRODUCTS.filter((product) => product.name.toLowerCase().includes(query)) };
      }
      case "GET sales":
        return { status: 200, body: MONTHS.map((month, index) => ({ month, orders: MONTHLY_ORDERS[index] })) };
      case "POST orders":
        return placeOrder(body);
      default:
        return failure(404, "Not found");
    }
  }

  async function answer(name: string, params: URLSearchParams, body: unknown): Promise<Reply | undefined> {
    const reply = route(name, params, body);
    await delay(DELAY_MS);
    return reply;
  }

  return { orders, answer };
}
