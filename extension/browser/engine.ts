// Passes a remote control's commands to the core, and its messages back.

import { Engine } from "#core";
import type { Command, Message } from "../generated/types.ts";
import { host, onPanic } from "./core.ts";
import { messageOf } from "./waiting.ts";

/** Connects a remote control to the core. Commands run in order, once the core has loaded. */
export function connectRemote(onMessage: (message: Message) => void): (command: Command) => void {
  let engine: Promise<Engine> | undefined;
  const refuse = (reason: string): void => onMessage({ kind: "refused", reason });
  onPanic((message) => {
    engine = undefined;
    refuse(message);
  });
  return (command) => {
    engine ??= host().then((core) => new Engine(core, onMessage));
    engine.then(
      (ready) => ready.handle(command),
      (error) => refuse(`the extension's core could not be loaded: ${messageOf(error)}`),
    );
  };
}
