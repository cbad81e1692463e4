// Opens shadow roots from a content script, closed ones too.

/** The elements, besides custom ones, to which a page can attach a shadow root. */
const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

/** An element's shadow root, open or closed, as a content script can reach it. */
export function shadowRoot(element: Element): ShadowRoot | null {
  const name = element.localName;
  if (!SHADOW_HOSTS.has(name) && !String(name).includes("-")) return null;
  if (element.shadowRoot || element.namespaceURI !== "http://www.w3.org/1999/xhtml") return element.shadowRoot;
  if ("openOrClosedShadowRoot" in element) return element.openOrClosedShadowRoot as ShadowRoot | null;
  return chrome.dom.openOrClosedShadowRoot(element as HTMLElement) ?? null;
}
