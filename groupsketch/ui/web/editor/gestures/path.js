/** A group's path on the stage: its keys can be dragged, and the stretches between them bent. */

import { applyLinear, between, distance, invert, minus, plus } from "../geometry/affine.js";
import { nearestOnLine } from "../geometry/curves.js";
import { setKey } from "../model/keys.js";
import { remembered } from "../model/schema.js";
import { ACCENT } from "../stage/overlay.js";
import { Still } from "../stage/still.js";

// In screen pixels. A handle on a shorter stretch would be in the way of the group itself.
const [SHORTEST_BENDABLE, CLEARANCE] = [56, 16];
const MOST_DOTS = 40;

/** The group's placement at every frame of the timeline. */
const routeOf = remembered((/** @type {import("../stage/scene.js").Scene} */ scene) =>
  remembered((/** @type {GS.Group} */ group) =>
    Array.from({ length: scene.project.frames }, (_, at) => new Still(scene, at).placement(group)),
  ),
);

/** @param {GS.Editor} editor @param {GS.Group} group @returns {GS.Handle[]} */
export function pathHandles(editor, group) {
  const route = routeOf(editor.scene)(group);
  const pixel = 1 / editor.viewport.scale;
  return group.keys.flatMap((key, index) => {
    const start = group.keys[index - 1]?.frame ?? 0;
    const stretch = route.slice(start, key.frame + 1).map(({ pivot }) => pivot);
    const { pivot, basis } = route[key.frame];
    /**
     * @param {string} label @param {(shift: GS.Point) => Partial<GS.Key>} change
     * @returns {GS.Handle["begin"]}
     */
    const dragging = (label, change) => (from) => ({
      move({ at }) {
        const shift = applyLinear(invert(basis), minus(at, from.at));
        editor.draft(setKey(group.id, key.frame, change(shift)));
      },
      commit: () => void editor.commit(label),
      click() {
        editor.seek(key.frame);
        editor.select({ groups: [group.id] }, [
          { group: group.id, lane: "keys", frame: key.frame },
        ]);
      },
    });
    /** @type {GS.Handle[]} */
    const handles = [];
    // Under the group, a key's handle would take the drags that are meant for this frame.
    const here = route[editor.frame].pivot;
    if (distance(pivot, here) > CLEARANCE * pixel) {
      const begin = dragging("Move key", ([x, y]) => ({ x: key.x + x, y: key.y + y }));
      handles.push({ at: pivot, look: "key", begin });
    }
    /** @type {GS.Point} */
    const bend = [key.path === "arc" ? 0 : key.bend[0], key.bend[1]];
    const middle = plus(between(stretch[0], pivot, 0.5), applyLinear(basis, bend));
    const length = distance(stretch[0], middle) + distance(middle, pivot);
    const isClear = editor.gesture || distance(middle, here) > CLEARANCE * pixel;
    if (length > SHORTEST_BENDABLE * pixel && key.ease !== "hold" && isClear) {
      const begin = dragging("Bend path", (shift) => ({ bend: plus(bend, shift) }));
      handles.push({ at: nearestOnLine(middle, stretch), look: "bend", begin });
    }
    return handles;
  });
}

/**
 * A dot for each frame shows the pace.
 * @param {GS.Editor} editor @param {GS.Group} group @param {GS.Overlay} overlay
 */
export function drawPath(editor, group, overlay) {
  if (!group.keys.length && !group.parents.length) return;
  const path = routeOf(editor.scene)(group).map(({ pivot }) => pivot);
  overlay.line(path, { colour: `${ACCENT}80`, width: 1.5 });
  const step = Math.ceil(path.length / MOST_DOTS);
  for (const point of path.filter((_, at) => at % step === 0)) overlay.dot(point, 1.6, ACCENT);
  overlay.dot(path[0], 3.5, ACCENT, "#fff");
}
