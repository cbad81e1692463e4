// The screen for the current run: progress, questions and outcome.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { QuestionView, RunView } from "../generated/types.ts";
import { Composer } from "./composer.tsx";
import { send, type View } from "./connection.ts";
import { Button, Empty, StatusIcon } from "./controls.tsx";
import { Faults } from "./faults.tsx";
import { Plan } from "./plan.tsx";
import { Timeline } from "./timeline.tsx";

const EXAMPLES = [
  ["An objective", "Find the cheapest tent and tell me its price"],
  ["Plain steps, with no model", 'type "tent" into "Search"\npress Enter\nexpect text "results"'],
] as const;

export function RunScreen({ view }: { view: View }) {
  const { run } = view;
  if (view.shell.welcome && !run) return <Welcome />;
  return (
    <>
      {run ? <Progress key={run.id} run={run} view={view} /> : <Examples />}
      {run?.isTabHidden && <HiddenTab />}
      {run?.question && <Question key={run.question.asked} question={run.question} />}
      {run && !run.ending ? <RunControls run={run} /> : <Composer view={view} />}
    </>
  );
}

function Welcome() {
  return (
    <div class="scroll welcome">
      <h2>Looks before it steps. Checks after.</h2>
      <p class="muted">Surefoot works in the tab you are on, one action at a time, and shows what came of each.</p>
      <section class="card">
        <h3>Without a key</h3>
        <p>
          Plain steps such as <code>click "Sign in"</code> and <code>expect text "Welcome"</code> run at once. So do
          recording and replaying flows. Nothing goes to any model.
        </p>
      </section>
      <section class="card">
        <h3>With a vision model</h3>
        <p>
          Give an objective in your own words, or ask about a page.{" "}
          <strong>Screenshots and the text of the page go to the provider that you choose</strong>, which can be a model
          on your own computer.
        </p>
      </section>
      <div class="row">
        <Button
          look="primary"
          does={() => {
            send({ kind: "dismiss_welcome" });
            send({ kind: "show", screen: "settings" });
          }}
        >
          Choose a model
        </Button>
        <Button does={{ kind: "dismiss_welcome" }}>Start without one</Button>
      </div>
    </div>
  );
}

function Examples() {
  return (
    <div class="scroll">
      <Empty title="What should happen on this page?">
        {EXAMPLES.map(([kind, text]) => (
          <button key={kind} type="button" class="card example" onClick={() => send({ kind: "example", text })}>
            <span class="muted">{kind}</span>
            <span>{text}</span>
          </button>
        ))}
      </Empty>
    </div>
  );
}

function Progress({ run, view }: { run: RunView; view: View }) {
  const area = useRef<HTMLElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  useLayoutEffect(() => {
    if (following.current) area.current?.scrollTo(0, area.current.scrollHeight);
  });
  // Follows the newest step until the user scrolls up, and resumes when they scroll to the bottom.
  const onScroll = ({ currentTarget: at }: { currentTarget: HTMLElement }): void => {
    const atEnd = at.scrollHeight - at.scrollTop - at.clientHeight < 24;
    following.current = atEnd || (following.current && at.scrollTop >= lastTop.current);
    lastTop.current = at.scrollTop;
  };
  return (
    <>
      <div class="bar">
        <div class="grow">
          <h2 class="clamp">{run.title}</h2>
          <p class="muted">{run.totals}</p>
        </div>
        {run.ending && (
          <Button icon="plus" does={{ kind: "new_task" }}>
            New task
          </Button>
        )}
      </div>
      {run.plan.length > 0 && <Plan plan={run.plan} isDone={run.ending?.status === "passed"} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach */}
      <section class="scroll" aria-label="Timeline" tabIndex={0} ref={area} onScroll={onScroll}>
        <Timeline run={run.id} steps={view.steps} pictures={view.pictures} />
        <div role="status">{run.ending && <Outcome run={run} />}</div>
        {run.offerTrusted && (
          <div class="card warn">
            <h3>A click had no effect</h3>
            <p>
              Some pages ignore input from a script. Trusted input uses the browser's own, and shows a debugging bar
              while a run lasts.
            </p>
            <Button does={{ kind: "set", change: { kind: "switch", name: "trusted", on: true } }}>
              Use trusted input
            </Button>
          </div>
        )}
        {run.proved.length > 0 && <Faults steps={run.proved} />}
        {run.healing && <Healing diff={run.healing} isProof={run.proved.length > 0} />}
      </section>
    </>
  );
}

