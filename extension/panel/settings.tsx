// The settings screen.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type {
  ModelView,
  NumberSetting,
  PanelCommand,
  Provider,
  SettingChange,
  SettingsView,
  Switch,
} from "../generated/types.ts";
import { send, type View } from "./connection.ts";
import { Button, RemarkText, useCommitted } from "./controls.tsx";

const DIALS: Record<NumberSetting, string> = {
  timeout: "Seconds for a step",
  steps: "Steps for an objective",
  minutes: "Minutes for an objective",
  tokens: "Tokens for an objective",
  polls: "Screenshots while loading",
  pollInterval: "Milliseconds between them",
};

function set(change: SettingChange): void {
  send({ kind: "set", change });
}

function useSetting(value: string, change: (text: string) => SettingChange) {
  return useCommitted(value, (text) => ({ kind: "setting", change: change(text) }));
}

export function SettingsScreen({ view: { settings } }: { view: View }) {
  const toggle = (name: Switch, title: string, about: string) =>
    settings[name] !== null && <Toggle name={name} on={settings[name]} title={title} about={about} />;
  return (
    <div class="scroll settings">
      <Group title="Model">
        <label class="field">
          Provider
          <select
            value={settings.model?.provider ?? ""}
            onChange={(event) => set({ kind: "provider", provider: (event.currentTarget.value as Provider) || null })}
          >
            <option value="">None: plain steps only</option>
            {settings.providers.map(([provider, title]) => (
              <option key={provider} value={provider}>
                {title}
              </option>
            ))}
          </select>
        </label>
        {settings.model && <Model key={settings.model.provider} model={settings.model} />}
      </Group>
      <Group title="Running">
        {toggle(
          "pictures",
          "Screenshots of each step",
          "For the timeline and the report. Quick steps that pass may have none.",
        )}
        {toggle("trusted", "Trusted input", "The browser's own clicks and keys, for pages that ignore a script's.")}
        {toggle("heal", "Heal flows", "The model finds a target that was renamed, and you get the diff.")}
        {toggle("visionOnly", "Vision only", "The model alone says when a canvas or a remote desktop is ready.")}
      </Group>
      <Group title="Writes">
        {toggle("readOnly", "Read-only", "Refuses every request of a run that could change something.")}
        {settings.readOnly && <Writable parts={settings.allowWrite} />}
      </Group>
      <Group title="Limits">
        <div class="pairs">
          {settings.numbers.map(([name, value]) => (
            <NumberField key={name} name={name} value={value} />
          ))}
        </div>
      </Group>
      <Secrets secrets={settings.secrets} newSecret={settings.newSecret} />
      <Sites settings={settings} />
    </div>
  );
}

