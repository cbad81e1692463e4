// The cart and the order summary.

import { fault } from "./api";
import { type Item, money, productOf, SHIPPING_CENTS, subtotal } from "./model";

function Lines({ items, onRemove }: { items: Item[]; onRemove?: (id: Item["id"]) => void }) {
  return (
    <ul class="stack">
      {items.map((item) => (
        <li key={item.id} class="row">
          <span class="grow">{`${item.quantity} × ${productOf(item).name}`}</span>
          <span>{money(subtotal([item]))}</span>
          {onRemove && (
            <button
              type="button"
              class="remove"
              aria-label={`Remove ${productOf(item).name}`}
              onClick={() => onRemove(item.id)}
            >
              ×
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Cart({ items, onRemove }: { items: Item[]; onRemove: (id: Item["id"]) => void }) {
  return (
    <section class="card stack" aria-labelledby="cart-title">
      <h2 id="cart-title">Your cart</h2>
      {items.length === 0 ? <p class="muted">Gear you add shows here.</p> : <Lines items={items} onRemove={onRemove} />}
      <p class="total">{`Subtotal: ${money(subtotal(items))}`}</p>
      <button
        type="button"
        class="primary"
        disabled={items.length === 0}
        onClick={() => location.assign("checkout.html")}
      >
        {fault === "renamed-button" ? "Go to checkout" : "Checkout"}
      </button>
    </section>
  );
}

export function Summary({ items, totalCents }: { items: Item[]; totalCents: number }) {
  return (
    <section class="card stack" aria-labelledby="summary-title">
      <h2 id="summary-title">Order summary</h2>
      <Lines items={items} />
      <p class="row muted">
        <span>Delivery</span> <span>{money(SHIPPING_CENTS)}</span>
      </p>
      <p class="total">{`Order total: ${money(totalCents)}`}</p>
    </section>
  );
}
