/** What moving the selection means: a key, another start, or another place in the drawing. */

import * as affine from "../geometry/affine.js";
import { transformShapes } from "../model/drawing.js";
import { addGroup, inTurn, isCarriedBy, newGroup } from "../model/groups.js";
import { entryAt, setKey } from "../model/keys.js";
import { Still } from "../stage/still.js";

/** @typedef {import("./transform.js").Target} Target */

/** @param {GS.Editor} editor @param {boolean} keysStay @returns {Target} */
export function arranging(editor, keysStay = false) {
  const { shapes } = editor.selection;
  return {
    edit({ shift = [0, 0], turn = 0, scale = [1, 1], centre = [0, 0] }) {
      const linear = affine.compose(affine.rotation(turn), affine.scaling(...scale));
      const matrix = affine.compose(affine.translation(shift), affine.about(centre, linear));
      return transformShapes(shapes, matrix, keysStay);
    },
    finish: (verb) => void editor.commit(`${verb} the drawing`),
  };
}

/**
 * Frame 0 is the drawing and takes no key. So a drag there, or during playback, of something that
 * has no keys says where it ends, and one of something that has says where it starts.
 * @param {GS.Editor} editor @param {boolean} wasPlaying @returns {Target}
 */
export function animating(editor, wasPlaying = false) {
  const isKeyed = moversOf(editor).some((group) => group.keys.length);
  if (isKeyed && editor.frame === 0) return arranging(editor, true);
  const isFirstMove = !isKeyed && (wasPlaying || editor.frame === 0);
  if (isFirstMove) editor.seek(editor.project.frames - 1);
  const { grouping, movers } = groupSelection(editor);
  const { frame, still, scene } = editor;
  const pins = movers.map((group) =>
    pinning(
      scene,
      group,
      group.parents.map((parent) => parent.frame),
    ),
  );
  const starts = movers.map((group) => ({ id: group.id, ...still.placement(group) }));
  return {
    edit({ shift = [0, 0], turn = 0, scale = [1, 1] }) {
      const keyings = starts.map(({ id, pose, basis }) => {
        const [x, y] = affine.applyLinear(affine.invert(basis), shift);
        return setKey(id, frame, {
          x: pose.x + x,
          y: pose.y + y,
          rotation: pose.rotation + turn * affine.handedness(basis),
          scale_x: pose.scale_x * scale[0],
          scale_y: pose.scale_y * scale[1],
          opacity: pose.opacity,
        });
      });
      return inTurn([grouping, ...pins, ...keyings]);
    },
    finish(verb) {
      editor.commit(verb);
      if (isFirstMove) editor.play(0);
    },
  };
}

/**
 * Draft a group for the picked strokes that are not a whole one, since only groups move.
 * @param {GS.Editor} editor
 * @returns {{ grouping: GS.Edit, movers: GS.Group[] }} movers leaves out those that others carry
 */
export function groupSelection(editor) {
  const { groups, shapes, loose } = editor.selection;
  const ids = groups.map(({ id }) => id);
  let grouping = inTurn([]);
  if (loose) {
    const group = newGroup(editor.project);
    const taken = new Set(groups.flatMap((each) => each.shapes));
    grouping = addGroup(group, new Set([...shapes].filter((id) => !taken.has(id))));
    ids.push(group.id);
    editor.draft(grouping);
  }
  editor.select({ groups: ids });
  return { grouping, movers: moversOf(editor) };
}

/** The picked groups that no other picked group carries. @param {GS.Editor} editor */
function moversOf({ project, selection: { groups }, frame }) {
  const ids = groups.map(({ id }) => id);
  return groups.filter((group) => !isCarriedBy(project, group, frame, ids));
}

/**
 * Key a group as it stands at these frames, so that an edit on one side leaves the other alone.
 * @param {import("../stage/scene.js").Scene} scene @param {GS.Group} group @param {number[]} frames
 */
export const pinning = (scene, group, frames) =>
  inTurn(
    frames
      .filter((frame) => frame && !entryAt(group.keys, frame))
      .map((frame) => setKey(group.id, frame, new Still(scene, frame).placement(group).pose)),
  );
