/**
 * A frame's shapes on a canvas whose transform is the stage's, painted as the exports paint them.
 */

import { fillWithGradient, strokeGradient } from "./gradients.js";

/** @typedef {import("./scene.js").Item} Item */

// In a crowded drawing, opaque strokes of one pen are painted several to a path, which is quicker.
const [CROWDED, BATCH] = [500, 16];

/** @param {CanvasRenderingContext2D} context @param {Float32Array} points @param {Item} item */
function trace(context, points, { shape, start }) {
  let at = start;
  for (const contour of shape.contours) {
    const end = at + contour.points.length;
    context.moveTo(points[at], points[at + 1]);
    const isDot = contour.points.length === 8 && points[at] === points[at + 6];
    for (at += 2; at < end; at += 6) {
      // A canvas drops a line of no length, where the exports paint its caps.
      const x = points[at + 4] + (isDot ? 1e-3 : 0);
      context.bezierCurveTo(
        points[at],
        points[at + 1],
        points[at + 2],
        points[at + 3],
        x,
        points[at + 5],
      );
    }
    if (contour.closed) context.closePath();
  }
}

/** @param {CanvasRenderingContext2D} context @param {GS.Still} still @param {Item[]} items */
export function paintShapes(context, still, items = still.scene.items) {
  const { points } = still;
  const batch = still.scene.items.length > CROWDED ? BATCH : 1;
  // Setting a canvas's state costs about as much as a short stroke, so only changes are set.
  /** @type {GS.Stroke | undefined} */
  let pen;
  let [width, waiting] = [0, 0];
  const flush = () => {
    if (waiting) context.stroke();
    context.beginPath();
    waiting = 0;
  };
  context.save();
  context.beginPath();
  for (const item of items) {
    const { fill, stroke } = item.shape;
    const { opacity, widthScale } = still.look(item);
    const thickness = (stroke?.width ?? 0) * widthScale;
    const alpha = Math.min((stroke?.opacity ?? 0) * opacity, 1);
    if (opacity <= 0 || !(fill || thickness > 0)) continue;
    const isSamePen = pen && stroke && width === thickness && looksAlike(pen, stroke);
    if (fill || !isSamePen || alpha < 1 || context.globalAlpha < 1 || waiting >= batch) flush();
    trace(context, points, item);
    if (fill) {
      context.fillStyle = fill.colour;
      context.globalAlpha = Math.min(fill.opacity * opacity, 1);
      if (!fill.gradient) context.fill(fill.rule);
      else fillWithGradient(context, fill.gradient, item.shape, points.subarray(item.start));
    }
    if (!stroke || !(thickness > 0)) {
      context.beginPath();
      continue;
    }
    if (!waiting++) context.globalAlpha = alpha;
    if (isSamePen) continue;
    [pen, width] = [stroke, thickness];
    context.strokeStyle = stroke.gradient
      ? strokeGradient(context, stroke.gradient, item.shape, points.subarray(item.start))
      : stroke.colour;
    context.lineWidth = thickness;
    context.lineCap = stroke.cap;
    context.lineJoin = stroke.join;
    context.miterLimit = stroke.miter_limit;
    context.setLineDash(stroke.dashes);
    context.lineDashOffset = stroke.dash_offset;
  }
  flush();
  context.restore();
}

/** Apart from width and opacity. @param {GS.Stroke} a @param {GS.Stroke} b */
const looksAlike = (a, b) =>
  a.colour === b.colour &&
  a.cap === b.cap &&
  a.join === b.join &&
  a.miter_limit === b.miter_limit &&
  !a.gradient &&
  !b.gradient &&
  !a.dashes.length &&
  !b.dashes.length;

/**
 * Only the outlines, in one colour: for onion skins and highlights.
 * @param {CanvasRenderingContext2D} context @param {GS.Still} still @param {Item[]} items
 * @param {string} colour @param {number} width
 */
export function paintOutlines(context, still, items, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  for (const item of items) {
    if (item.added) continue;
    context.beginPath();
    trace(context, still.points, item);
    context.stroke();
  }
}

/**
 * A glow to paint shapes over, which marks them and leaves their colours alone.
 * @param {CanvasRenderingContext2D} context @param {GS.Still} still @param {Item[]} items
 * @param {string} colour @param {number} spread
 */
export function paintGlow(context, still, items, colour, spread) {
  const inked = items.filter(({ added }) => !added);
  const widths = inked.map((item) => (item.shape.stroke?.width ?? 0) * still.look(item).widthScale);
  context.strokeStyle = colour;
  // One path for each width, so that the glow is no stronger where strokes cross.
  for (const width of new Set(widths)) {
    context.beginPath();
    inked.forEach((item, at) => widths[at] === width && trace(context, still.points, item));
    context.lineWidth = width + 2 * spread;
    context.stroke();
  }
}
