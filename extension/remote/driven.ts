// Detects whether the command line loaded this copy of the extension, from the `short_name` that it puts in the
// manifest.

/** Whether the command line loaded this copy, and not a user. */
export function isDriven(): boolean {
  return chrome.runtime.getManifest().short_name === "Surefoot run" || isRelayed();
}

/** Whether its driver cannot reach the worker, and needs a page to talk through. */
export function isRelayed(): boolean {
  return chrome.runtime.getManifest().short_name === "Surefoot via";
}
