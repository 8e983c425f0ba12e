/** What is under the pointer, or inside a loop, at the frame on show. Locked groups are not. */

import { distance } from "../geometry/affine.js";
import { boxOf, covers, longSideOf, nearestOnLine, surrounds } from "../geometry/curves.js";
import { objects } from "../server/objects.js";

/** @typedef {import("./scene.js").Item} Item */

// As shares of the stage: how far from its ink a thing's hollow reaches, and how large it may be.
const [HOLLOW_REACH, LARGEST_HOLLOW] = [1 / 8, 0.6];
// A loop picks the shapes that have this share of their ink inside it.
const MOSTLY = 0.6;

/**
 * Frontmost first, leaving out those far from a box.
 * @param {GS.Still} still @param {GS.Box} box @param {number} tolerance
 */
function itemsAround(still, { low, high }, tolerance) {
  const { points, scene } = still;
  const isNear = (/** @type {Item} */ item) => {
    const margin = tolerance + halfWidth(still, item);
    let [left, above, right, below] = [true, true, true, true];
    for (let at = item.start; at < item.end; at += 2) {
      left &&= points[at] < low[0] - margin;
      right &&= points[at] > high[0] + margin;
      above &&= points[at + 1] < low[1] - margin;
      below &&= points[at + 1] > high[1] + margin;
    }
    return !(left || above || right || below);
  };
  const isFree = (/** @type {Item} */ item) => !scene.groups.get(item.group ?? "")?.locked;
  return scene.items.filter((item) => !item.added && isNear(item) && isFree(item)).reverse();
}

/** @param {GS.Still} still @param {Item} item */
const halfWidth = (still, item) =>
  ((item.shape.stroke?.width ?? 0) * still.look(item).widthScale) / 2;

/**
 * How far an item's paint is from a point: 0 on it.
 * @param {GS.Still} still @param {Item} item @param {GS.Point} point
 */
function gapTo(still, item, point) {
  const lines = still.lines(item);
  const filled = !!item.shape.fill && covers(lines, point, item.shape.fill.rule);
  if (filled) return { item, filled, gap: 0 };
  const edge = Math.min(...lines.map((line) => distance(point, nearestOnLine(point, line))));
  return { item, filled, gap: Math.max(edge - halfWidth(still, item), 0) };
}

/**
 * Those within reach that no fill hides, the nearest first.
 * @param {GS.Still} still @param {GS.Point} point @param {number} tolerance
 */
export function itemsAt(still, point, tolerance) {
  const hits = [];
  for (const item of itemsAround(still, boxOf([point]), tolerance)) {
    const { filled, gap } = gapTo(still, item, point);
    // A line just off the pointer is what is meant, rather than the fill behind it.
    if (gap <= tolerance) hits.push({ item, rank: filled ? tolerance : gap });
    if (filled) break;
  }
  return hits.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/**
 * The shape under the pointer, or one of the small thing whose hollow it is in.
 * @param {GS.Still} still @param {GS.Pointer} pointer
 */
export function pick(still, { at, tolerance }) {
  const [hit] = itemsAt(still, at, tolerance);
  if (hit && !(isBackdrop(hit) && hit.shape.fill)) return hit;
  const { project, items } = still.scene;
  const size = Math.max(project.stage.width, project.stage.height);
  const [nearest] = itemsAround(still, boxOf([at]), HOLLOW_REACH * size)
    .filter((item) => !isBackdrop(item))
    .map((item) => gapTo(still, item, at))
    .sort((a, b) => a.gap - b.gap);
  if (!nearest) return hit;
  const members = new Set(thingOf(still, nearest.item));
  const ink = items.flatMap((item) => (members.has(item.shape.id) ? still.lines(item).flat() : []));
  return longSideOf(boxOf(ink)) < LARGEST_HOLLOW * size && surrounds(ink, at) ? nearest.item : hit;
}

/** Such as the sky or the ground. A drag on it draws a box. @param {Item} item */
export const isBackdrop = ({ group, shape }) => group === null && objects.isBackdrop(shape.id);

/**
 * The ids of an item's group, or of the object that it is part of.
 * @param {GS.Still} still @param {Item} item
 */
export function thingOf({ scene }, item) {
  const group = scene.groups.get(item.group ?? "");
  return group?.shapes ?? objects.around(scene.project, item.shape.id);
}

/**
 * The ids of the shapes that lie mostly inside a loop.
 * @param {GS.Still} still @param {GS.Point[]} loop
 */
export function shapesWithin(still, loop) {
  const isInside = (/** @type {Item} */ item) => {
    const ink = still.lines(item).flat();
    return ink.filter((point) => covers([loop], point)).length > MOSTLY * ink.length;
  };
  return itemsAround(still, boxOf(loop), 0)
    .filter(isInside)
    .map(({ shape }) => shape.id);
}
