// The checkout page, which goes through the steps and places the order.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, fault } from "./api";
import { Summary } from "./cart";
import { STEPS } from "./checkout-steps";
import { Confirmation } from "./confirmation";
import { Problem, Spinner, type Values, valuesOf } from "./form";
import { type Order, SHIPPING_CENTS, subtotal } from "./model";
import { Newsletter } from "./newsletter";
import { loadCart, saveCart } from "./session";

export function Checkout() {
  const [items] = useState(loadCart);
  const [index, setIndex] = useState(0);
  const [values, setValues] = useState<Values>({});
  const [errors, setErrors] = useState<Values>({});
  const [busy, setBusy] = useState(false);
  const [order, setOrder] = useState<Order>();
  const heading = useRef<HTMLHeadingElement>(null);
  const step = STEPS[index] ?? STEPS[0];
  const last = index === STEPS.length - 1;

  // The pressed button is gone, so the focus needs a new home.
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), [index]);

  async function placeOrder() {
    const { name, street, city, country } = values;
    setBusy(true);
    try {
      setOrder(await api<Order>("orders", { items, address: { name, street, city, country } }));
      saveCart([]);
    } catch {
      if (fault !== "silent-500") setErrors({ order: "The order could not be placed. Try again." });
    }
    setBusy(false);
  }

  function submit(form: HTMLFormElement) {
    const entered = valuesOf(form);
    const broken = step.rules.filter(([field, valid]) => !valid.test(entered[field] ?? ""));
    setValues({ ...values, ...entered });
    setErrors(Object.fromEntries(broken.map(([field, , message]) => [field, message])));
    if (broken[0]) form.querySelector<HTMLElement>(`[name="${broken[0][0]}"]`)?.focus();
    else if (last) void placeOrder();
    else setIndex(index + 1);
  }

  function back(form: HTMLFormElement | null) {
    if (form) setValues({ ...values, ...valuesOf(form) });
    setErrors({});
    setIndex(index - 1);
  }

  if (order) return <Confirmation order={order} />;
  if (items.length === 0) {
    return (
      <div class="card empty">
        <h1>Your cart is empty</h1>
        <a href="catalogue.html">Browse the gear</a>
      </div>
    );
  }
  const overcharge = last && fault === "wrong-total" ? 1000 : 0;
  return (
    <>
      <h1>Checkout</h1>
      <ol class="steps" aria-label="Checkout steps">
        {STEPS.map(({ name }) => (
          <li key={name} aria-current={name === step.name ? "step" : undefined}>
            {name}
          </li>
        ))}
      </ol>
      <div class="columns">
        <form
          key={step.name}
          class="card stack"
          aria-busy={busy}
          onSubmit={(event) => {
            event.preventDefault();
            submit(event.currentTarget);
          }}
        >
          <h2 ref={heading} tabIndex={-1}>
            {step.title}
          </h2>
          <step.Fields values={values} errors={errors} />
          <Problem name="order" error={errors.order} />
          <div class="actions">
            {index > 0 && (
              <button type="button" disabled={busy} onClick={(event) => back(event.currentTarget.form)}>
                Back
              </button>
            )}
            <button type="submit" class="primary" disabled={busy}>
              {step.submit}
              {busy && <Spinner label="Placing your order" />}
            </button>
          </div>
        </form>
        <Summary items={items} totalCents={subtotal(items) + SHIPPING_CENTS + overcharge} />
      </div>
      {fault === "overlay" && <Newsletter />}
    </>
  );
}
