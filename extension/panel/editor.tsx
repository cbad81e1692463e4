// The editor for a saved flow.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EditorView, FlowPart, MissingVariable, Problem, RowsView } from "../generated/types.ts";
import { send, type, type View } from "./connection.ts";
import { Button, ConfirmButton, FileButton, RemarkText, useCommitted } from "./controls.tsx";

export function Editor({ editor, view }: { editor: EditorView; view: View }) {
  const { id, problems, notes, step, sighting, needs, data, isRemote } = editor;
  const area = useRef<HTMLTextAreaElement>(null);
  // A new field has its caret at the end, where "This step" would be the flow's last.
  useLayoutEffect(() => area.current?.setSelectionRange(0, 0), []);
  const file = useCommitted(editor.file, (file) => ({ kind: "file_name", file }));
  const lines = view.flow_text.split("\n");
  const faulty = new Set(problems.filter(({ place }) => place.file === editor.file).map(({ place }) => place.line));
  const stuck = view.shell.busy || problems.length > 0;

  const run = (part: FlowPart) => ({ kind: "run_flow", id, part }) as const;
  const caret = (): void => {
    const field = area.current;
    if (field) send({ kind: "caret", line: field.value.slice(0, field.selectionStart).split("\n").length });
  };
  const goTo = ({ place }: Problem): void => {
    const at = lines.slice(0, place.line - 1).reduce((sum, line) => sum + line.length + 1, place.column - 1);
    area.current?.setSelectionRange(at, at);
    area.current?.focus();
  };

  return (
    <>
      <div class="bar">
        <Button look="quiet" icon="back" label="All flows" does={{ kind: "close_flow" }} />
        <input type="text" class="grow title" aria-label="File name" {...file} />
        <FileButton
          look="quiet"
          icon="clip"
          label="Rows: run it once for each row of a CSV file"
          accept=".csv,.tsv,.txt"
          disabled={view.shell.busy}
          take={(file) => ({ kind: "attach_rows", file })}
        >
          Rows
        </FileButton>
        <Button look="quiet" icon="down" label="Export" does={{ kind: "export_flow" }} />
        <ConfirmButton look="quiet" icon="bin" label="Delete" question="Delete it" does={{ kind: "delete_flow" }} />
      </div>
      <div class="scroll source">
        {/* The same text lies unseen beneath the field: it gives the field its height, and each line its number. */}
        <div aria-hidden="true">
          {lines.map((line, index) => (
            <div class={faulty.has(index + 1) ? "line faulty" : "line"}>
              <span>{line || " "}</span>
            </div>
          ))}
        </div>
        <textarea
          data-home
          ref={area}
          aria-label="Flow"
          aria-invalid={problems.length > 0}
          aria-describedby="problems"
          spellcheck={false}
          value={view.flow_text}
          onInput={(event) => {
            type("flow_text", event.currentTarget.value);
            caret();
          }}
          onKeyUp={caret}
          onClick={caret}
        />
      </div>
      <div class="foot composer workbench">
        <div id="problems" role="status">
          {[...problems, ...notes].map((problem) => (
            <button
              type="button"
              class={`said ${problems.length > 0 ? "bad" : "warn"} problem`}
              onClick={() => goTo(problem)}
            >
              <strong>
                {problem.place.file === editor.file ? "Line" : problem.place.file} {problem.place.line}
              </strong>{" "}
              {problem.message}
            </button>
          ))}
          {sighting && <RemarkText remark={sighting} />}
        </div>
        {data && <Data data={data} busy={view.shell.busy} />}
        {needs.length > 0 && (
          <div class="pairs">
            {needs.map((variable) => (
              <Variable key={variable.name} {...variable} />
            ))}
          </div>
        )}
        {problems.length === 0 && (
          <p class="muted one-line">
            {step ? `Step ${step.number}: ${step.sentence}` : "Put the caret on a step to try it."}
          </p>
        )}
        <div class="row">
          <Button look="primary" icon="play" disabled={stuck} does={run("all")}>
            {data?.hasResults ? "Go on" : "Run all"}
          </Button>
          <Button disabled={stuck || !step} does={run("step")}>
            This step
          </Button>
          <Button disabled={stuck || !step} does={run("from_here")}>
            From here
          </Button>
          {isRemote ? (
            <ConfirmButton question="Write to this site many times" disabled={stuck} does={run("prove")}>
              Prove
            </ConfirmButton>
          ) : (
            <Button label="Prove: find out whether the flow can fail" disabled={stuck} does={run("prove")}>
              Prove
            </Button>
          )}
          <span class="grow" />
          <Button
            icon="target"
            label="Show the target on the page"
            disabled={stuck || !step?.hasTarget}
            does={{ kind: "show_target" }}
          />
        </div>
      </div>
    </>
  );
}

function Data({ data: { name, about, hasResults, canRemove }, busy }: { data: RowsView; busy: boolean }) {
  return (
    <div class="data">
      <div class="row">
        <strong class="grow one-line">{name}</strong>
        {hasResults && (
          <>
            <Button icon="down" label="Download the results" does={{ kind: "download_row_results" }}>
              Results
            </Button>
            <ConfirmButton question="Forget the results" disabled={busy} does={{ kind: "restart_rows" }}>
              Start over
            </ConfirmButton>
          </>
        )}
        {canRemove && (
          <Button
            look="quiet"
            icon="cross"
            label="Run without rows"
            disabled={busy}
            does={{ kind: "attach_rows", file: null }}
          />
        )}
      </div>
      <RemarkText remark={about} />
    </div>
  );
}

function Variable({ name, secret, value, hasValue }: MissingVariable) {
  const [typed, setTyped] = useState(value);
  const field = {
    value: typed,
    autocomplete: "off",
    // The worker holds a secret that was entered before the panel closed, and does not send it back.
    placeholder: hasValue ? "Entered earlier" : "",
    onInput({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) {
      setTyped(value);
      send({ kind: "set_variable", name, value });
    },
  };
  return (
    <label class="field" for={`var-${name}`}>
      {name}
      {secret ? (
        <input id={`var-${name}`} type="password" {...field} />
      ) : (
        <input id={`var-${name}`} type="text" {...field} />
      )}
    </label>
  );
}
