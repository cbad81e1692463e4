// The cookie banner.

import { useState } from "preact/hooks";

export function CookieBanner() {
  const [choice, setChoice] = useState(sessionStorage.getItem("shop.cookies"));
  if (choice) return null;
  const choose = (answer: string) => {
    sessionStorage.setItem("shop.cookies", answer);
    setChoice(answer);
  };
  return (
    <div class="card cookies" role="dialog" aria-labelledby="cookies-title">
      <div>
        <h2 id="cookies-title">Cookies</h2>
        <p class="muted">We use cookies to remember your cart and to keep you signed in.</p>
      </div>
      <div class="actions">
        <button type="button" onClick={() => choose("rejected")}>
          Reject cookies
        </button>
        <button type="button" class="primary" onClick={() => choose("accepted")}>
          Accept cookies
        </button>
      </div>
    </div>
  );
}
