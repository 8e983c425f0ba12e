/** The box around the selection, with the handles that turn and scale it. */

import { apply, between, distance, IDENTITY, minus, plus } from "../geometry/affine.js";
import { boxOf, centreOf, cornersOf, covers, pairs } from "../geometry/curves.js";
import { sizing, turning } from "./transform.js";

// The margin keeps the handles of a small thing clear of the thing itself.
const [MARGIN_PIXELS, STALK_PIXELS] = [9, 22];
// A handle wins over the ink beside it.
const HANDLE_TOLERANCES = 1.2;

/** @typedef {{ axes: GS.Affine, centre: GS.Point, corners: GS.Point[] }} Frame */

/** @param {GS.Editor} editor @returns {Frame | undefined} */
function frameOf({ selection, scene, still, viewport }) {
  if (!selection.movable) return undefined;
  const { group } = selection;
  const placement = group && still.placement(group);
  const picked = still.scene.items.filter(({ shape }) => !group && selection.shapes.has(shape.id));
  const { low, high } = group
    ? scene.boundsOf(group)
    : boxOf(picked.flatMap(({ start, end }) => pairs(still.points.subarray(start, end))));
  const axes = placement?.matrix ?? IDENTITY;
  const margin = /** @type {GS.Point} */ (
    [0, 2].map((at) => MARGIN_PIXELS / viewport.scale / (Math.hypot(axes[at], axes[at + 1]) || 1))
  );
  const corners = cornersOf({ low: minus(low, margin), high: plus(high, margin) });
  return {
    axes,
    centre: placement?.pivot ?? centreOf({ low, high }),
    corners: corners.map((corner) => apply(axes, corner)),
  };
}

/** @param {GS.Editor} editor @param {GS.Point} point */
export function isInFrame(editor, point) {
  const frame = frameOf(editor);
  return !!frame && covers([frame.corners], point);
}

/** @param {GS.Editor} editor @param {Frame} frame */
function stalkOf({ viewport }, { corners }) {
  const [top, middle] = [
    between(corners[0], corners[1], 0.5),
    between(corners[0], corners[2], 0.5),
  ];
  return [top, between(top, middle, -STALK_PIXELS / viewport.scale / (distance(top, middle) || 1))];
}

/** @param {GS.Editor} editor @param {import("./transform.js").Aim} aim @returns {GS.Handle[]} */
export function frameHandles(editor, aim) {
  const frame = frameOf(editor);
  if (!frame) return [];
  /** @type {GS.Handle} */
  const turn = {
    at: stalkOf(editor, frame)[1],
    look: "turn",
    begin: (pointer) => turning(editor, aim, frame, pointer),
  };
  /** @param {GS.Point} at @returns {GS.Handle} */
  const corner = (at) => ({
    at,
    look: "corner",
    begin: (from) => sizing(editor, aim, frame, from),
  });
  return [turn, ...frame.corners.map(corner)];
}

/** @param {GS.Editor} editor @param {GS.Overlay} overlay */
export function drawFrame(editor, overlay) {
  const frame = frameOf(editor);
  if (!frame) return;
  overlay.line(frame.corners, { closed: true, width: 1 });
  overlay.line(stalkOf(editor, frame), { width: 1 });
}

/** The nearest within reach. @param {GS.Handle[]} handles @param {GS.Pointer} pointer */
export const handleAt = (handles, { at, tolerance }) =>
  handles
    .filter((handle) => distance(handle.at, at) <= HANDLE_TOLERANCES * tolerance)
    .sort((a, b) => distance(a.at, at) - distance(b.at, at))[0];
