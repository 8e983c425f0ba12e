/** What a cut takes off a figure of many shapes. */

import { cross, distance, minus } from "./affine.js";
import {
  boundsOf,
  covers,
  linesOf,
  longSideOf,
  nearestOnLine,
  overlaps,
  thinned,
} from "./curves.js";

const INK_SAMPLES = 40;
// Of the blade's length. A piece's new edge may reach over the blade, but not by this much.
const EDGE_DEPTH = 0.03;

/**
 * The pieces on the side of the blade that has less.
 * @param {GS.Shape[]} pieces @param {[GS.Point, GS.Point]} blade
 */
export function smallerSide(pieces, blade) {
  const [start, end] = blade;
  // A large piece curls round to both sides, so the ink beside the blade decides.
  const isLeft = (/** @type {GS.Shape} */ piece) => {
    const ink = linesOf(piece)
      .flat()
      .map((point) => ({ point, gap: distance(point, nearestOnLine(point, blade)) }))
      .sort((a, b) => a.gap - b.gap);
    const { point } =
      ink.find(({ gap }) => gap > EDGE_DEPTH * distance(start, end)) ?? ink[ink.length - 1];
    return cross(minus(end, start), minus(point, start)) > 0;
  };
  const left = pieces.filter(isLeft);
  const right = pieces.filter((piece) => !left.includes(piece));
  const size = (/** @type {GS.Shape[]} */ side) =>
    side.length ? side.reduce((sum, piece) => sum + longSideOf(boundsOf([piece])), 0) : Infinity;
  return size(left) < size(right) ? left : right;
}

/** Those of `shapes` that the fills of `pieces` mostly cover. @param {GS.Shape[]} pieces @param {GS.Shape[]} shapes */
export function lyingOn(pieces, shapes) {
  const fills = pieces.filter(({ fill }) => fill);
  const box = boundsOf(fills);
  return shapes.filter((shape) => {
    if (!overlaps(boundsOf([shape]), box)) return false;
    const ink = thinned(linesOf(shape).flat(), INK_SAMPLES);
    const covered = ink.filter((point) => fills.some((piece) => covers(linesOf(piece), point)));
    return 2 * covered.length > ink.length;
  });
}
