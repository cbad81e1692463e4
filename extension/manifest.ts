// One source for both browsers' manifests. docs/security.md says why each permission is needed.

/** A public key. It fixes the id of the unpacked extension, which the command line and Ollama's settings name. */
const CHROMIUM_KEY =
  "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA040oxJxtCMQ3Lz/zUfkZ56hzOqYhOpp6M4OnXcAYxL4STYkTB+diGszNZ8EErHQiVvAaQoKK5gZ1hNOqKV1GL1lqX9v3cg5V7avYRxLJbeeK3Feeau1CO9U5u1hfq77KzP8jaJKfWgd9U04PVNn/lEz9V9onu9400+qeVLhEv6xEB6Wd7brdkysATyURVB0hpGB+NCnz/MuOOptCqFT3N6idm6MMN1XbMO5IgpSj85XGR4WOzUhAhO7baKKHbHAUKaj1dwp8tEetm2k67DCt8836SAckZAqSCPDnLmI+O2IK8Df9dBPRGwTNJCmxXl8ukfWR92WhxXqDj2ejRhV9bQIDAQAB";
export const CHROMIUM_ID = "ekeekgeleakhglgkleebnmioimfpcpjm";
const GECKO_ID = "surefoot@surefoot.invalid";

const PERMISSIONS = [
  "declarativeNetRequest",
  "downloads",
  "nativeMessaging",
  "scripting",
  "tabs",
  "webNavigation",
  "webRequest",
];
const ICON_SIZES = [16, 32, 48, 128];

export function manifest(browser: "chromium" | "firefox", version: string, oldestFirefox = "140.0"): object {
  const icons = Object.fromEntries(ICON_SIZES.map((size) => [size, `icons/${size}.png`]));
  const common = {
    manifest_version: 3,
    name: "Surefoot",
    description: "A browser agent that looks before it steps and checks after.",
    version,
    icons,
    action: { default_title: "Surefoot", default_popup: "panel.html", default_icon: icons },
    host_permissions: ["<all_urls>"],
    content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'self'" },
  };
  if (browser === "firefox") {
    return {
      ...common,
      permissions: PERMISSIONS,
      background: { scripts: ["worker.js"] },
      sidebar_action: {
        default_title: "Surefoot",
        default_panel: "panel.html?side",
        default_icon: icons,
        open_at_install: false,
      },
      browser_specific_settings: {
        gecko: {
          id: GECKO_ID,
          strict_min_version: oldestFirefox,
          data_collection_permissions: { required: ["websiteContent", "browsingActivity"] },
        },
      },
    };
  }
  return {
    ...common,
    key: CHROMIUM_KEY,
    minimum_chrome_version: "125",
    permissions: [...PERMISSIONS, "debugger", "sidePanel"],
    background: { service_worker: "worker.js" },
    side_panel: { default_path: "panel.html?side" },
    // Neither pages nor other extensions can reach the worker.
    externally_connectable: { ids: [] },
  };
}