function Outcome({ run }: { run: RunView }) {
  const status = run.ending?.status ?? "failed";
  return (
    <div class={`card outcome ${{ passed: "good", failed: "bad", could_not_run: "warn", stopped: "" }[status]}`}>
      <h3 class="row">
        <StatusIcon status={status} />
        {run.status}
      </h3>
      <p class="lines">{run.ending?.summary}</p>
      {run.proof && <p class="muted">{run.proof}</p>}
      {run.collected && (
        <div class="row">
          <p class="grow">{run.collected}</p>
          <Button icon="down" label="Download the rows as CSV" does={{ kind: "download_rows", format: "csv" }}>
            CSV
          </Button>
          <Button icon="down" label="Download the rows as JSON" does={{ kind: "download_rows", format: "json" }}>
            JSON
          </Button>
        </div>
      )}
      <div class="row">
        {run.canSave && <Button does={{ kind: "save_flow" }}>Save as flow</Button>}
        <Button icon="down" label="Download the report" does={{ kind: "report" }}>
          Report
        </Button>
      </div>
    </div>
  );
}

function HiddenTab() {
  return (
    <div class="question" role="status">
      <h3>The tab is not in front</h3>
      <p>Switch back to it, or let the run go on behind. The browser then shows a debugging bar until the run ends.</p>
      <Button look="primary" does={{ kind: "go_on_in_background" }}>
        Go on in the background
      </Button>
    </div>
  );
}

function Healing({ diff, isProof }: { diff: string; isProof: boolean }) {
  const lines = diff.split("\n").filter((line) => /^[-+](?![-+]{2} )/.test(line));
  return (
    <div class="card warn">
      <h3>{isProof ? "This would catch what was missed" : "The page has changed, and the flow was healed"}</h3>
      <div class="diff">{lines.map((line) => (line.startsWith("+") ? <ins>{line}</ins> : <del>{line}</del>))}</div>
      <Button does={{ kind: "apply_healing" }}>Apply to the flow</Button>
    </div>
  );
}

function Question({ question }: { question: QuestionView }) {
  const { asked, heading, text, takesText, routine, choices } = question;
  const form = useRef<HTMLFormElement>(null);
  const [typed, setTyped] = useState(question.draft);
  const write = ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }): void => {
    setTyped(value);
    send({ kind: "draft_answer", asked, text: value });
  };
  // For a risky action, focus the question instead of a button, so that a stray key press cannot approve it.
  useLayoutEffect(() => {
    (takesText || routine ? form.current?.querySelector<HTMLElement>("input, button") : form.current)?.focus();
  }, []);
  const reply = (event: Event): void => {
    event.preventDefault();
    send({ kind: "answer", asked, answer: { kind: "text", text: typed } });
  };
  return (
    <form
      class="question"
      aria-labelledby="asked"
      aria-describedby="question"
      tabIndex={-1}
      ref={form}
      onSubmit={reply}
    >
      <h3 id="asked">{heading}</h3>
      <p id="question" class="lines">
        {text}
      </p>
      {takesText && <input type="text" aria-label="Your answer" value={typed} onInput={write} required />}
      <div class="pairs">
        {takesText && (
          <button type="submit" class="button primary">
            Answer
          </button>
        )}
        {choices.map(([label, answer]) => (
          <Button
            key={label}
            look={answer.kind === "once" ? "primary" : undefined}
            does={{ kind: "answer", asked, answer }}
          >
            {label}
          </Button>
        ))}
      </div>
    </form>
  );
}

function RunControls({ run }: { run: RunView }) {
  return (
    <div class="foot row" data-home tabIndex={-1}>
      {!run.paused && !run.question && !run.isTabHidden && <StatusIcon status="running" />}
      <p class="grow" role="status">
        {run.status}
      </p>
      <Button icon={run.paused ? "play" : "pause"} does={{ kind: run.paused ? "resume" : "pause" }}>
        {run.paused ? "Resume" : "Pause"}
      </Button>
      <Button look="danger" icon="stop" does={{ kind: "stop" }}>
        Stop
      </Button>
    </div>
  );
}
