// The request that a control's markup says it sends, as Rails, Turbo, htmx and plain forms write it.

import type { Element as Described } from "../../generated/types.ts";
import { attribute, isTag, unshadowed } from "../tree.ts";

const HTMX_METHODS = ["delete", "post", "put", "patch"];

export function declaredRequest(element: Element, submits: boolean): Pick<Described, "method" | "postsTo"> {
  const form = submits && (isTag(element, "input") || isTag(element, "button")) ? element.form : null;
  const own = declaredBy(element);
  const around = form ? declaredBy(form) : null;
  // A form can only get or post, so frameworks put any other method in a hidden field.
  const hidden = form && unshadowed(form).querySelector('input[type="hidden"][name="_method" i]');
  const method =
    own.method ||
    (hidden && attribute(hidden, "value")) ||
    around?.method ||
    (form && (attribute(form, "method") || "get"));
  const address = own.address || around?.address || (form && attribute(form, "action"));
  return {
    method: method ? method.trim().toUpperCase().slice(0, 10) : null,
    // A query may hold a token.
    postsTo: address ? address.replace(/[?#].*/s, "").slice(0, 500) : null,
  };
}

function declaredBy(element: Element): { method: string; address: string } {
  const first = (...names: string[]): string => names.map((name) => attribute(element, name)).find(Boolean) ?? "";
  const htmx = HTMX_METHODS.find((method) => first(`hx-${method}`, `data-hx-${method}`));
  if (htmx) return { method: htmx, address: first(`hx-${htmx}`, `data-hx-${htmx}`) };
  return {
    method: first("data-turbo-method", "data-method", "data-ajax-method", "formmethod"),
    address: first("formaction", "data-url", "data-href"),
  };
}
