/** A paint as a canvas's style. Gradients follow their points, as in `core/curves/gradients.py`. */

import { apply, compose, determinant } from "../geometry/affine.js";

// Against shear, so that a straight line, which says nothing of its other axis, turns as a whole.
const [RIDGE, TINY] = [1e-6, 1e-12];

/**
 * The affine that best takes a shape from where it is drawn to `points`, by least squares.
 * @param {GS.Shape} shape @param {Float32Array} points @returns {GS.Affine}
 */
function fitted(shape, points) {
  const drawn = shape.contours.flatMap((contour) => contour.points);
  const means = [0, 0, 0, 0];
  for (let at = 0; at < drawn.length; at++) {
    means[at % 2] += (2 * drawn[at]) / drawn.length;
    means[2 + (at % 2)] += (2 * points[at]) / drawn.length;
  }
  let [xx, xy, yy, ux, uy, vx, vy] = [TINY, 0, TINY, TINY, 0, 0, TINY];
  for (let at = 0; at < drawn.length; at += 2) {
    const [x, y] = [drawn[at] - means[0], drawn[at + 1] - means[1]];
    const [u, v] = [points[at] - means[2], points[at + 1] - means[3]];
    [xx, xy, yy] = [xx + x * x, xy + x * y, yy + y * y];
    [ux, uy, vx, vy] = [ux + u * x, uy + u * y, vx + v * x, vy + v * y];
  }
  // The ridge draws the fit toward the best turn and even scale.
  const [ridge, cos, sin] = [RIDGE * (xx + yy), RIDGE * (ux + vy), RIDGE * (vx - uy)];
  [xx, yy, ux, uy, vx, vy] = [xx + ridge, yy + ridge, ux + cos, uy - sin, vx + sin, vy + cos];
  const size = xx * yy - xy * xy;
  const [a, c] = [(ux * yy - uy * xy) / size, (uy * xx - ux * xy) / size];
  const [b, d] = [(vx * yy - vy * xy) / size, (vy * xx - vx * xy) / size];
  return [
    a,
    b,
    c,
    d,
    means[2] - a * means[0] - c * means[1],
    means[3] - b * means[0] - d * means[1],
  ];
}

/** @param {CanvasGradient} style @param {GS.Gradient} gradient */
function withStops(style, { stops }) {
  for (const { offset, colour, opacity } of stops) {
    const alpha = Math.round(255 * opacity).toString(16);
    style.addColorStop(offset, colour + alpha.padStart(2, "0"));
  }
  return style;
}

/**
 * Fill the current path. @param {CanvasRenderingContext2D} context
 * @param {GS.Gradient} gradient @param {GS.Shape} shape @param {Float32Array} points
 */
export function fillWithGradient(context, gradient, shape, points) {
  context.save();
  context.transform(...compose(fitted(shape, points), gradient.matrix));
  const style =
    gradient.kind === "linear"
      ? context.createLinearGradient(0, 0, 1, 0)
      : context.createRadialGradient(...gradient.focus, 0, 0, 0, 1);
  context.fillStyle = withStops(style, gradient);
  context.fill(shape.fill?.rule);
  context.restore();
}

/**
 * A transform would stretch the stroke too, so this one is placed by its own points.
 * @param {CanvasRenderingContext2D} context
 * @param {GS.Gradient} gradient @param {GS.Shape} shape @param {Float32Array} points
 */
export function strokeGradient(context, gradient, shape, points) {
  const matrix = compose(fitted(shape, points), gradient.matrix);
  const [, , c, d, x, y] = matrix;
  const [area, level] = [determinant(matrix), c * c + d * d + TINY];
  const style =
    gradient.kind === "linear"
      ? context.createLinearGradient(x, y, x + (d * area) / level, y - (c * area) / level)
      : context.createRadialGradient(
          ...apply(matrix, gradient.focus),
          0,
          x,
          y,
          Math.abs(area) ** 0.5,
        );
  return withStops(style, gradient);
}
