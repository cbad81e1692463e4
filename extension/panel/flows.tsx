// The screen that lists saved flows and records new ones.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { RecordingView } from "../generated/types.ts";
import { send, type View } from "./connection.ts";
import { Button, ConfirmButton, Empty, FileButton, Icon, RemarkText } from "./controls.tsx";
import { Editor } from "./editor.tsx";

export function FlowsScreen({ view }: { view: View }) {
  if (view.recording) return <Recording recording={view.recording} />;
  if (view.editor) return <Editor key={view.editor.id} editor={view.editor} view={view} />;
  return (
    <>
      <div class="bar" data-home tabIndex={-1}>
        <Button look="primary" icon="record" disabled={view.shell.busy} does={{ kind: "record" }}>
          Record
        </Button>
        <Button icon="plus" does={{ kind: "new_flow" }}>
          New flow
        </Button>
        <FileButton icon="up" accept=".yaml,.yml,.json,.side" take={(file) => ({ kind: "import_flow", file })}>
          Import
        </FileButton>
      </div>
      {view.library.length === 0 ? (
        <Empty title="No flows yet">
          <p class="muted">
            A flow is a list of steps that replays with no model, here and from the command line. Record one, save a
            finished run, or import a flow file, a DevTools recording or a Selenium IDE project.
          </p>
        </Empty>
      ) : (
        <ul class="scroll list" aria-label="Flows">
          {view.library.map(({ id, name, about }) => (
            <li key={id}>
              <button type="button" class="entry" onClick={() => send({ kind: "edit_flow", id })}>
                <span class="grow">
                  <span class="clamp">{name}</span>
                  <span class={`said ${about.tone}`}>{about.text}</span>
                </span>
              </button>
              <Button
                icon="play"
                label={`Run ${name}`}
                disabled={view.shell.busy}
                does={{ kind: "run_flow", id, part: "all" }}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Recording({ recording: { url, picking, steps, warnings } }: { recording: RecordingView }) {
  const area = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => area.current?.scrollTo(0, area.current.scrollHeight), [steps.length]);
  return (
    <>
      <div class="bar">
        <span class="recording-light" />
        <div class="grow">
          <h2>Recording</h2>
          <p class="muted clamp">{url}</p>
        </div>
        <ConfirmButton
          look="quiet"
          icon="bin"
          label="Discard"
          question="Discard it"
          does={{ kind: "discard_recording" }}
        />
      </div>
      <div class="scroll" ref={area}>
        {steps.length === 0 && (
          <Empty title="Use the page as you would">
            <p class="muted">Clicks and typing appear here as steps. Recording goes on while this panel is closed.</p>
          </Empty>
        )}
        <ol class="steps" aria-label="Recorded steps">
          {steps.map(({ action, expect }, index) => (
            <li class="step">
              <span class="mark plain">{index + 1}</span>
              <div class="grow">
                {action && <p class="sentence">{action}</p>}
                {expect.map((sentence) => (
                  <p class="verdict">
                    <Icon name="target" />
                    <span>expect {sentence}</span>
                  </p>
                ))}
              </div>
              <Button look="quiet" icon="cross" label={`Remove step ${index + 1}`} does={{ kind: "unrecord", index }} />
            </li>
          ))}
        </ol>
        {warnings.map((text) => (
          <RemarkText remark={{ tone: "warn", text }} />
        ))}
      </div>
      <div class="foot composer" data-home tabIndex={-1}>
        <div role="status">
          {picking && <p class="said plain">Click what should be there. The page will not get that click.</p>}
        </div>
        <div class="row">
          <Button icon="target" pressed={picking} does={{ kind: "pick", on: !picking }}>
            Pick something to expect
          </Button>
          <span class="grow" />
          <Button look="primary" icon="check" does={{ kind: "finish_recording" }}>
            Finish
          </Button>
        </div>
      </div>
    </>
  );
}
