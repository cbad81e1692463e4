// The page that the Wasm tests run on, and the built library in it.

import type * as Library from "../../www/library/surefoot.ts";

/** The runner serves the project's folder. */
const library = (): Promise<typeof Library> => import(new URL("/dist/www/surefoot.js", location.href).href);

/** A test leaves a hint here for the model's replies. */
let current: (Library.Surefoot & { hint?: string }) | undefined;

export async function open(html: string, endpoint?: string): Promise<void> {
  const { Surefoot } = await library();
  await current?.close();
  // The runner's own log is no part of the page under test.
  for (const log of document.querySelectorAll<HTMLElement>("body > pre")) log.hidden = true;
  document.querySelector("main")?.remove();
  const main = document.body.appendChild(document.createElement("main"));
  main.append(document.createRange().createContextualFragment(html));
  const takeScreenshot = () => picture(innerWidth, innerHeight);
  current = await Surefoot.create({ timeout: 60, takeScreenshot, model: endpoint && { endpoint, model: "scripted" } });
}

function picture(width: number, height: number): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.fillRect(0, 0, width, height);
  return canvas;
}

/** Evaluates the expression with `surefoot` and `picture` in scope, and gives its result or its error as JSON. */
export async function evaluate(expression: string): Promise<string> {
  try {
    return JSON.stringify(
      (await new Function("surefoot", "picture", `return ${expression}`)(current, picture)) ?? null,
    );
  } catch (error) {
    return JSON.stringify({ thrown: (error as Error).message });
  }
}

// Before the library loads, which then takes this for the browser's own.
const replies: string[] = [];
const { fetch } = globalThis;
globalThis.fetch = (request, ...rest) => {
  if (!(request instanceof Request && request.url.endsWith("/chat/completions"))) return fetch(request, ...rest);
  const message = { content: replies.shift()?.replace("@", current?.hint ?? "") };
  return Promise.resolve(Response.json({ choices: [{ message, finish_reason: "stop" }] }));
};

export function reply(text: string): void {
  replies.push(text);
}
