// Helpers for listening and waiting with a guaranteed end.

interface BrowserEvent<Listener, Rest extends unknown[]> {
  addListener(listener: Listener, ...rest: Rest): void;
  removeListener(listener: Listener): void;
}

/** Listens until `signal` aborts, so that no listener remains between runs. */
export function listen<Listener, Rest extends unknown[]>(
  signal: AbortSignal,
  event: BrowserEvent<Listener, Rest>,
  listener: NoInfer<Listener>,
  ...rest: NoInfer<Rest>
): void {
  event.addListener(listener, ...rest);
  signal.addEventListener("abort", () => event.removeListener(listener));
}

/** The promise's result, or `undefined` once `limit` milliseconds have passed or `cut` aborts. */
export function within<T>(limit: number, promise: Promise<T>, cut?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const tidy = (): void => {
      clearTimeout(timer);
      cut?.removeEventListener("abort", giveUp);
    };
    const giveUp = (): void => {
      tidy();
      resolve(undefined);
    };
    const timer = setTimeout(giveUp, cut?.aborted ? 0 : limit);
    cut?.addEventListener("abort", giveUp);
    promise.then(resolve, reject).finally(tidy);
  });
}

export function sleep(length: number): Promise<void> {
  // A timer takes 32 bits, so a very negative length would wrap round to days.
  return new Promise((resolve) => setTimeout(resolve, Math.max(0, length)));
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}

/** An error handler for calls that fail only when their target is already gone. */
export function ignore(): undefined {
  return undefined;
}
