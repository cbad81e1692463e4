// Example workflows, run against the shop in a frame.

import { useRef, useState } from "preact/hooks";
import type { Progress } from "../library/api.ts";
import { loadLibrary } from "./library.ts";

const SIGN_IN = ['click "Accept cookies"', 'type "admin" into "Username"'];
const SIGNED_IN = [
  ...SIGN_IN,
  'type "1234" into "Password"',
  'click button "Log in"',
  'expect text "Gear for the trail"',
];
const EXAMPLES: Record<string, string[]> = {
  "Log in": SIGNED_IN,
  "An empty search": [...SIGNED_IN, 'type "canoe" into "Search products"', "press Enter", "expect state is empty"],
  "A step that fails": [...SIGN_IN, 'type "guess" into "Password"', 'click button "Log in"'],
};

export function Workflows() {
  const [text, setText] = useState(SIGNED_IN.join("\n"));
  const [steps, setSteps] = useState<Progress[]>([]);
  const [outcome, setOutcome] = useState("");
  const [running, setRunning] = useState(false);
  const shop = useRef<HTMLIFrameElement>(null);

  const run = async (): Promise<void> => {
    setRunning(true);
    setSteps([]);
    setOutcome("");
    try {
      await restart(shop.current as HTMLIFrameElement);
      const surefoot = await (await loadLibrary()).Surefoot.create();
      const onProgress = (progress: Progress): void => setSteps((steps) => steps.toSpliced(progress.step, 1, progress));
      const result = await surefoot.runWorkflow(text, { onProgress }).finally(() => surefoot.close());
      const passed = `${result.stepsPassed.length} steps passed in ${result.durationSeconds.toFixed(1)} s`;
      setOutcome(result.completed ? passed : `Not completed. ${result.error}`);
    } catch (error) {
      setOutcome((error as Error).message);
    }
    setRunning(false);
  };

  // The attribute keeps the library from reading the steps' own text as the page's.
  return (
    <section class="split" aria-labelledby="workflows">
      <div data-surefoot-panel>
        <h2 id="workflows">Run a workflow</h2>
        <p class="row">
          {Object.entries(EXAMPLES).map(([name, lines]) => (
            <button key={name} type="button" disabled={running} onClick={() => setText(lines.join("\n"))}>
              {name}
            </button>
          ))}
        </p>
        <textarea
          aria-label="Steps"
          rows={8}
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <p class="row">
          <button type="button" class="primary" disabled={running} onClick={run}>
            Run
          </button>
          <output aria-label="Outcome">{outcome}</output>
        </p>
        <ol>
          {steps.map((step) => (
            <li key={step.step} class={step.kind === "ended" ? step.status : "running"}>
              <code>{step.name}</code>
              <small>
                {step.kind === "ended" ? `${step.status}: ${step.explanation}` : step.kind === "waiting" && step.reason}
              </small>
            </li>
          ))}
        </ol>
      </div>
      <iframe ref={shop} title="The demo shop" src="../shop/" />
    </section>
  );
}

/** Every example starts signed out. */
function restart(shop: HTMLIFrameElement): Promise<unknown> {
  for (const storage of [localStorage, sessionStorage]) storage.clear();
  return new Promise((loaded) => {
    shop.addEventListener("load", loaded, { once: true });
    shop.src = "../shop/";
  });
}
