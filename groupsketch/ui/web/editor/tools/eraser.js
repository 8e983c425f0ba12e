/** Remove whole strokes, and rub out paint that has no outline, as a traced figure's has none. */

import { boundsOf, boxOf, overlaps, thinned } from "../geometry/curves.js";
import { sweeping, TIP_TOLERANCES } from "../gestures/sweep.js";
import { deleteShapes, longestCubic } from "../model/drawing.js";
import { ownersOf } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { objects } from "../server/objects.js";

/** @typedef {{ trail: GS.Point[], radius: number }} Rub */

/** Shown in the paper's colour until the engine has cut them out. @type {Set<Rub>} */
const pending = new Set();

/** @type {GS.Tool} */
export const eraser = {
  label: "Eraser",
  key: "e",
  cursor: "cell",
  still: true,
  hint: () => "Lines go whole, and paint goes where you rub. The knife parts a line.",
  begin(editor, from) {
    const { project } = editor;
    const isPaint = new Set(project.shapes.filter(({ stroke }) => !stroke).map(({ id }) => id));
    const rub = { trail: [from.at, from.at], radius: TIP_TOLERANCES * from.tolerance };
    /** @type {string[]} */
    let paint = [];
    const sweep = sweeping(editor, from, "Erase", (ids) => {
      paint = [...ids].filter((id) => isPaint.has(id));
      if (paint.length) pending.add(rub);
      const lines = new Set([...ids].filter((id) => !isPaint.has(id)));
      return lines.size ? deleteShapes(lines) : (now) => ({ ...now });
    });
    return {
      ...sweep,
      move(pointer) {
        rub.trail.push(pointer.at);
        sweep.move(pointer);
      },
      commit() {
        sweep.commit();
        if (paint.length) void rubOut(editor, rub, paint);
      },
      cancel: () => void pending.delete(rub),
    };
  },
  draw({ project }, overlay) {
    for (const { trail, radius } of pending) {
      overlay.line(trail, { colour: project.stage.paper, width: (2 * radius) / overlay.pixel });
    }
  },
};

/**
 * Through every layer of the groups whose paint was touched, in the eraser's own undo step.
 * @param {GS.Editor} editor @param {Rub} rub @param {string[]} touched
 */
async function rubOut(editor, rub, touched, step = editor.history.now) {
  const { project } = step;
  const owners = ownersOf(project.groups);
  const groups = new Set(touched.map((id) => owners.get(id)));
  const box = boxOf(rub.trail);
  const shapes = project.shapes.filter(
    (shape) =>
      !shape.stroke &&
      groups.has(owners.get(shape.id)) &&
      !objects.isBackdrop(shape.id) &&
      overlaps(boundsOf([shape]), box, rub.radius),
  );
  const trail = thinned(rub.trail, schema.limits.penPoints);
  const request = { shapes, trail, radius: rub.radius, longest: longestCubic(project) };
  /** @type {Record<string, GS.Contour[]> | undefined} */
  const left = await editor.ask("erase", request);
  // Another rub may have landed on the same shapes meanwhile.
  if (step.project.shapes !== project.shapes) return rubOut(editor, rub, touched, step);
  pending.delete(rub);
  if (!left) return;
  const cut = new Map(
    shapes
      .filter(({ id }) => id in left)
      .map((shape) => [shape, { ...shape, contours: left[shape.id] }]),
  );
  editor.amend(step, (now) => {
    const kept = now.shapes.map((shape) => cut.get(shape) ?? shape);
    const gone = kept.filter(({ contours }) => !contours.length).map(({ id }) => id);
    return deleteShapes(new Set(gone))({ ...now, shapes: kept });
  });
}
