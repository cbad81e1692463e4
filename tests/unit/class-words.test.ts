import assert from "node:assert/strict";
import { test } from "node:test";
import { BusyAttributes } from "../../extension/page/watch/busy-attributes.ts";
import { classWordsOf, hasMessageWord, mayHoldMessage, selectorOf } from "../../extension/page/watch/class-words.ts";
import { moves } from "../../extension/page/watch/script-animation.ts";
import { element } from "./fakes.ts";

test("class names are split at capitals and punctuation", () => {
  const words = classWordsOf(element("div", { class: "MuiAlert-colorError" }));
  assert.deepEqual(words, ["div", "mui", "alert", "color", "error"]);
});

test("data attributes that name a state count, and others do not", () => {
  assert.deepEqual(classWordsOf(element("p", { "data-state": "success", "data-note": "error" })), ["success"]);
});

test("a variant for a state that the element need not be in is skipped", () => {
  assert.equal(hasMessageWord(classWordsOf(element("input", { class: "invalid:border-red" }))), false);
  assert.equal(hasMessageWord(classWordsOf(element("input", { class: "is-invalid" }))), true);
});

test("a live region or a toast may hold a message, and a card does not", () => {
  const attributes: Record<string, string>[] = [{ "aria-live": "polite" }, { class: "toast" }, { class: "card" }, {}];
  assert.deepEqual(
    attributes.map((one) => mayHoldMessage(element("div", one))),
    [true, true, false, false],
  );
});

test("a selector has the id and the first three classes", () => {
  assert.equal(selectorOf(element("div", { id: "note", class: "a b c d" })), "div#note.a.b.c");
});

const BUSY: [name: string, before: string | null, after: string, busy: boolean][] = [
  ["class", "row", "row is-loading", true],
  ["class", "row", "row not-loading", false],
  ["class", "loading", "loading wide", false],
  ["data-pending", null, "", true],
  ["data-pending", null, "false", false],
  ["title", null, "loading", false],
];

for (const [name, before, after, busy] of BUSY) {
  test(`changing ${name} from "${before}" to "${after}" ${busy ? "starts" : "does not start"} a busy state`, () => {
    const attributes = new BusyAttributes();
    attributes.note(element("div", { [name]: after }), name, before, after);
    assert.equal(attributes.isActive, busy);
  });
}

test("an inline style animates only if a changed property moves or fades the element", () => {
  assert.equal(moves("opacity: 0.1; color: red", "opacity: 0.2; color: red"), true);
  assert.equal(moves("opacity: 0.1; color: red", "opacity: 0.1; color: blue"), false);
});
