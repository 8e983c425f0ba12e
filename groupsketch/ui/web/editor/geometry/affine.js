/** Points and affine maps. The y axis points down, so a positive angle turns clockwise. */

/** @type {GS.Affine} */
export const IDENTITY = [1, 0, 0, 1, 0, 0];

/** @param {GS.Point} a @param {GS.Point} b @returns {GS.Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];

/** @param {GS.Point} a @param {GS.Point} b @returns {GS.Point} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];

/** @param {GS.Point} a @param {GS.Point} b @param {number} t @returns {GS.Point} */
export const between = (a, b, t) => [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];

/** @param {GS.Point} a @param {GS.Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {GS.Point} a @param {GS.Point} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

/** @param {GS.Point} a @param {GS.Point} b */
export const cross = (a, b) => a[0] * b[1] - a[1] * b[0];

/**
 * The shorter turn from one direction to another, in degrees.
 * @param {GS.Point} a @param {GS.Point} b
 */
export const angleBetween = (a, b) => (Math.atan2(cross(a, b), dot(a, b)) * 180) / Math.PI;

/** @param {GS.Affine} m @param {GS.Point} vector @returns {GS.Point} */
export const applyLinear = (m, [x, y]) => [m[0] * x + m[2] * y, m[1] * x + m[3] * y];

/** @param {GS.Affine} m @param {GS.Point} point */
export const apply = (m, point) => plus(applyLinear(m, point), [m[4], m[5]]);

/** @param {GS.Affine} m */
export const determinant = (m) => m[0] * m[3] - m[1] * m[2];

/** -1 for a map that mirrors, which makes turns run the other way. @param {GS.Affine} m */
export const handedness = (m) => (determinant(m) < 0 ? -1 : 1);

/** The last map is applied first. @param {GS.Affine[]} maps */
export const compose = (...maps) =>
  maps.reduce((m, n) => [
    ...applyLinear(m, [n[0], n[1]]),
    ...applyLinear(m, [n[2], n[3]]),
    ...apply(m, [n[4], n[5]]),
  ]);

/**
 * A map that flattens has no inverse, and gets the identity.
 * @param {GS.Affine} m
 * @returns {GS.Affine}
 */
export function invert(m) {
  const det = determinant(m);
  if (Math.abs(det) < 1e-12) return IDENTITY;
  const [a, b, c, d] = [m[3] / det, -m[1] / det, -m[2] / det, m[0] / det];
  return [a, b, c, d, -a * m[4] - c * m[5], -b * m[4] - d * m[5]];
}

/** @param {GS.Point} shift @returns {GS.Affine} */
export const translation = ([x, y]) => [1, 0, 0, 1, x, y];

/** @param {number} x @param {number} y @returns {GS.Affine} */
export const scaling = (x, y) => [x, 0, 0, y, 0, 0];

/** @param {number} degrees @returns {GS.Affine} */
export function rotation(degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cos, sin, -sin, cos, 0, 0];
}

/**
 * The linear part of a map, done about a centre.
 * @param {GS.Point} centre @param {GS.Affine} m
 * @returns {GS.Affine}
 */
export const about = (centre, m) => [
  m[0],
  m[1],
  m[2],
  m[3],
  ...minus(centre, applyLinear(m, centre)),
];
