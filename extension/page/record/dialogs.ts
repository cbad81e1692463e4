// Tells the recorder how the user answered native dialogs.

/**
 * Injected alone into the page's world, so it can use no imports. Dialogs open as usual, and each answer is reported.
 */
export function reportDialogs(): void {
  const installed = Symbol.for("surefoot.record");
  if (installed in window) return;
  Object.defineProperty(window, installed, { value: true });
  for (const name of ["alert", "confirm", "prompt"] as const) {
    const apply = (open: (...args: unknown[]) => unknown, _self: unknown, args: unknown[]): unknown => {
      const result = open.apply(window, args);
      const answer = { accept: result !== false && result !== null, text: name === "prompt" ? result : null };
      window.dispatchEvent(new CustomEvent("surefoot:record:dialog", { detail: JSON.stringify(answer) }));
      return result;
    };
    Object.assign(window, { [name]: new Proxy(window[name] as (...args: unknown[]) => unknown, { apply }) });
  }
}