function Group({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="group">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Model({ model }: { model: ModelView }) {
  const endpoint = useSetting(model.endpoint, (text) => ({ kind: "endpoint", text }));
  const name = useSetting(model.model, (text) => ({ kind: "model", text }));
  const saveKey = ({ currentTarget: field }: { currentTarget: HTMLInputElement }): void => {
    if (field.value.trim()) set({ kind: "key", text: field.value });
    field.value = "";
  };
  const holdKey = ({ currentTarget: { value: text } }: { currentTarget: HTMLInputElement }): void =>
    send({ kind: "typing", field: text.trim() ? { kind: "setting", change: { kind: "key", text } } : null });
  const saved = model.keyIsEarly ? "Saved for the endpoint that you use next" : "Saved for this endpoint";
  const unsaved = model.needsKey ? "Paste your key" : "None needed";
  return (
    <>
      <label class="field">
        Model
        <input type="text" placeholder={model.defaultModel} {...name} />
      </label>
      <label class="field">
        Endpoint
        <input type="url" placeholder={model.defaultEndpoint} {...endpoint} />
      </label>
      <div class="row end">
        <label class="field grow">
          API key
          <input
            type="password"
            autocomplete="off"
            placeholder={model.hasKey ? saved : unsaved}
            onInput={holdKey}
            onChange={saveKey}
          />
        </label>
        {model.hasKey && <Button icon="bin" label="Remove the key" does={() => set({ kind: "key", text: "" })} />}
      </div>
      <Headers model={model} />
      <p class="muted">
        Screenshots and page text go to this endpoint. The key goes nowhere else, and is never synced.
      </p>
      <Button does={{ kind: "test_model" }}>{model.testing ? "Testing…" : "Test connection"}</Button>
      <div role="status">{model.finding && <RemarkText remark={model.finding} />}</div>
    </>
  );
}

/** Like the key, the values are never shown again. */
function Headers({ model: { hasHeaders, headerNames } }: { model: ModelView }) {
  const save = ({ currentTarget: field }: { currentTarget: HTMLTextAreaElement }): void => {
    if (field.value.trim()) set({ kind: "headers", text: field.value });
    field.value = "";
  };
  const hold = ({ currentTarget: { value: text } }: { currentTarget: HTMLTextAreaElement }): void =>
    send({ kind: "typing", field: text.trim() ? { kind: "setting", change: { kind: "headers", text } } : null });
  const placeholder = hasHeaders ? `Saved for this endpoint: ${headerNames.join(", ")}` : "Name: value, one a line";
  return (
    <div class="row end">
      <label class="field grow">
        Extra headers
        <textarea rows={1} spellcheck={false} placeholder={placeholder} onInput={hold} onChange={save} />
      </label>
      {hasHeaders && <Button icon="bin" label="Remove the headers" does={() => set({ kind: "headers", text: "" })} />}
    </div>
  );
}

function Toggle({ name, on, title, about }: { name: Switch; on: boolean; title: string; about: string }) {
  const id = useId();
  return (
    <div class="toggle">
      <div class="grow">
        <label for={id}>{title}</label>
        <p id={`${id}-about`} class="muted">
          {about}
        </p>
      </div>
      <input
        id={id}
        type="checkbox"
        aria-describedby={`${id}-about`}
        checked={on}
        onChange={(event) => set({ kind: "switch", name, on: event.currentTarget.checked })}
      />
    </div>
  );
}

function NumberField({ name, value }: { name: NumberSetting; value: number }) {
  const field = useSetting(String(value), (text) => ({ kind: "number", name, text }));
  return (
    <label class="field">
      {DIALS[name]}
      <input type="text" inputMode="numeric" {...field} />
    </label>
  );
}

function Writable({ parts }: { parts: string[] }) {
  const field = useSetting(parts.join("\n"), (text) => ({ kind: "allow_write", text }));
  return (
    <label class="field">
      Except to addresses that contain, one a line
      <textarea rows={2} placeholder="/login" {...field} />
    </label>
  );
}

function Secrets({ secrets, newSecret }: Pick<SettingsView, "secrets" | "newSecret">) {
  // A value that was entered before the panel closed stays in the worker, and is null here.
  const [form, setForm] = useState({ name: newSecret.name, host: newSecret.host, value: null as string | null });
  const isHeld = newSecret.hasValue && form.value === null;
  const added = useRef(newSecret.added);
  useLayoutEffect(() => {
    if (newSecret.added > added.current) setForm({ name: "", host: "", value: null });
    added.current = newSecret.added;
  }, [newSecret.added]);
  const field = (part: keyof typeof form) => ({
    value: form[part] ?? "",
    spellcheck: false,
    onInput(event: { currentTarget: HTMLInputElement }) {
      const filled = { ...form, [part]: event.currentTarget.value };
      setForm(filled);
      set({ kind: "new_secret", ...filled });
    },
  });
  const add = (event: Event): void => {
    event.preventDefault();
    set({ kind: "add_secret", secret: { ...form, value: form.value ?? "" } });
  };
  return (
    <Group title="Secrets">
      <p class="muted">
        Write <code>{"{{NAME}}"}</code> in a step or an objective. The value is typed on its own site only, and no
        model, report or flow gets it. A name can have a value for each site.
      </p>
      <Removable
        label="Secrets"
        rows={secrets.map(([name, host]) => [
          name,
          host,
          secrets.filter(([other]) => other === name).length > 1 ? `Remove ${name} for ${host}` : `Remove ${name}`,
          { kind: "set", change: { kind: "remove_secret", name, host } },
        ])}
      />
      <form class="pairs" onSubmit={add}>
        <label class="field">
          Name
          <input type="text" placeholder="PASSWORD" {...field("name")} required />
        </label>
        <label class="field">
          Site
          <input type="text" placeholder="example.com" {...field("host")} required />
        </label>
        <label class="field">
          Value
          <input
            type="password"
            autocomplete="off"
            placeholder={isHeld ? "Entered earlier" : ""}
            {...field("value")}
            required={!isHeld}
          />
        </label>
        <button type="submit" class="button">
          Add secret
        </button>
      </form>
    </Group>
  );
}

function Sites({ settings: { allow, refusedAllow, remembered } }: { settings: SettingsView }) {
  const hosts = useSetting(refusedAllow ?? allow.join("\n"), (text) => ({ kind: "allow", text }));
  return (
    <>
      <Group title="Sites">
        <label class="field">
          Allowed sites, one a line
          <textarea rows={2} placeholder="example.com" aria-invalid={refusedAllow !== null} {...hosts} />
        </label>
        {refusedAllow !== null && (
          <RemarkText
            remark={{
              tone: "bad",
              text: `Not in force: one of these is not a site. ${allow.length > 0 ? `Runs still keep to ${allow.join(", ")}.` : "Until it is mended, no list applies."}`,
            }}
          />
        )}
        <p class="muted">Runs keep to these and their subdomains. With none, the model asks before each new site.</p>
      </Group>
      <Group title="Remembered answers">
        {remembered.length === 0 && <p class="muted">None yet. What you allow for good is listed here.</p>}
        <Removable
          label="Remembered answers"
          rows={remembered.map(({ approval, what }) => [
            approval.site,
            what,
            `Forget ${approval.site}: ${what}`,
            { kind: "forget", approval },
          ])}
        />
      </Group>
    </>
  );
}

type Row = [title: string, about: string, removal: string, command: PanelCommand];

function Removable({ label, rows }: { label: string; rows: Row[] }) {
  if (rows.length === 0) return null;
  return (
    <ul class="card rows" aria-label={label}>
      {rows.map(([title, about, removal, command]) => (
        <li key={removal} class="row">
          <strong>{title}</strong>
          <span class="muted grow">{about}</span>
          <Button look="quiet" icon="cross" label={removal} does={command} />
        </li>
      ))}
    </ul>
  );
}
