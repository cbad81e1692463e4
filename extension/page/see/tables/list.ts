// Reads the items of a list as rows. Texts in the same place of each item make a column.

import { attribute, childrenOf, isText, matches, tagOf } from "../../tree.ts";
import type { Layout } from "../layout.ts";
import { oneLine, textOf } from "../text.ts";
import { elementsIn, itemsOf } from "./find.ts";
import type { Reading } from "./table.ts";

const BUTTON = 'button, [role="button"], input';
const CELL_LIMIT = 20_000;
const MAX_COLUMNS = 200;

/** An element in one of the items. */
interface Part {
  row: number;
  element: Element;
}

export function readList(layout: Layout, list: Element): Reading {
  const items = itemsOf(layout, list);
  const columns = new Map<string, Map<number, string>>();

  /** `parts` are the elements that stand in one place, from each item that has that place. */
  const read = (parts: Part[], place: string): void => {
    const children: Part[][] = [];
    for (const { row, element } of parts) {
      const inner = elementsIn(layout, element).filter((child) => !matches(child, BUTTON));
      const isRun = [...childrenOf(layout.page, element)].some(
        (node) => isText(node) && /[\p{L}\p{N}]/u.test(node.data),
      );
      const isBlock = (child: Element): boolean =>
        child !== element && !layout.style(child).display.startsWith("inline");
      if (isRun || inner.length === 0) {
        const skip = (child: Element): boolean => matches(child, BUTTON) || (inner.includes(child) && isBlock(child));
        const text = oneLine(textOf(layout, element, CELL_LIMIT, skip));
        if (text && columns.size < MAX_COLUMNS) columns.set(place, (columns.get(place) ?? new Map()).set(row, text));
      }
      children.push((isRun ? inner.filter(isBlock) : inner).map((child) => ({ row, element: child })));
    }
    for (const [name, group] of byPlace(children)) read(group, `${place}/${name}`);
  };
  read(
    items.map((element, row) => ({ row, element })),
    "",
  );
  return {
    columns: [...columns.keys()].map((key) => ({ key, heading: "", index: null })),
    rows: items.map((element, row) => ({
      element,
      index: null,
      cells: [...columns.values()].map((texts) => texts.get(row) ?? ""),
    })),
    hasUndrawnColumns: false,
  };
}

/** Groups the children of several items. A class that every item has marks a place, so an optional part shifts nothing. */
function byPlace(items: Part[][]): [string, Part[]][] {
  const kindsOf = ({ element }: Part): string[] =>
    attribute(element, "class")
      .split(/\s+/)
      .filter(Boolean)
      .map((name) => `${tagOf(element)}.${name}`);
  const filled = items.filter((children) => children.length > 0);
  const counts = new Map<string, number>();
  for (const children of filled) {
    for (const kind of new Set(children.flatMap(kindsOf))) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  const groups: [string, Part[]][] = [];
  for (const children of filled) {
    const seen = new Map<string, number>();
    let previous = -1;
    for (const child of children) {
      const kind = kindsOf(child).find((kind) => counts.get(kind) === filled.length) ?? tagOf(child.element);
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      const name = `${kind} ${seen.get(kind)}`;
      const known = groups.findIndex(([other]) => other === name);
      if (known < 0) groups.splice(++previous, 0, [name, []]);
      else previous = known;
      groups[previous]?.[1].push(child);
    }
  }
  return groups;
}
