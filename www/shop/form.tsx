// Form fields and messages shared by the shop's pages.

import type { ComponentChildren } from "preact";

export type Values = Record<string, string>;

export function valuesOf(form: HTMLFormElement): Values {
  const values: Values = {};
  new FormData(form).forEach((value, name) => {
    values[name] = String(value).trim();
  });
  return values;
}

/** Ties a control to its message, for screen readers. */
export function validity(name: string, error: string | undefined) {
  return error ? { "aria-invalid": true, "aria-describedby": `${name}-error` } : {};
}

export function Problem({ name, error }: { name: string; error: string | undefined }) {
  return error ? (
    <p id={`${name}-error`} class="error" role="alert">
      {error}
    </p>
  ) : null;
}

interface FieldProps {
  name: string;
  label: string;
  error?: string | undefined;
  children: ComponentChildren;
}

export function Field({ name, label, error, children }: FieldProps) {
  return (
    <div class="field">
      <label for={name}>{label}</label>
      {children}
      <Problem name={name} error={error} />
    </div>
  );
}

export function Spinner({ label }: { label: string }) {
  return <span class="spinner" role="progressbar" aria-label={label} />;
}
