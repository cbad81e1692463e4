// Patches the page's built-in functions with proxies, which keep their names, lengths, statics and native `toString`.

type Callable = (...args: unknown[]) => unknown;

/** Replaces a method with `around`, which can call the original as `native`. */
export function wrapMethod<Self>(
  owner: Self | undefined,
  name: keyof Self & string,
  around: (native: Callable, args: unknown[], self: Self) => unknown,
): void {
  replace(owner, name, "value", {
    apply: (target, self, args) => around((...given) => Reflect.apply(target, self, given), args, self),
  });
}

/** Calls `notice` just before the method, or the setter, of each name. */
export function before<Self>(
  owner: Self | undefined,
  names: readonly string[],
  notice: (self: Self, args: unknown[]) => void,
): void {
  const handler: ProxyHandler<Callable> = {
    apply(target, self, args) {
      try {
        notice(self, args);
      } catch {
        // A call with a wrong receiver must fail with the browser's error, not with ours.
      }
      return Reflect.apply(target, self, args);
    },
  };
  for (const name of names) {
    replace(owner, name, "value", handler);
    replace(owner, name, "set", handler);
  }
}

/** Calls `notice` with each new instance, before the page can listen to it. */
export function afterConstruction<Instance>(window: object, name: string, notice: (made: Instance) => void): void {
  const proxy = replace(window, name, "value", {
    construct(target, args, derived) {
      const made = Reflect.construct(target, args, derived);
      notice(made);
      return made;
    },
  });
  if (proxy) Reflect.defineProperty(proxy.prototype, "constructor", { value: proxy });
}

function replace(
  owner: unknown,
  name: string,
  part: "value" | "set",
  handler: ProxyHandler<Callable>,
): Callable | undefined {
  const native = owner ? Reflect.getOwnPropertyDescriptor(owner as object, name)?.[part] : undefined;
  if (typeof native !== "function") return undefined;
  const proxy = new Proxy(native as Callable, handler);
  return Reflect.defineProperty(owner as object, name, { [part]: proxy }) ? proxy : undefined;
}
