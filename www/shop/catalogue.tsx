// The catalogue page: search, products and the cart.

import { useLayoutEffect, useState } from "preact/hooks";
import { fault } from "./api";
import { Cart } from "./cart";
import { valuesOf } from "./form";
import type { Item, Product } from "./model";
import { Results } from "./results";
import { loadCart, saveCart } from "./session";

const TOAST_MS = 1500;

export function Catalogue() {
  const [search, setSearch] = useState({ query: "", attempt: 0 });
  const [items, setItems] = useState(loadCart);
  // An object, so that the same message twice restarts the timer.
  const [toast, setToast] = useState<{ text: string }>();

  // A layout effect clears the old timer as the new toast renders. A plain effect runs a frame later, by when the old
  // timer could have removed the new toast.
  useLayoutEffect(() => {
    if (!toast) return;
    const timer = setTimeout(() => setToast(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  function update(next: Item[]) {
    saveCart(next);
    setItems(next);
  }

  function add({ id, name }: Product) {
    if (fault === "dead-button") return;
    const next = loadCart();
    const item = next.find((other) => other.id === id);
    if (item) item.quantity += 1;
    else next.push({ id, quantity: 1 });
    update(next);
    setToast({ text: `Added ${name} to your cart` });
  }

  return (
    <>
      <h1>Gear for the trail</h1>
      <div class="columns">
        <div class="stack">
          <search>
            <form
              class="search"
              onSubmit={(event) => {
                event.preventDefault();
                setSearch({ query: valuesOf(event.currentTarget).q ?? "", attempt: search.attempt + 1 });
              }}
            >
              <input type="search" name="q" aria-label="Search products" placeholder="Search products" />
              <button type="submit">Search</button>
            </form>
          </search>
          {/* The key discards an earlier search, so its late answer cannot show. */}
          <Results key={search.attempt} query={search.query} onAdd={add} />
        </div>
        <Cart items={items} onRemove={(id) => update(items.filter((item) => item.id !== id))} />
      </div>
      <div role="status">{toast && <p class="toast">{toast.text}</p>}</div>
    </>
  );
}
