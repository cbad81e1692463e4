// The floating panel: one script tag, and a tester can try steps against the live page.

import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Progress, WorkflowResult } from "./api.ts";
import { readBookmark } from "./bookmarks.ts";
import { OURS } from "./frames.ts";
import css from "./panel.css";
import { placePanel } from "./panel-placement.ts";
import { Surefoot } from "./surefoot.ts";

const KEY = "surefoot:panel";
const STATUS_SIGNS: Record<string, string> = { passed: "✓", failed: "✗", interrupted: "✗", skipped: "–", running: "…" };
/** Events that must not bubble out of the panel to the page's shortcuts and click-away handlers. */
const PRIVATE_EVENTS = ["keydown", "keyup", "keypress", "input", "change", "click", "pointerdown", "mousedown"];

interface Row {
  name: string;
  status: string;
  detail: string;
}

/** Kept in session storage, so that the panel comes back as it was in the next page. */
interface PanelState {
  version: 1;
  open: boolean;
  text: string;
  running: boolean;
  rows: Row[];
  outcome: string;
}

const store = Storage.prototype.setItem.bind(sessionStorage);
const script = [...document.scripts].find(({ src }) => src === import.meta.url);
let surefoot: Promise<Surefoot> | undefined;

function readState(): PanelState {
  const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as PanelState | null;
  return kept?.version === 1 ? kept : { version: 1, open: true, text: "", running: false, rows: [], outcome: "" };
}

function rowOf(progress: Progress): Row {
  if (progress.kind === "ended") return { name: progress.name, status: progress.status, detail: progress.explanation };
  return { name: progress.name, status: "running", detail: progress.kind === "waiting" ? progress.reason : "" };
}

function outcomeOf({ completed, stepsPassed, durationSeconds, error }: WorkflowResult, rows: Row[]): string {
  if (completed) return `${stepsPassed.length} passed in ${durationSeconds.toFixed(1)} s`;
  return rows.some(({ status }) => status === "failed") ? "Stopped at the step that failed" : (error ?? "");
}

/** The last row is the step that is running, or the one that failed. */
function showLatestRow(): void {
  const list = root.querySelector("ol");
  const failed = list?.querySelector<HTMLElement>(".failed");
  list?.scrollTo(0, failed ? failed.offsetTop - list.offsetTop : list.scrollHeight);
}

function Panel() {
  const latest = useRef(readState());
  const [state, show] = useState(latest.current);
  const stopper = useRef<AbortController | undefined>(undefined);
  const change = (changes: Partial<PanelState>): void => {
    latest.current = { ...latest.current, ...changes };
    store(KEY, JSON.stringify(latest.current));
    show(latest.current);
  };

  const run = async (): Promise<void> => {
    stopper.current = new AbortController();
    const { endpoint, provider, model } = script?.dataset ?? {};
    try {
      surefoot ??= Surefoot.create(endpoint ? { model: { endpoint, model, provider: provider as never } } : {});
      const result = await (await surefoot).runWorkflow(latest.current.text, {
        resume: "panel",
        signal: stopper.current.signal,
        onProgress: (progress) => change({ rows: latest.current.rows.toSpliced(progress.step, 1, rowOf(progress)) }),
      });
      change({ running: false, outcome: outcomeOf(result, latest.current.rows) });
    } catch (error) {
      const rows = latest.current.rows.map((row) =>
        row.status === "running" ? { ...row, status: "interrupted" } : row,
      );
      change({ running: false, rows, outcome: (error as Error).message });
    }
  };
  const start = (): void => {
    if (state.running || state.text.trim() === "") return;
    // Keys go to whatever has the focus, which must not be the panel.
    (document.activeElement as HTMLElement | null)?.blur();
    change({ running: true, rows: [], outcome: "" });
    void run();
  };
  const runOrStop = ({ detail }: MouseEvent): void => {
    // The second click of a double-click would land on Stop.
    if (detail > 1) return;
    if (state.running) stopper.current?.abort(new Error("Stopped"));
    else start();
  };
  useLayoutEffect(showLatestRow, [state.rows, state.open]);
  useEffect(() => {
    if (!latest.current.running) return;
    // Without a bookmark the steps would start over and run twice.
    if (readBookmark("panel")) void run();
    else change({ running: false, outcome: "The page was left, and the steps could not be taken up again" });
  }, []);

  return (
    <section aria-label="Surefoot">
      <button type="button" class="title" aria-expanded={state.open} onClick={() => change({ open: !state.open })}>
        Surefoot
      </button>
      <div hidden={!state.open}>
        <textarea
          aria-label="Steps, one a line"
          placeholder={'click "Sign in"\nexpect text "Welcome"'}
          rows={4}
          spellcheck={false}
          readOnly={state.running}
          value={state.text}
          onInput={(event) => change({ text: event.currentTarget.value })}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && start()}
        />
        <footer>
          <button type="button" class="go" onClick={runOrStop}>
            {state.running ? "Stop" : "Run"}
          </button>
          <output>{state.outcome}</output>
        </footer>
        <ol>
          {state.rows.map(({ name, status, detail }, index) => (
            <li key={index} class={status}>
              <b role="img" aria-label={status}>
                {STATUS_SIGNS[status]}
              </b>
              <span>{name}</span>
              <small>{detail}</small>
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}

const host = document.createElement("surefoot-panel");
host.setAttribute(OURS, "");
for (const type of PRIVATE_EVENTS) host.addEventListener(type, (event) => event.stopPropagation());
const root = host.attachShadow({ mode: "open" });
// A constructed style sheet is exempt from the page's content security policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);
root.adoptedStyleSheets = [sheet];
render(<Panel />, root);
placePanel(host, showLatestRow);
