import type { Bridge } from "../bridge.ts";

/** Puts `instead` in a method's place, and gives it the way to the original. The method keeps its name and looks. */
export function intercept<Owner extends object>(
  owner: Owner,
  name: string,
  instead: (original: () => unknown, args: unknown[], self: Owner) => unknown,
): void {
  const method: unknown = Reflect.get(owner, name);
  if (typeof method !== "function") return;
  const apply = (_: unknown, self: Owner, args: unknown[]) =>
    instead(() => Reflect.apply(method, self, args), args, self);
  Reflect.set(owner, name, new Proxy(method, { apply }));
}

/** Makes a function that asks page code a question synchronously. It returns null if page code is not running. */
export function asker<Reply>(bridge: Bridge, name: string): (detail?: unknown) => Reply | null {
  let reply: Reply | null = null;
  bridge.on<Reply | null>(`${name}:reply`, (detail) => {
    reply = detail;
  });
  return (detail) => {
    reply = null;
    bridge.send(name, detail);
    return reply;
  };
}
