/** Keyed values at a frame, for edits that are newer than the bake. */

import { entryAt } from "../model/keys.js";

/**
 * A key's own values, or else the baked ones plus what a plain blend says has changed.
 * @template {object} Values
 * @param {Values} rest
 * @param {(Values & { frame: number })[]} keys @param {number} frame
 * @param {Values} baked
 * @param {(Values & { frame: number })[]} bakedKeys @param {number} bakedFrame
 * @returns {Values}
 */
export function estimate(rest, keys, frame, baked, bakedKeys, bakedFrame) {
  const now = blend(rest, keys, frame);
  const before = blend(rest, bakedKeys, bakedFrame);
  const isKeyed = entryAt(keys, frame) || frame === 0;
  const old = /** @type {Record<string, number>} */ (baked);
  const values = Object.keys(rest).map((name) => [
    name,
    isKeyed ? now[name] : old[name] + (now[name] - before[name]),
  ]);
  return Object.fromEntries(values);
}

/**
 * Without easing or smoothing, which only the bake knows.
 * @param {object} rest @param {Record<string, any>[]} keys @param {number} frame
 * @returns {Record<string, number>}
 */
function blend(rest, keys, frame) {
  /** @type {Record<string, any>} */
  const from = keys.findLast((key) => key.frame <= frame) ?? { ...rest, frame: 0 };
  const to = keys.find((key) => key.frame > frame);
  if (!to) return from;
  const u = (frame - from.frame) / (to.frame - from.frame);
  /** @type {Record<string, number>} */
  const bend = { x: to.path === "arc" ? 0 : to.bend?.[0], y: to.bend?.[1] };
  const value = (/** @type {string} */ name) =>
    from[name] + (to[name] - from[name]) * u + 4 * u * (1 - u) * (bend[name] ?? 0);
  return Object.fromEntries(Object.keys(rest).map((name) => [name, value(name)]));
}
