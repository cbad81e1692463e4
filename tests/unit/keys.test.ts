import assert from "node:assert/strict";
import { test } from "node:test";
import type { Chord } from "../../extension/generated/types.ts";
import { keyOf, modifiersOf, plainKey, strokesOf } from "../../extension/page/act/keys.ts";

const KEYS: [name: string, chord: Chord, expected: [key: string, code: string, keyCode: number, text: string]][] = [
  ["a letter", plainKey("a"), ["a", "KeyA", 65, "a"]],
  ["a shifted symbol", plainKey("?"), ["?", "Slash", 191, "?"]],
  ["Shift with a digit", { ...plainKey("1"), shift: true }, ["!", "Digit1", 49, "!"]],
  ["Control+K, which implies no Shift", { ...plainKey("K"), control: true }, ["k", "KeyK", 75, ""]],
  ["Enter", plainKey("Enter"), ["Enter", "Enter", 13, "\r"]],
  ["a function key", plainKey("F5"), ["F5", "F5", 116, ""]],
  ["a letter that a US keyboard lacks", plainKey("é"), ["é", "", 0, "é"]],
];

for (const [name, chord, expected] of KEYS) {
  test(`the key for ${name}`, () => {
    const { key, code, keyCode, text } = keyOf(chord);
    assert.deepEqual([key, code, keyCode, text], expected);
  });
}

test("each modifier goes down with the earlier ones held, and is no longer held as it comes up", () => {
  const modifiers = modifiersOf({ ...plainKey("a"), control: true, shift: true });
  assert.deepEqual(
    modifiers.map(({ down, up }) => [down.key, down.control, down.shift, up.control, up.shift]),
    [
      ["Control", true, false, false, false],
      ["Shift", true, true, true, false],
    ],
  );
});

test("line breaks, tabs and emoji are inserted as text, never pressed", () => {
  assert.deepEqual(strokesOf("a\n\t👍🏽", false), [plainKey("a"), "\n", "\t", "👍🏽"]);
});

test("long text is inserted at once, except for its last key", () => {
  assert.deepEqual(strokesOf("x".repeat(100), false), ["x".repeat(99), plainKey("x")]);
});

test("an editor's text that ends in a bracket is followed by a harmless key", () => {
  assert.deepEqual(strokesOf("f(", true), ["f(", plainKey("Shift")]);
});
