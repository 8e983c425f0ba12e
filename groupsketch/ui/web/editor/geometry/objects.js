/** Which shapes of a drawing make one thing. */

import { ownersOf } from "../model/groups.js";
import { clamp } from "../model/schema.js";
import { distance, minus } from "./affine.js";
import { boundsOf, centreOf, cornersOf, linesOf, longSideOf, surrounds } from "./curves.js";

/**
 * People's strokes come near each other rather than touch, and the fewer, the less near.
 * @param {number} shapes @returns {number} a share of the drawing's long side
 */
const gapAmong = (shapes) => clamp(0.13 / Math.sqrt(shapes), 0.01, 0.035);

/**
 * The shapes that nearly touch this one, and so on, with the details that they enclose. It stays
 * within the shape's group, and does not spread along scenery such as the ground.
 * @param {GS.Project} project @param {GS.Shape} seed
 * @param {boolean} outwards whether a detail, such as an eye, stands for what encloses it
 */
export function objectAround(project, seed, outwards) {
  const owners = ownersOf(project.groups);
  const size = longSideOf(boundsOf(project.shapes)) || 1;
  const stage = Math.max(project.stage.width, project.stage.height);
  const isScenery = (/** @type {GS.Shape} */ shape) => {
    const { low, high } = boundsOf([shape]);
    const [width, height] = minus(high, low);
    const isFlat = width > 0.6 * size && height < 0.15 * width;
    return isFlat || Math.max(width, height) > 0.85 * stage;
  };
  if (isScenery(seed)) return [seed];
  const peers = project.shapes.filter(
    (shape) => owners.get(shape.id) === owners.get(seed.id) && !isScenery(shape),
  );
  const clusters = touching(peers, gapAmong(project.shapes.length) * size);
  const holders = outwards ? clusters.filter((cluster) => enclosureOf(cluster)(seed)) : [];
  const [members] = [...holders, ...clusters.filter((cluster) => cluster.includes(seed))].sort(
    (a, b) => longSideOf(boundsOf(b)) - longSideOf(boundsOf(a)),
  );
  const [own, isEnclosed] = [new Set([seed, ...members]), enclosureOf(members)];
  return peers.filter((shape) => own.has(shape) || isEnclosed(shape));
}

/** A test of whether a shape lies within these. @param {GS.Shape[]} shapes */
function enclosureOf(shapes) {
  const { low, high } = boundsOf(shapes);
  const ink = shapes.flatMap((shape) => linesOf(shape).flat());
  const sparse = ink.filter((_, at) => at % Math.ceil(ink.length / 1000) === 0);
  return (/** @type {GS.Shape} */ shape) =>
    cornersOf(boundsOf([shape])).every(
      ([x, y]) => x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1],
    ) && surrounds(sparse, centreOf(boundsOf([shape])));
}

/** The clusters of shapes that come within a gap. @param {GS.Shape[]} shapes @param {number} gap */
function touching(shapes, gap) {
  // Cells of half a gap: ink within two cells of other ink is about a gap away at most.
  const cell = gap / 2;
  const ROW = 4096;
  const [left, top] = boundsOf(shapes).low;
  const cellsOf = (/** @type {GS.Shape} */ shape) => {
    const cells = new Set();
    for (const line of linesOf(shape)) {
      line.forEach(([x, y], at) => {
        const [toX, toY] = line[at + 1] ?? line[at];
        const steps = Math.ceil(distance([x, y], [toX, toY]) / cell) || 1;
        for (let step = 0; step < steps; step++) {
          const column = Math.floor((x + ((toX - x) * step) / steps - left) / cell);
          cells.add(Math.floor((y + ((toY - y) * step) / steps - top) / cell) * ROW + column);
        }
      });
    }
    return cells;
  };
  /** @type {Map<number, GS.Shape[]>} */
  const unreached = new Map();
  for (const shape of shapes) {
    for (const key of cellsOf(shape)) {
      if (!unreached.get(key)?.push(shape)) unreached.set(key, [shape]);
    }
  }
  const around = [-2, -1, 0, 1, 2].flatMap((down, _, steps) =>
    steps.filter((across) => Math.abs(down * across) < 4).map((across) => down * ROW + across),
  );
  const waiting = new Set(shapes);
  const clusters = [];
  for (const first of waiting) {
    const members = new Set([first]);
    for (const shape of members) {
      waiting.delete(shape);
      for (const key of cellsOf(shape)) {
        for (const step of around) {
          unreached.get(key + step)?.forEach((other) => members.add(other));
          unreached.delete(key + step);
        }
      }
    }
    clusters.push([...members]);
  }
  return clusters;
}
