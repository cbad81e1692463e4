// Shared by the pages and the server, so that both agree on prices.

export const FAULTS = [
  "endless-spinner",
  "dead-button",
  "overlay",
  "wrong-total",
  "silent-500",
  "renamed-button",
] as const;
export type Fault = (typeof FAULTS)[number];

export const PRODUCTS = [
  { id: "lantern", name: "Trail Lantern", blurb: "Warm light for forty hours.", cents: 4900 },
  { id: "tent", name: "Summit Tent", blurb: "Sleeps two, pitches fast.", cents: 28900 },
  { id: "backpack", name: "Ridge Backpack", blurb: "Room for a long weekend.", cents: 12900 },
  { id: "bottle", name: "Steel Bottle", blurb: "Keeps tea hot until dusk.", cents: 2400 },
  { id: "compass", name: "Field Compass", blurb: "Finds north with no battery.", cents: 3200 },
  { id: "mug", name: "Camp Mug", blurb: "Enamel, happy by the fire.", cents: 1400 },
] as const;
export type Product = (typeof PRODUCTS)[number];

export const SHIPPING_CENTS = 500;

export interface Item {
  id: Product["id"];
  quantity: number;
}

export interface Address {
  name: string;
  street: string;
  city: string;
  country: string;
}

export interface OrderRequest {
  items: Item[];
  address: Address;
}

export interface Order extends OrderRequest {
  number: string;
  placedAt: string;
  totalCents: number;
}

export interface MonthlySales {
  month: string;
  orders: number;
}

export function productOf(item: Item): Product {
  const product = PRODUCTS.find(({ id }) => id === item.id);
  if (!product) throw new Error(`Unknown product: ${item.id}`);
  return product;
}

export function subtotal(items: Item[]): number {
  return items.reduce((sum, item) => sum + productOf(item).cents * item.quantity, 0);
}

export function money(cents: number): string {
  return (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
}
