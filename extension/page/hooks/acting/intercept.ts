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

/** A question to page code, which answers at once or, if it is not running, not at all. */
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
