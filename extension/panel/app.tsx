// The panel's frame: its navigation, the current screen, and focus handling.

import { useLayoutEffect } from "preact/hooks";
import type { Screen } from "../generated/types.ts";
import { send, type View } from "./connection.ts";
import { Button, Icon } from "./controls.tsx";
import { FlowsScreen } from "./flows.tsx";
import { HistoryScreen } from "./history.tsx";
import { RunScreen } from "./run.tsx";
import { SettingsScreen } from "./settings.tsx";

const SCREENS = {
  run: ["Run", RunScreen],
  flows: ["Flows", FlowsScreen],
  history: ["History", HistoryScreen],
  settings: ["Settings", SettingsScreen],
} as const;

export function App({ view }: { view: View }) {
  const { screen, notice, readOnly, undo, busyElsewhere, rows } = view.shell;
  const [title, Current] = SCREENS[screen];
  useLayoutEffect(keepFocus);
  return (
    <>
      <header class="top">
        <img src="icons/icon.svg" alt="" width="22" height="22" />
        <h1>Surefoot</h1>
        <nav aria-label="Screens">
          {(Object.keys(SCREENS) as Screen[]).map((each) => (
            <button
              key={each}
              type="button"
              aria-current={each === screen ? "page" : undefined}
              onClick={() => send({ kind: "show", screen: each })}
            >
              {SCREENS[each][0]}
            </button>
          ))}
        </nav>
        {document.documentElement.classList.contains("popup") && (
          <Button look="quiet" icon="side" label="Open beside the page" does={openBeside} />
        )}
      </header>
      <main aria-label={title} onClickCapture={dropSecondClick}>
        <div aria-live="polite">
          {readOnly && (
            <div class={`sign ${readOnly.tone}`}>
              <Icon name="lock" />
              <p class="grow clamp" title={readOnly.text}>
                {readOnly.text}
              </p>
            </div>
          )}
          {busyElsewhere && (
            <div class="sign plain">
              <p class="grow">{busyElsewhere[0]}</p>
              <Button does={{ kind: "show", screen: busyElsewhere[1] }}>Show</Button>
            </div>
          )}
        </div>
        {rows && (
          <label class="sign plain">
            {rows[0]} of {rows[1]} rows done
            <progress class="grow" value={rows[0]} max={rows[1]} />
          </label>
        )}
        <div role="alert">
          {notice && (
            <div class={`notice ${notice.tone}`}>
              <p>{notice.text}</p>
              <Button look="quiet" icon="cross" label="Dismiss" does={{ kind: "dismiss_notice" }} />
            </div>
          )}
        </div>
        <Current view={view} />
        <div aria-live="polite">
          {undo && (
            <div class="undo">
              <p class="grow one-line">{undo}</p>
              <Button does={{ kind: "undo" }}>Undo</Button>
              <Button look="quiet" icon="cross" label="Dismiss the undo" does={{ kind: "dismiss_undo" }} />
            </div>
          )}
        </div>
      </main>
    </>
  );
}

/** Ignores the second click of a double-click, which would land on whatever the first one put there. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** When the focused control is removed, moves the focus to the screen's main control instead of the top. */
function keepFocus(): void {
  if (document.activeElement !== document.body) return;
  document.querySelector<HTMLElement>("[data-home]")?.focus({ preventScroll: true });
}

// Fetched in advance, because both browsers open a side panel only synchronously from a click.
const ownWindow: { id?: number } = {};
void chrome.windows.getCurrent().then(({ id }) => Object.assign(ownWindow, { id }));

function openBeside(): void {
  const firefox = (chrome as { sidebarAction?: { open(): Promise<void> } }).sidebarAction;
  const opening =
    firefox?.open() ?? chrome.sidePanel.open({ windowId: ownWindow.id ?? chrome.windows.WINDOW_ID_CURRENT });
  void opening.then(() => window.close());
}
