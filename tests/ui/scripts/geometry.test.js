import assert from "node:assert/strict";
import { test } from "node:test";

import * as affine from "#editor/geometry/affine.js";
import * as curves from "#editor/geometry/curves.js";
import { cutShape } from "#editor/geometry/cutting.js";
import { area, assertNear, line, randoms, square } from "./builders.js";

const random = randoms(7);
const anyPoint = () => [256 * random(), 256 * random()];

test("a map and its inverse cancel, and the last of a composition acts first", () => {
  for (let round = 0; round < 50; round++) {
    const linear = affine.compose(
      affine.rotation(360 * random()),
      affine.scaling(0.2 + random(), -2),
    );
    const [shift, point] = [affine.translation(anyPoint()), anyPoint()];
    const map = affine.compose(shift, linear);
    assertNear(affine.apply(map, point), affine.apply(shift, affine.apply(linear, point)));
    assertNear(affine.apply(affine.invert(map), affine.apply(map, point)), point);
    assertNear(affine.apply(affine.about(point, linear), point), point);
    assert.equal(affine.handedness(map), -1);
  }
  assert.deepEqual(affine.invert(affine.scaling(0, 1)), affine.IDENTITY);
});

test("a positive angle turns clockwise on the screen", () => {
  assertNear(affine.apply(affine.rotation(90), [1, 0]), [0, 1]);
  assertNear(affine.angleBetween([1, 0], [0, -1]), -90);
});

test("the halves of a cubic lie on it", () => {
  const cubic = Array.from({ length: 4 }, anyPoint);
  const halves = curves.flatten(curves.splitCubic(cubic, 0.5).flat());
  assertNear(
    halves.filter((_, at) => at % 2 === 0),
    curves.flatten(cubic.flat()),
  );
});

test("the fill rule decides whether a ring within a ring is a hole", () => {
  const rings = [square("", 0, 0, 30), square("", 10, 10, 10)].flatMap(curves.linesOf);
  const covered = (point) =>
    ["nonzero", "evenodd"].map((rule) => curves.covers(rings, point, rule));
  assert.deepEqual(
    [
      [15, 15],
      [5, 5],
      [40, 5],
    ].flatMap(covered),
    [true, false, true, true, false, false],
  );
});

test("degenerate input has finite answers", () => {
  assert.deepEqual(curves.boxOf([]), { low: [0, 0], high: [0, 0] });
  assertNear(
    curves.nearestOnLine(
      [5, 5],
      [
        [1, 1],
        [1, 1],
      ],
    ),
    [1, 1],
  );
  assert.equal(
    curves.straightChain(
      [
        [1, 1],
        [1, 1],
      ],
      10,
    ).length,
    4,
  );
  assert.deepEqual(
    cutShape(
      square("", 0, 0),
      [
        [5, 5],
        [5, 5],
      ],
      16,
    ),
    [],
  );
});

test("a cut line keeps its ends and parts where the blade crosses", () => {
  const pieces = cutShape(
    line("", [0, 10], [100, 10]),
    [
      [40, 0],
      [40, 20],
    ],
    16,
  );
  const ends = pieces.map(({ contours: [{ points }] }) => [points[0], points.at(-2)]);
  assertNear(ends, [0, 40, 40, 100]);
});

test("the pieces of a cut star cover just what it did", () => {
  for (let round = 0; round < 20; round++) {
    const corners = Array.from({ length: 14 }, (_, at) =>
      affine.apply(affine.rotation((360 * at) / 14), [30 + 70 * random(), 0]),
    );
    const star = area("", ...corners);
    const tip = affine.apply(affine.rotation(360 * random()), [150, 20 * random()]);
    const pieces = cutShape(star, [tip, affine.minus([0, 0], tip)], 16);
    assert.ok(pieces.length >= 2);
    for (let sample = 0; sample < 100; sample++) {
      const point = affine.minus(anyPoint(), [128, 128]);
      const covers = (shape) => curves.covers(curves.linesOf(shape), point);
      assert.equal(pieces.some(covers), covers(star));
    }
  }
});
