export function manifest(_browser: "chromium" | "firefox", version: string): object {
  return { manifest_version: 3, name: "Surefoot", version };
}
