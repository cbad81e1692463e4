// Buttons, icons and fields shared by the panel's screens.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PanelCommand, PendingEdit, StatusMessage, UserFile } from "../generated/types.ts";
import { readFile, send } from "./connection.ts";

/** Mirrors `MAX_FILE_BYTES` in the core, which refuses larger files. */
const MAX_FILE_BYTES = 10_000_000;

const ICONS = {
  play: "M5 3.2v9.6l7.6-4.8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  stop: "M4 4h8v8H4z",
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  dash: "M4 8h8",
  alert: "M8 3.5v5.5M8 12.3v.2",
  back: "M10 3L5 8l5 5",
  plus: "M8 3v10M3 8h10",
  clip: "M13 7.5l-5 5a3.2 3.2 0 01-4.5-4.5l5.3-5.3a2.1 2.1 0 013 3L6.6 10.9a1 1 0 01-1.5-1.5L9.8 4.8",
  down: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  up: "M8 10.5v-8M4.5 6L8 2.5 11.5 6M3 13.5h10",
  side: "M2 3h12v10H2zM10 3v10",
  target: "M8 3.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4",
  share: "M2 3h12v10H2zM4.8 6.3L7 8l-2.2 1.7M8.5 10h2.7",
  record: "M8 4a4 4 0 100 8 4 4 0 000-8z",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  bin: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  does: PanelCommand | (() => void);
  look?: "primary" | "quiet" | "danger";
  icon?: IconName;
  /** The full name, where the button shows only an icon or a part of it. */
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
  children?: ComponentChildren;
}

export function Button({ does, look, icon, label, disabled, pressed, children }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${look ?? ""} ${children ? "" : "bare"}`}
      aria-label={label}
      aria-pressed={pressed}
      title={label}
      disabled={disabled}
      onClick={() => (typeof does === "function" ? does() : send(does))}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** Asks for confirmation in place. Keep covers the button's old area, so an accidental second click is harmless. */
export function ConfirmButton({ question, ...button }: ButtonProps & { question: string }) {
  const [room, setRoom] = useState<number>();
  const place = useRef<HTMLSpanElement>(null);
  const asked = useRef(false);
  useLayoutEffect(() => {
    if (asked.current) place.current?.querySelector<HTMLElement>("button:last-child")?.focus();
    asked.current = true;
  }, [room]);
  return (
    <span class="row confirm" style={{ "--room": `${room ?? 0}px` }} ref={place}>
      {room === undefined ? (
        <Button {...button} does={() => setRoom(place.current?.offsetWidth ?? 0)} />
      ) : (
        <>
          <Button look="danger" does={button.does}>
            {question}
          </Button>
          <Button does={() => setRoom(undefined)}>Keep</Button>
        </>
      )}
    </span>
  );
}

export function FileButton({
  take,
  accept,
  ...button
}: Omit<ButtonProps, "does"> & { take: (file: UserFile) => PanelCommand; accept?: string }) {
  const input = useRef<HTMLInputElement>(null);
  const read = async (field: HTMLInputElement): Promise<void> => {
    send({ kind: "dismiss_notice" });
    for (const file of [...(field.files ?? [])]) send(take(await readFile(file, MAX_FILE_BYTES)));
    field.value = "";
  };
  return (
    <>
      <Button {...button} does={() => input.current?.click()} />
      <input ref={input} type="file" accept={accept} multiple hidden onChange={(event) => read(event.currentTarget)} />
    </>
  );
}

/** A field that takes effect on Enter or blur. Each key is also sent to the worker, in case the panel closes first. */
export function useCommitted(value: string, read: (text: string) => PendingEdit) {
  const [typed, setTyped] = useState(value);
  useLayoutEffect(() => setTyped(value), [value]);
  type Change = { currentTarget: { value: string } };
  return {
    value: typed,
    spellcheck: false,
    onInput({ currentTarget: { value } }: Change) {
      setTyped(value);
      send({ kind: "typing", field: read(value) });
    },
    onChange({ currentTarget: { value } }: Change) {
      const field = read(value);
      send(
        field.kind === "setting" ? { kind: "set", change: field.change } : { kind: "rename_flow", file: field.file },
      );
    },
  };
}

export function RemarkText({ remark }: { remark: StatusMessage }) {
  return <p class={`said ${remark.tone}`}>{remark.text}</p>;
}

const STATUS_ICONS: Record<string, [tone: string, icon: IconName | undefined, word: string]> = {
  running: ["spin", undefined, "Running"],
  passed: ["good", "check", "Passed"],
  failed: ["bad", "cross", "Failed"],
  skipped: ["plain", "dash", "Skipped"],
  stopped: ["plain", "stop", "Stopped"],
  interrupted: ["warn", "alert", "Interrupted"],
  could_not_run: ["warn", "alert", "Could not run"],
};

/** The round status icon of a step or a run. */
export function StatusIcon({ status }: { status: string }) {
  const [tone, icon, word] = STATUS_ICONS[status] ?? [];
  return (
    <span class={`mark ${tone}`} role="img" aria-label={word} title={word}>
      {icon && <Icon name={icon} />}
    </span>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
