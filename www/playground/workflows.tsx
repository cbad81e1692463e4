// Example workflows, run against the shop in a frame.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Progress } from "../library/api.ts";
import { FAULTS } from "../shop/model.ts";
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
  Checkout: [
    ...SIGNED_IN,
    'type "lantern" into "Search products"',
    'click button "Search"',
    'click button "Add to cart" near "Trail Lantern"',
    'click button "Checkout"',
    'expect url contains "checkout.html"',
    'type "Test Customer" into "Full name"',
    'type "1 Example Street" into "Street address"',
    'type "Oslo" into "City"',
    'select "Norway" in "Country"',
    'click button "Continue to payment"',
    'type "4242 4242 4242 4242" into "Card number"',
    'type "12/34" into "Expiry date"',
    'type "987" into "Security code"',
    'click button "Continue to review"',
    'expect text "Order total: $54.00"',
    'check "I accept the terms"',
    'click button "Place order"',
    'expect text "Thank you for your order"',
  ],
  "A step that fails": [...SIGN_IN, 'type "guess" into "Password"', 'click button "Log in"'],
};

export function Workflows() {
  const [text, setText] = useState(SIGNED_IN.join("\n"));
  const [steps, setSteps] = useState<Progress[]>([]);
  const [outcome, setOutcome] = useState("");
  const [running, setRunning] = useState(false);
  const [fault, setFault] = useState("");
  const stopper = useRef<AbortController | undefined>(undefined);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [steps]);
  const shop = useRef<HTMLIFrameElement>(null);

  const run = async (): Promise<void> => {
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    setRunning(true);
    setSteps([]);
    setOutcome("");
    try {
      const frame = shop.current as HTMLIFrameElement;
      await restart(frame, fault);
      const surefoot = await (await loadLibrary()).Surefoot.create({ frame });
      const onProgress = (progress: Progress): void => setSteps((steps) => steps.toSpliced(progress.step, 1, progress));
      const result = await surefoot.runWorkflow(text, { onProgress, signal }).finally(() => surefoot.close());
      const { length } = result.stepsPassed;
      const passed = `${length} ${length === 1 ? "step" : "steps"} passed in ${result.durationSeconds.toFixed(1)} s`;
      setOutcome(result.completed ? passed : `Not completed. ${result.error}`);
    } catch (error) {
      setSteps((steps) => steps.filter(({ kind }) => kind === "ended"));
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
          <button type="button" disabled={!running} onClick={() => stopper.current?.abort(new Error("Stopped"))}>
            Stop
          </button>
          <select aria-label="Fault" disabled={running} onChange={(event) => setFault(event.currentTarget.value)}>
            <option value="">No fault</option>
            {FAULTS.map((name) => (
              <option key={name} value={name}>
                Fault: {name}
              </option>
            ))}
          </select>
          <output aria-label="Outcome">{outcome}</output>
        </p>
        <ol ref={list}>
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
function restart(shop: HTMLIFrameElement, fault: string): Promise<unknown> {
  for (const storage of [localStorage, sessionStorage]) storage.clear();
  return new Promise((loaded) => {
    shop.addEventListener("load", loaded, { once: true });
    shop.src = fault ? `../shop-${fault}/` : "../shop/";
  });
}
