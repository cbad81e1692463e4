// The confirmation shown after an order.

import { useLayoutEffect, useRef } from "preact/hooks";
import { money, type Order } from "./model";

export function Confirmation({ order }: { order: Order }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);
  return (
    <div class="card empty success">
      <svg viewBox="0 0 56 56" width="56" height="56" aria-hidden="true">
        <circle cx="28" cy="28" r="28" />
        <path d="m17 29 8 8 15-17" />
      </svg>
      <h1 ref={heading} tabIndex={-1}>
        Thank you for your order
      </h1>
      <p role="status">
        Order <strong>{order.number}</strong> is confirmed.
      </p>
      <p class="muted">
        Placed at <time dateTime={order.placedAt}>{new Date(order.placedAt).toLocaleTimeString("en-US")}</time> for{" "}
        {money(order.totalCents)}.
      </p>
      <a href="catalogue.html">Continue shopping</a>
    </div>
  );
}
