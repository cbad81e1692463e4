// The screen that lists past runs.

import { send, type View } from "./connection.ts";
import { ConfirmButton, Empty, StatusIcon } from "./controls.tsx";

const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

export function HistoryScreen({ view: { history } }: { view: View }) {
  if (history.length === 0) {
    return (
      <Empty title="No runs yet">
        <p class="muted">Finished runs are kept here, in this browser only, with their steps and screenshots.</p>
      </Empty>
    );
  }
  return (
    <>
      <div class="bar">
        <h2 class="grow one-line">Past runs</h2>
        <ConfirmButton icon="bin" question="Delete every run" does={{ kind: "clear_history" }}>
          Clear history
        </ConfirmButton>
      </div>
      <ul class="scroll list">
        {history.map(({ id, title, status, site, reason, started, totals }) => (
          <li key={id}>
            <button type="button" class="entry" onClick={() => send({ kind: "open_run", id })}>
              <StatusIcon status={status} />
              <span class="grow">
                <span class="clamp">{title}</span>
                {reason && <span class="clamp said bad">{reason}</span>}
                <span class="muted">{[site, WHEN.format(started), totals].filter(Boolean).join(" · ")}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
