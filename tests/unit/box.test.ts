import assert from "node:assert/strict";
import { test } from "node:test";
import * as boxes from "../../extension/page/see/box.ts";

const box = (left: number, top: number, right: number, bottom: number): boxes.Box => ({ left, top, right, bottom });

test("boxes that are apart on both axes share no area", () => {
  assert.equal(boxes.areaOf(boxes.intersect(box(0, 0, 10, 10), box(20, 20, 30, 30))), 0);
});

test("a shared strip of one pixel is not an overlap", () => {
  assert.equal(boxes.overlaps(box(0, 0, 10, 10), box(9, 0, 20, 10)), false);
  assert.equal(boxes.overlaps(box(0, 0, 10, 10), box(8, 0, 20, 10)), true);
});

test("a box holds its top left corner, but not its bottom right", () => {
  assert.equal(boxes.holds(box(0, 0, 10, 10), { x: 0, y: 0 }), true);
  assert.equal(boxes.holds(box(0, 0, 10, 10), { x: 10, y: 10 }), false);
});

test("enclosing gives the bounds of all boxes, or an empty box", () => {
  assert.deepEqual(boxes.enclose([box(0, 5, 10, 10), box(-5, 8, 3, 20)]), box(-5, 5, 10, 20));
  assert.equal(boxes.areaOf(boxes.enclose([])), 0);
});

test("probes start at the centre, and stay inside even a tiny box", () => {
  const tiny = box(10, 10, 12, 12);
  const probes = boxes.probesOf(tiny);
  assert.deepEqual(probes[0], { x: 11, y: 11 });
  assert.ok(probes.every((point) => boxes.holds(tiny, point)));
});

test("a box converts to a rectangle and back", () => {
  const rect = { x: 1, y: 2, width: 3, height: 4 };
  assert.deepEqual(boxes.toRect(box(1, 2, 4, 6)), rect);
  assert.deepEqual(boxes.toBox(rect), box(1, 2, 4, 6));
});

test("overhang is how far content extends past each edge, and never negative", () => {
  const overhang = boxes.overhang(box(0, 0, 100, 100), box(10, -30, 90, 250));
  assert.deepEqual(overhang, { above: 30, below: 150, left: 0, right: 0 });
});
