// The shop's client for its JSON API.

import { FAULTS } from "./model";

/** The server marks the page itself, so a fault costs no extra request. */
export const fault = FAULTS.find((name) => name === document.documentElement.dataset.fault);

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`The shop answered ${status}`);
    this.status = status;
  }
}

/** A GET, or a POST when there is a body. */
export async function api<T>(path: string, body?: object): Promise<T> {
  const response = await fetch(
    `api/${path}`,
    body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) },
  );
  // Read before the status check, since an unread body keeps the request open.
  const text = await response.text();
  if (!response.ok) throw new ApiError(response.status);
  return JSON.parse(text) as T;
}
