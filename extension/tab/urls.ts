// Small helpers for addresses.

export function isWeb(url: string): boolean {
  return /^https?:/.test(url);
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : "";
}

export function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url).origin : "null";
}
