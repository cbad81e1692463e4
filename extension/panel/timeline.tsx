// A run's steps, with their receipts and screenshots.

import { Component } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Moment, StepView } from "../generated/types.ts";
import { pictureKey, send, type View } from "./connection.ts";
import { Button, Icon, StatusIcon } from "./controls.tsx";

const MOMENTS: Record<Moment, string> = {
  hinted: "What the model saw",
  before: "Before",
  after: "After",
  expected: "Expected",
  found: "Found",
  difference: "The difference",
};

export function Timeline({ run, steps, pictures }: { run: number } & Pick<View, "steps" | "pictures">) {
  const [enlarged, enlarge] = useState<number>();
  const step = enlarged === undefined ? undefined : steps[enlarged];
  return (
    <>
      <ol class="steps">
        {steps.map((step) => (
          <Step
            key={step.index}
            run={run}
            step={step}
            thumbnail={step.pictures[0] && pictures.get(pictureKey(step.index, step.pictures[0]))}
            enlarge={enlarge}
          />
        ))}
      </ol>
      {step && <Enlarged run={run} step={step} pictures={pictures} close={() => enlarge(undefined)} />}
    </>
  );
}

interface StepProps {
  run: number;
  step: StepView;
  thumbnail: string | undefined;
  enlarge(index: number): void;
}

/** Re-renders only when its step has changed, since a run can have hundreds. */
class Step extends Component<StepProps> {
  override shouldComponentUpdate(next: StepProps): boolean {
    return next.step !== this.props.step || next.thumbnail !== this.props.thumbnail;
  }

  override render() {
    const { step } = this.props;
    return (
      <li class={`step ${step.status} ${step.depth > 0 ? "inner" : ""}`}>
        <StatusIcon status={step.status} />
        <div class="grow">
          {step.pictures.length > 0 && <Thumbnail {...this.props} />}
          {step.name && <p class="muted">{step.name}</p>}
          <p class="sentence">{step.sentence}</p>
          {step.reason && <p class="muted">{step.reason}</p>}
          {step.waiting && <p class="waiting">{step.waiting}</p>}
          {step.explanation && <p class="explanation lines">{step.explanation}</p>}
          {step.verdicts.map((verdict) => (
            <p class={`verdict ${verdict.ruling}`}>
              <Icon name={({ pass: "check", fail: "cross", inconclusive: "alert" } as const)[verdict.ruling]} />
              <span>
                <span class="unseen">{verdict.ruling}: </span>
                {verdict.expectation} <span class="muted found">{verdict.explanation}</span>
              </span>
            </p>
          ))}
          {step.warnings.map((warning) => (
            <p class="said warn">{warning}</p>
          ))}
          <Facts step={step} />
        </div>
      </li>
    );
  }
}

function Facts({ step }: { step: StepView }) {
  const line = (
    <>
      {step.state && <span class={`state ${step.state}`}>{step.state}</span>}
      {step.cost}
    </>
  );
  if (step.details.length === 0) return <p class="facts">{line}</p>;
  return (
    <details>
      <summary class="facts">{line} · receipt</summary>
      <dl>
        {step.details.map(([label, text]) => (
          <div>
            <dt>{label}</dt>
            <dd class="lines">{text}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

function Thumbnail({ run, step, thumbnail, enlarge }: StepProps) {
  const button = useRef<HTMLButtonElement>(null);
  const [moment] = step.pictures;
  // Request the picture only when in view, and again when the step ends, since there may be a newer one.
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (!moment || !entries.some((entry) => entry.isIntersecting)) return;
      send({ kind: "picture", run, step: step.index, moment });
      observer.disconnect();
    });
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, [moment, step.status]);
  const label = `Enlarge the screenshot of step ${step.index + 1}`;
  return (
    <button type="button" class="thumbnail" aria-label={label} ref={button} onClick={() => enlarge(step.index)}>
      {thumbnail && <img src={thumbnail} alt="" />}
    </button>
  );
}

function Enlarged({
  run,
  step,
  pictures,
  close,
}: { run: number; step: StepView; close(): void } & Pick<View, "pictures">) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [full, setFull] = useState(false);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    for (const moment of step.pictures) send({ kind: "picture", run, step: step.index, moment });
  }, []);
  const moments = (Object.keys(MOMENTS) as Moment[]).filter((moment) => step.pictures.includes(moment));
  return (
    <dialog class="enlarged" aria-label={`Step ${step.index + 1}`} ref={dialog} onClose={close}>
      <div class="bar">
        <h2 class="grow clamp">{step.sentence}</h2>
        <Button pressed={full} does={() => setFull(!full)}>
          Full size
        </Button>
        <Button look="quiet" icon="cross" label="Close" does={() => dialog.current?.close()} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach */}
      <section class={`scroll ${full ? "full" : ""}`} aria-label="Screenshots" tabIndex={0}>
        {moments.map((moment) => (
          <figure key={moment}>
            <figcaption class="muted">{MOMENTS[moment]}</figcaption>
            <img src={pictures.get(pictureKey(step.index, moment))} alt={`The page at step ${step.index + 1}`} />
          </figure>
        ))}
      </section>
    </dialog>
  );
}
