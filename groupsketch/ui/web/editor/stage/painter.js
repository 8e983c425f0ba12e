/** A frame's shapes on a canvas whose transform is the stage's, painted as the exports paint them. */

/** @typedef {import("./scene.js").Item} Item */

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
  // Setting a canvas's state costs about as much as a short stroke, so only changes are set.
  /** @type {Partial<GS.Stroke>} */
  let pen = {};
  let [alpha, width, paint] = [1, 0, ""];
  context.save();
  for (const item of items) {
    const { fill, stroke } = item.shape;
    const { opacity, widthScale } = still.look(item);
    if (opacity <= 0) continue;
    context.beginPath();
    trace(context, points, item);
    if (fill) {
      if (paint !== fill.colour) context.fillStyle = paint = fill.colour;
      context.globalAlpha = alpha = Math.min(fill.opacity * opacity, 1);
      context.fill(fill.rule);
    }
    if (!stroke || !(stroke.width * widthScale > 0)) continue;
    const inked = Math.min(stroke.opacity * opacity, 1);
    if (alpha !== inked) context.globalAlpha = alpha = inked;
    if (width !== stroke.width * widthScale) context.lineWidth = width = stroke.width * widthScale;
    if (pen.colour !== stroke.colour) context.strokeStyle = stroke.colour;
    if (pen.cap !== stroke.cap) context.lineCap = stroke.cap;
    if (pen.join !== stroke.join) context.lineJoin = stroke.join;
    if (pen.miter_limit !== stroke.miter_limit) context.miterLimit = stroke.miter_limit;
    if (pen.dashes?.length || stroke.dashes.length) {
      context.setLineDash(stroke.dashes);
      context.lineDashOffset = stroke.dash_offset;
    }
    pen = stroke;
    context.stroke();
  }
  context.restore();
}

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
