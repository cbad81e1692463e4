// Stand-ins for the few parts of the DOM that the code under test reads.

export function element(tag = "div", attributes: Record<string, string> = {}, parent: Element | null = null): Element {
  const fake = {
    nodeType: 1,
    localName: tag,
    parentNode: parent,
    isConnected: true,
    getAttribute: (name: string) => attributes[name] ?? null,
    hasAttribute: (name: string) => name in attributes,
    hasAttributes: () => Object.keys(attributes).length > 0,
  };
  return fake as unknown as Element;
}
