import assert from "node:assert/strict";
import { test } from "node:test";
import { colourOf, isGreyish, isPainted } from "../../extension/page/watch/colour.ts";

const TEXT = {
  "rgb(220, 53, 69)": "red",
  "rgb(255, 193, 7)": "amber",
  "rgb(25, 135, 84)": "green",
  "rgb(13, 110, 253)": "plain",
  "rgb(33, 37, 41)": "plain",
  "rgba(255, 0, 0, 0)": "plain",
  "oklch(0.577 0.245 27.325)": "red",
  "oklch(0.627 0.194 149.214)": "green",
  "lab(48.4 77.4 61.5)": "red",
  "color(srgb 0.8 0.1 0.1)": "red",
  none: "plain",
};

for (const [css, colour] of Object.entries(TEXT)) {
  test(`text in ${css} is ${colour}`, () => assert.equal(colourOf(css), colour));
}

test("a pale tint counts as a background, but not as text", () => {
  assert.equal(colourOf("rgb(248, 215, 218)", "background"), "red");
  assert.equal(colourOf("rgb(248, 215, 218)"), "plain");
});

test("a transparent colour is neither painted nor grey", () => {
  assert.deepEqual([isPainted("rgba(0, 0, 0, 0)"), isGreyish("rgba(0, 0, 0, 0)")], [false, false]);
});

test("a skeleton's grey is greyish, and a button's blue is not", () => {
  assert.deepEqual([isGreyish("rgb(229, 231, 235)"), isGreyish("rgb(13, 110, 253)")], [true, false]);
});
