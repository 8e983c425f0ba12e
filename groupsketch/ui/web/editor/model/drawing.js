/** Edits to the shapes themselves. */

import { apply, applyLinear, compose, determinant } from "../geometry/affine.js";
import { assignShapes, isCarriedBy } from "./groups.js";
import { storedKey } from "./keys.js";
import { namer, stored, storedPoint } from "./schema.js";
import { movedRig } from "./skeletons.js";

/** @param {GS.Point[]} chain @returns {GS.Contour} */
export const contourOf = (chain, closed = false) => ({ points: chain.flat().map(stored), closed });

/** New ids. @param {GS.Project} project */
export function shapeNamer({ shapes }) {
  const taken = shapes.map(({ id }) => id);
  return namer("s", taken);
}

/** @param {Set<string>} ids @returns {GS.Edit} */
export const deleteShapes = (ids) => (project) => ({
  ...assignShapes(ids, null)(project),
  shapes: project.shapes.filter((shape) => !ids.has(shape.id)),
});

/**
 * Put pieces in each shape's place, in the paint order and in its group.
 * @param {Map<string, GS.Shape[]>} pieces
 * @returns {GS.Edit}
 */
export const replaceShapes = (pieces) => (project) => ({
  ...project,
  shapes: project.shapes.flatMap((shape) => pieces.get(shape.id) ?? shape),
  groups: project.groups.map((group) => ({
    ...group,
    shapes: group.shapes.flatMap((id) => pieces.get(id)?.map((piece) => piece.id) ?? id),
  })),
});

/** A key that leaves its group where it is drawn. @param {GS.Key} key */
const isHome = (key) => !key.x && !key.y;

/**
 * Redraw shapes elsewhere, with the children that they carry at the start. Groups that go whole
 * take their pivot, joints and path along. With `keysStay`, only the start of the motion changes.
 * @param {Set<string>} picked @param {GS.Affine} matrix @param {boolean} keysStay
 * @returns {GS.Edit}
 */
export const transformShapes = (picked, matrix, keysStay) => (project) => {
  const whole = project.groups
    .filter(({ shapes }) => shapes.length && shapes.every((id) => picked.has(id)))
    .map(({ id }) => id);
  const children = project.groups.filter(
    (group) => !group.locked && !whole.includes(group.id) && isCarriedBy(project, group, 0, whole),
  );
  const ids = new Set([...picked, ...children.flatMap(({ shapes }) => shapes)]);
  const [a, b, c, d, e, f] = matrix;
  const sized = (/** @type {number} */ length) =>
    stored(length * Math.sqrt(Math.abs(determinant(matrix))));
  const moved = (/** @type {GS.Point} */ point) => storedPoint(apply(matrix, point));
  const slides = a === 1 && b === 0 && c === 0 && d === 1;

  /** @template {GS.Paint} T @param {T} paint @returns {T} */
  const movedPaint = (paint) => {
    const { gradient } = paint;
    if (!gradient) return paint;
    return { ...paint, gradient: { ...gradient, matrix: compose(matrix, gradient.matrix) } };
  };
  /** @param {GS.Shape} shape @returns {GS.Shape} */
  const movedShape = ({ contours, stroke, fill, ...rest }) => ({
    ...rest,
    contours: contours.map(({ points, closed }) => ({
      points: points.map((value, at) =>
        stored(at % 2 ? b * points[at - 1] + d * value + f : a * value + c * points[at + 1] + e),
      ),
      closed,
    })),
    fill: fill && movedPaint(fill),
    stroke: stroke && {
      ...movedPaint(stroke),
      width: sized(stroke.width),
      dashes: stroke.dashes.map(sized),
    },
  });
  /**
   * Whether a key keeps its place on the stage. A thrown ball still reaches the hoop when the
   * player is put elsewhere, but goes along for as long as he holds it.
   * @param {GS.Group} group @param {GS.Key} key
   */
  const stays = (group, key) => {
    const isHeld = [key.frame, key.frame + 1].some((at) => isCarriedBy(project, group, at, whole));
    return !isHome(key) && !isHeld && (keysStay || children.includes(group));
  };
  /** @param {GS.Group} group @param {GS.Key} key */
  const movedKey = (group, key) => {
    if (stays(group, key)) return slides ? storedKey({ ...key, x: key.x - e, y: key.y - f }) : key;
    const [x, y] = applyLinear(matrix, [key.x, key.y]);
    return storedKey({ ...key, x, y, bend: applyLinear(matrix, key.bend) });
  };
  /** @param {GS.Group} group */
  const movedGroup = (group) => ({
    ...group,
    pivot: group.pivot && moved(group.pivot),
    keys: group.keys.map((key) => movedKey(group, key)),
    ...movedRig(group, matrix),
  });
  const going = [...whole, ...children.map(({ id }) => id)];
  const fields = (project.refinement?.fields ?? []).map((field) =>
    ids.size === project.shapes.length || going.includes(field.group ?? "")
      ? { ...field, placement: compose(matrix, field.placement) }
      : field,
  );
  return {
    ...project,
    shapes: project.shapes.map((shape) => (ids.has(shape.id) ? movedShape(shape) : shape)),
    groups: project.groups.map((group) => (going.includes(group.id) ? movedGroup(group) : group)),
    refinement: project.refinement && { ...project.refinement, fields },
  };
};

/**
 * New curves come in cubics of this length at most, so that they can bend.
 * @param {GS.Project} project
 */
export const longestCubic = ({ stage }) => Math.max(stage.width, stage.height) / 16;
