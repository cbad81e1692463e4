// A minimal agent loop, for a tool that has none: observe, ask, act, and keep the history as a chat client does.

import type { Choice, Job } from "../cases.ts";
import type { Message } from "../model.ts";
import { ask } from "./driver.ts";

export type Step = Exclude<Choice, { verb: "done" }> & { ref: string };

interface Hosted {
  system?: string;
  tools?: object[];
  observe(): Promise<string>;
  /** Gives the next observation, if the tool makes one of its own accord. */
  act(step: Step): Promise<string | undefined>;
}

export async function host({ objective }: Job, { system, tools, observe, act }: Hosted): Promise<void> {
  const messages: Message[] = system ? [{ role: "system", content: system }] : [];
  messages.push({ role: "user", content: objective }, { role: "user", content: await observe() });
  for (;;) {
    const step = await ask<Step | { verb: "done" }>({ messages, tools });
    if (step.verb === "done") return;
    messages.push({ role: "assistant", content: JSON.stringify(step) });
    messages.push({ role: "user", content: (await act(step)) ?? (await observe()) });
  }
}
