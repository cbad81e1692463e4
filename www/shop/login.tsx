// The sign-in page.

import { useState } from "preact/hooks";
import { ApiError, api } from "./api";
import { Landscape } from "./art";
import { Field, Problem, Spinner, valuesOf } from "./form";
import { logIn } from "./session";

export function Login() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function submit(form: HTMLFormElement) {
    const { username, password } = valuesOf(form);
    if (!username || !password) return setError("Enter your username and password.");
    setError(undefined);
    setBusy(true);
    try {
      await api("login", { username, password });
      logIn(username);
      // The back button may restore this page as it was left.
      addEventListener("pagehide", () => setBusy(false), { once: true });
      location.assign("catalogue.html");
    } catch (cause) {
      const wrong = cause instanceof ApiError && cause.status === 401;
      setError(wrong ? "Wrong username or password." : "The shop could not be reached. Try again.");
      setBusy(false);
    }
  }

  return (
    <div class="card login">
      <Landscape />
      <form
        class="stack"
        aria-busy={busy}
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <div>
          <h1>Welcome back</h1>
          <p class="muted">Good gear for long days outside.</p>
        </div>
        <Field name="username" label="Username">
          <input id="username" name="username" autocomplete="username" autocapitalize="none" />
        </Field>
        <Field name="password" label="Password">
          <input id="password" name="password" type="password" autocomplete="current-password" />
        </Field>
        <Problem name="login" error={error} />
        <button type="submit" class="primary" disabled={busy}>
          Log in
          {busy && <Spinner label="Logging in" />}
        </button>
        <details class="muted">
          <summary>Demo account</summary>
          Use <code>admin</code> and <code>1234</code>.
        </details>
      </form>
    </div>
  );
}
