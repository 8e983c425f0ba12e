/**
 * Draw a stroke. It is kept at once as the pen's own trail, and smoothed when the engine answers.
 */

import { distance } from "../geometry/affine.js";
import { straightChain, thinned } from "../geometry/curves.js";
import { contourOf, longestCubic, shapeNamer } from "../model/drawing.js";
import { schema, stored } from "../model/schema.js";

// In screen pixels.
const [SPACING, TOLERANCE] = [2, 1.2];
// Of 255. Green alone is a fair measure of lightness.
const DARK_PAPER_GREEN = 110;

/** The chosen colour, or else one that shows on the paper. @param {GS.Editor} editor */
export function inkOf({ pen, project }) {
  const green = parseInt(project.stage.paper.slice(3, 5), 16);
  return pen.colour || (green > DARK_PAPER_GREEN ? "#22212a" : "#f6f5f1");
}

/** @param {GS.Editor} editor */
const widthOf = ({ pen, project: { stage } }) =>
  (pen.width * Math.max(stage.width, stage.height)) / 1000;

/** @type {GS.Tool} */
export const pen = {
  label: "Pen",
  key: "p",
  cursor: "crosshair",
  still: true,
  hint: () => "Draw. Then take the Move tool and drag what should move.",
  begin(editor, from) {
    editor.select({});
    const trail = [from.at];
    const pixel = 1 / editor.viewport.scale;
    let tip = from.at;
    return {
      move({ at }) {
        tip = at;
        if (distance(at, trail[trail.length - 1]) >= SPACING * pixel) trail.push(at);
      },
      commit: () => void addStroke(editor, [...trail, tip], pixel),
      draw(overlay) {
        const fill = editor.pen.filled ? editor.pen.fill : undefined;
        overlay.line([...trail, tip], {
          colour: inkOf(editor),
          width: widthOf(editor) / pixel,
          fill,
        });
      },
    };
  },
};

/** @param {GS.Editor} editor @param {GS.Point[]} trail @param {number} pixel */
async function addStroke(editor, trail, pixel) {
  const points = thinned(trail, schema.limits.penPoints);
  const longest = longestCubic(editor.project);
  /** @type {GS.Shape} */
  const rough = {
    id: shapeNamer(editor.project)(),
    contours: [contourOf(straightChain(points, longest))],
    stroke: { ...schema.stroke, colour: inkOf(editor), width: stored(widthOf(editor)) },
    fill: editor.pen.filled ? { ...schema.fill, colour: editor.pen.fill } : null,
  };
  const drawn = editor.commit("Draw", (now) => ({ ...now, shapes: [...now.shapes, rough] }));
  const contour = await editor.ask("stroke", { points, tolerance: TOLERANCE * pixel, longest });
  if (!contour) return;
  const smooth = { ...rough, contours: [contour] };
  editor.amend(drawn, (project) => {
    const at = project.shapes.indexOf(rough);
    return at < 0 ? project : { ...project, shapes: project.shapes.with(at, smooth) };
  });
}
