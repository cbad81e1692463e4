// A newsletter dialog that covers the page.

import { useLayoutEffect, useRef } from "preact/hooks";

/** The "overlay" fault. */
export function Newsletter() {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card" aria-labelledby="newsletter-title">
      <form method="dialog" class="stack">
        <h2 id="newsletter-title">Join our newsletter</h2>
        <p class="muted">New trails and new gear, once a month.</p>
        <button type="submit">No thanks</button>
      </form>
    </dialog>
  );
}
