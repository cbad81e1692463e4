// The box in which the user writes an objective or steps.

import { send, type, type View } from "./connection.ts";
import { Button, FileButton, RemarkText } from "./controls.tsx";

const TICKS = [
  ["readOnly", "Read-only"],
  ["stepByStep", "Step by step"],
] as const;

export function Composer({ view }: { view: View }) {
  const { draft, composer, settings } = view;
  const idle = draft.trim() === "" || view.shell.busy;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !idle) send({ kind: "start", intent: "do" });
  };
  return (
    <div class="foot composer">
      {composer.outOfReach && <RemarkText remark={{ tone: "warn", text: composer.outOfReach }} />}
      {settings.refusedAllow !== null && (
        <RemarkText
          remark={{ tone: "warn", text: "Your change to Allowed sites is not in force. Mend it in Settings." }}
        />
      )}
      <textarea
        data-home
        aria-label="Objective or steps"
        aria-describedby="reading"
        placeholder={composer.placeholder}
        rows={Math.min(6, Math.max(2, draft.split("\n").length))}
        spellcheck={false}
        value={draft}
        onInput={(event) => type("draft", event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="row under">
        <div id="reading" class="grow">
          {composer.reading.map((remark) => (
            <RemarkText key={remark.text} remark={remark} />
          ))}
        </div>
        {TICKS.map(([name, title]) => (
          <label key={name} class="tick">
            <input
              type="checkbox"
              checked={settings[name]}
              onChange={({ currentTarget: { checked: on } }) =>
                send({ kind: "set", change: { kind: "switch", name, on } })
              }
            />
            {title}
          </label>
        ))}
      </div>
      {composer.files.length > 0 && (
        <ul class="row" aria-label="Attached files">
          {composer.files.map((name) => (
            <li key={name} class="chip">
              {name}
              <Button look="quiet" icon="cross" label={`Remove ${name}`} does={{ kind: "detach", name }} />
            </li>
          ))}
        </ul>
      )}
      <div class="row">
        <Button
          look="primary"
          icon="play"
          label="Run (Ctrl+Enter)"
          disabled={idle}
          does={{ kind: "start", intent: "do" }}
        >
          Run
        </Button>
        <Button label="Ask about this page" disabled={idle} does={{ kind: "start", intent: "ask" }}>
          Ask
        </Button>
        <Button label="Check this page" disabled={idle} does={{ kind: "start", intent: "check" }}>
          Check
        </Button>
        <span class="grow" />
        <Button
          look="quiet"
          icon="share"
          label="Share this tab with an outside agent"
          disabled={view.shell.busy}
          does={{ kind: "share" }}
        />
        <FileButton
          look="quiet"
          icon="clip"
          label="Attach a file to upload"
          take={(file) => ({ kind: "attach", file })}
        />
      </div>
    </div>
  );
}
