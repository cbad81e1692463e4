// Small helpers for addresses.

/** Second-level labels under which a country hands out names, as in `co.uk`. */
const REGISTRY_LABELS = new Set(["ac", "co", "com", "edu", "go", "gov", "ne", "net", "or", "org"]);

export function isWeb(url: string): boolean {
  return /^https?:/.test(url);
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : "";
}

export function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url).origin : "null";
}

/** An estimate without the public suffix list. It only tells a page's own requests from analytics; no guard uses it. */
export function isSameSite(one: string, other: string): boolean {
  return siteOf(one) !== "" && siteOf(one) === siteOf(other);
}

function siteOf(url: string): string {
  const host = hostOf(url);
  if (/^[\d.]+$|:/.test(host)) return host;
  const labels = host.split(".");
  const underRegistry = labels.at(-1)?.length === 2 && REGISTRY_LABELS.has(labels.at(-2) ?? "");
  return labels.slice(underRegistry ? -3 : -2).join(".");
}
