/** Chains of cubics, the lines that stand in for them, and their bounds. */

import { remembered } from "../model/schema.js";
import { between, distance, dot, minus } from "./affine.js";

const EDGES_PER_CUBIC = 8;
// Directions in which ink is looked for. One may be a gap.
const SECTORS = 12;

/** @param {ArrayLike<number>} flat x0, y0, x1, ... @returns {GS.Point[]} */
export const pairs = (flat) =>
  Array.from({ length: flat.length / 2 }, (_, at) => [flat[2 * at], flat[2 * at + 1]]);

/** A cubic's two parts, as a chain of seven points. @param {GS.Point[]} cubic @param {number} t */
export function splitCubic([a, b, c, d], t) {
  const [ab, bc, cd] = [between(a, b, t), between(b, c, t), between(c, d, t)];
  const [abc, bcd] = [between(ab, bc, t), between(bc, cd, t)];
  return [a, ab, abc, between(abc, bcd, t), bcd, cd, d];
}

/**
 * Straight cubics through corners, none over `longest`.
 * @param {GS.Point[]} corners @param {number} longest
 */
export function straightChain(corners, longest) {
  const pieces = corners.slice(1).flatMap((end, at) => {
    const count = 3 * Math.max(Math.ceil(distance(corners[at], end) / longest), 1);
    return Array.from({ length: count }, (_, step) =>
      between(corners[at], end, (step + 1) / count),
    );
  });
  return [corners[0], ...pieces];
}

/** Points along a chain. @param {ArrayLike<number>} flat */
export function flatten(flat) {
  /** @type {GS.Point[]} */
  const line = [[flat[0], flat[1]]];
  for (let at = 0; at + 7 < flat.length; at += 6) {
    for (let step = 1; step <= EDGES_PER_CUBIC; step++) {
      const t = step / EDGES_PER_CUBIC;
      const s = 1 - t;
      const [a, b, c, d] = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
      line.push([
        a * flat[at] + b * flat[at + 2] + c * flat[at + 4] + d * flat[at + 6],
        a * flat[at + 1] + b * flat[at + 3] + c * flat[at + 5] + d * flat[at + 7],
      ]);
    }
  }
  return line;
}

/** @param {GS.Point} point @param {GS.Point[]} line */
export function nearestOnLine(point, line) {
  let [nearest, least] = [line[0], distance(point, line[0])];
  for (let at = 1; at < line.length; at++) {
    const span = minus(line[at], line[at - 1]);
    const along = dot(minus(point, line[at - 1]), span) / (dot(span, span) || 1);
    const foot = between(line[at - 1], line[at], Math.min(Math.max(along, 0), 1));
    if (distance(point, foot) < least) [nearest, least] = [foot, distance(point, foot)];
  }
  return nearest;
}

/**
 * Whether rings, each taken as closed, cover a point.
 * @param {GS.Point[][]} rings @param {GS.Point} point @param {CanvasFillRule} rule
 */
export function covers(rings, [x, y], rule = "nonzero") {
  let winding = 0;
  for (const ring of rings) {
    ring.forEach(([ax, ay], at) => {
      const [bx, by] = ring[(at + 1) % ring.length];
      if (ay <= y !== by <= y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)) {
        winding += Math.sign(by - ay);
      }
    });
  }
  return rule === "evenodd" ? winding % 2 !== 0 : winding !== 0;
}

/**
 * Whether there is ink all around a point, as inside an outline that has gaps.
 * @param {GS.Point[]} ink @param {GS.Point} point
 */
export function surrounds(ink, [x, y]) {
  const sector = (/** @type {GS.Point} */ [px, py]) =>
    Math.floor((Math.atan2(py - y, px - x) / (2 * Math.PI) + 1) * SECTORS) % SECTORS;
  return new Set(ink.map(sector)).size >= SECTORS - 1;
}

/** @param {GS.Point[]} points @returns {GS.Box} */
export function boxOf(points) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return points.length ? { low: [left, top], high: [right, bottom] } : boxOf([[0, 0]]);
}

/** Clockwise from the top left. @param {GS.Box} box @returns {GS.Point[]} */
export const cornersOf = ({ low, high }) => [low, [high[0], low[1]], high, [low[0], high[1]]];

/** @param {GS.Box} box */
export const centreOf = ({ low, high }) => between(low, high, 0.5);

/** @param {GS.Box} box */
export const longSideOf = ({ low, high }) => Math.max(...minus(high, low));

/** A shape's contours as drawn, each as a line. */
export const linesOf = remembered((/** @type {GS.Shape} */ shape) =>
  shape.contours.map((contour) => flatten(contour.points)),
);

const shapeBox = remembered((/** @type {GS.Shape} */ shape) => boxOf(linesOf(shape).flat()));

/** @param {GS.Shape[]} shapes */
export const boundsOf = (shapes) =>
  boxOf(shapes.map(shapeBox).flatMap(({ low, high }) => [low, high]));

/** Whether two boxes come within a gap. @param {GS.Box} a @param {GS.Box} b */
export const overlaps = (a, b, gap = 0) =>
  [0, 1].every((axis) => a.low[axis] <= b.high[axis] + gap && b.low[axis] <= a.high[axis] + gap);

/** At most so many, evenly spread, with both ends. @param {GS.Point[]} points @param {number} most */
export function thinned(points, most) {
  const step = Math.ceil(points.length / (most - 1));
  return points.filter((_, at) => at % step === 0 || at === points.length - 1);
}
