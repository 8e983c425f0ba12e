/** The project format's defaults and limits. Python fills them in before the editor mounts. */

export const schema = /** @type {GS.Schema} */ ({});

/** @param {GS.Shape} shape */
export const pointCount = (shape) =>
  shape.contours.reduce((sum, contour) => sum + contour.points.length / 2, 0);

/** @param {GS.Shape[]} shapes */
const totalPoints = (shapes) => shapes.reduce((sum, shape) => sum + pointCount(shape), 0);

/** The longest timeline that this drawing may have. @param {GS.Project} project */
export const maxFrames = ({ shapes }) =>
  Math.min(schema.limits.frames, Math.floor(schema.limits.bakedPoints / totalPoints(shapes)));

/**
 * Why the server would refuse this project, if an edit has made it too large.
 * @param {GS.Project} project
 */
export function overLimit({ shapes, groups, frames }) {
  const points = totalPoints(shapes);
  /** @type {[string, number, string][]} */
  const counts = [
    ["shapes", shapes.length, "shapes"],
    ["points", points, "points"],
    ["bakedPoints", points * frames, "points over all frames"],
    ["groups", groups.length, "groups"],
    ["limbs", Math.max(...groups.map((group) => group.limbs.length)), "limbs"],
    ["behaviours", Math.max(...groups.map((group) => group.behaviours.length)), "behaviours"],
  ];
  const over = counts.find(([name, count]) => count > schema.limits[name]);
  return over && `Too many ${over[2]}: the limit is ${schema.limits[over[0]].toLocaleString()}.`;
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A number as the file holds it: in range, to three decimals. @param {number} value */
export function stored(value) {
  const { coordinate } = schema.limits;
  return Math.round(clamp(value, -coordinate, coordinate) * 1000) / 1000 || 0;
}

/** @param {GS.Point} point @returns {GS.Point} */
export const storedPoint = ([x, y]) => [stored(x), stored(y)];

/** Gives prefix1, prefix2, ... as they are free. @param {string} prefix @param {string[]} taken */
export function namer(prefix, taken) {
  const used = new Set(taken);
  let number = 0;
  return () => {
    do number++;
    while (used.has(prefix + number));
    return prefix + number;
  };
}

/**
 * A function of an immutable value, worked out once for each.
 * @template {object} T, R
 * @param {(value: T) => R} work
 * @returns {(value: T) => R}
 */
export function remembered(work) {
  const results = new WeakMap();
  return (value) => {
    if (!results.has(value)) results.set(value, work(value));
    return results.get(value);
  };
}
