// Finds DOM mutations that cancel out within one batch, as when a framework renders the same thing again.

import { isElement, unshadowed } from "../tree.ts";

/** The records that left the page as it was. */
export function redrawn(records: MutationRecord[]): Set<MutationRecord> {
  const groups = new Map<Node, Map<string, MutationRecord[]>>();
  for (const record of records) {
    const ofNode = groups.get(record.target) ?? new Map<string, MutationRecord[]>();
    groups.set(record.target, ofNode);
    const key = `${record.type} ${record.attributeName}`;
    const group = ofNode.get(key) ?? [];
    ofNode.set(key, group);
    group.push(record);
  }
  const all = [...groups.values()].flatMap((ofNode) => [...ofNode.values()]);
  const undone = all.filter(cancelsOut).flat();
  // Mutations inside a node that was replaced by an equal one cancel out too.
  const parts = undone.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]).slice(0, 200);
  const inside = records.filter(({ target }) => parts.some((part) => part.contains(target)));
  return new Set([...undone, ...inside]);
}

function cancelsOut(group: MutationRecord[]): boolean {
  const [{ type, target, oldValue, attributeName, attributeNamespace }] = group as [MutationRecord];
  if (type === "characterData") return target.nodeValue === oldValue;
  if (attributeName !== null) {
    return unshadowed(target as Element).getAttributeNS(attributeNamespace, attributeName) === oldValue;
  }
  const added = group.flatMap(({ addedNodes }) => [...addedNodes]);
  const removed = group.flatMap(({ removedNodes }) => [...removedNodes]);
  if (added.length !== removed.length) return false;
  // Equal nodes cancel out only in the same position. A node that moved within its parent is a change.
  const [last, first] = [
    group.findLast(({ addedNodes }) => addedNodes.length > 0),
    group.find(({ removedNodes }) => removedNodes.length > 0),
  ];
  const isWhole = added.length === target.childNodes.length;
  const inPlace = isWhole || last?.nextSibling === first?.nextSibling;
  return (
    inPlace && removed.every((old, at) => !old.isConnected && old.isEqualNode(added[at] as Node) && !holdsInput(old))
  );
}

/** Whether it holds typed or ticked state, which is in no attribute and which a re-render loses. */
function holdsInput(node: Node): boolean {
  if (!isElement(node)) return false;
  const fields = [node, ...unshadowed(node).querySelectorAll("input, textarea")] as HTMLInputElement[];
  return fields.some(
    (field) =>
      field.checked !== field.defaultChecked ||
      (field.type !== "checkbox" &&
        field.type !== "radio" &&
        field.defaultValue !== undefined &&
        field.value !== field.defaultValue),
  );
}
