/** What is under the pointer, or inside a loop, at the frame on show. Locked groups are not. */

import { distance } from "../geometry/affine.js";
import { boxOf, covers, longSideOf, nearestOnLine, surrounds } from "../geometry/curves.js";
import { objectAround } from "../geometry/objects.js";

/** @typedef {import("./scene.js").Item} Item */

/**
 * Frontmost first, leaving out those far from a box.
 * @param {GS.Still} still @param {GS.Box} box @param {number} reach
 */
function itemsAround(still, { low, high }, reach) {
  const { points, scene } = still;
  const isNear = (/** @type {Item} */ item) => {
    const margin = reach + halfWidth(still, item);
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
 * How far each nearby item's paint is from a point: 0 on it.
 * @param {GS.Still} still @param {GS.Point} point @param {number} reach
 */
function gapsAround(still, point, reach) {
  return itemsAround(still, boxOf([point]), reach).map((item) => {
    const lines = still.lines(item);
    const edge = Math.min(...lines.map((line) => distance(point, nearestOnLine(point, line))));
    const filled = !!item.shape.fill && covers(lines, point, item.shape.fill.rule);
    return { item, filled, gap: filled ? 0 : Math.max(edge - halfWidth(still, item), 0) };
  });
}

/**
 * Those within reach that no fill hides, the nearest first.
 * @param {GS.Still} still @param {GS.Point} point @param {number} reach
 */
export function itemsAt(still, point, reach) {
  const near = gapsAround(still, point, reach).filter(({ gap }) => gap <= reach);
  const cover = near.findIndex(({ filled }) => filled);
  // A line just off the pointer is what is meant, rather than the fill behind it.
  const rank = (/** @type {(typeof near)[0]} */ hit) => (hit.filled ? reach : hit.gap);
  const seen = cover < 0 ? near : near.slice(0, cover + 1);
  return seen.sort((a, b) => rank(a) - rank(b)).map(({ item }) => item);
}

/**
 * The shape under the pointer, or one of the small thing whose hollow it is in.
 * @param {GS.Still} still @param {GS.Pointer} pointer
 */
export function pick(still, { at, reach }) {
  const [hit] = itemsAt(still, at, reach);
  if (hit && !isBackdrop(still, hit)) return hit;
  const { project, items } = still.scene;
  const size = Math.max(project.stage.width, project.stage.height);
  const around = gapsAround(still, at, size / 8).filter(({ item }) => item !== hit);
  const [nearest] = around.sort((a, b) => a.gap - b.gap);
  if (!nearest) return hit;
  const members = new Set(thingOf(still, nearest.item));
  const ink = items.flatMap((item) => (members.has(item.shape.id) ? still.lines(item).flat() : []));
  return longSideOf(boxOf(ink)) < 0.6 * size && surrounds(ink, at) ? nearest.item : hit;
}

/**
 * A large ungrouped fill, such as the sky. A drag on it draws a box.
 * @param {GS.Still} still @param {Item} item
 */
export function isBackdrop(still, item) {
  const { width } = still.scene.project.stage;
  if (item.group !== null || !item.shape.fill) return false;
  return longSideOf(boxOf(still.lines(item).flat())) > 0.85 * width;
}

/**
 * The ids of an item's group, or of the object that it is part of.
 * @param {GS.Still} still @param {Item} item
 */
export function thingOf({ scene }, item) {
  const group = scene.groups.get(item.group ?? "");
  return group?.shapes ?? objectAround(scene.project, item.shape, true).map(({ id }) => id);
}

/**
 * The ids of the shapes that lie mostly inside a loop.
 * @param {GS.Still} still @param {GS.Point[]} loop
 */
export function shapesWithin(still, loop) {
  const isInside = (/** @type {Item} */ item) => {
    const ink = still.lines(item).flat();
    return ink.filter((point) => covers([loop], point)).length > 0.6 * ink.length;
  };
  return itemsAround(still, boxOf(loop), 0)
    .filter(isInside)
    .map(({ shape }) => shape.id);
}
