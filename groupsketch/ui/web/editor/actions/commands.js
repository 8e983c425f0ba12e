/** What buttons and shortcuts both do to the selection. */

import { groupSelection, animating, arranging } from "../gestures/aims.js";
import { deleteShapes } from "../model/drawing.js";
import * as groups from "../model/groups.js";
import * as keys from "../model/keys.js";

const ZOOM_STEP = 1.25;
const LOCKED = "Unlock the group to change it.";

/** @param {GS.Editor} editor @param {string} label @param {GS.Edit} edit */
function commitUnlocked(editor, label, edit) {
  if (editor.selection.locked) editor.messages.notify(LOCKED);
  else editor.commit(label, edit);
  return !editor.selection.locked;
}

/**
 * Whole groups merge into the one with most motion, and loose strokes join them.
 * @param {GS.Editor} editor
 */
export function group(editor) {
  const { shapes, groups: whole, group: single } = editor.selection;
  if (!shapes.size || single) return;
  const [kept, ...others] = whole.toSorted((a, b) => groups.motionCount(b) - groups.motionCount(a));
  const { id } = kept ?? groups.newGroup(editor.project);
  const edits = kept
    ? [
        groups.mergeGroups(
          id,
          others.map((each) => each.id),
        ),
        groups.assignShapes(shapes, id),
      ]
    : [groups.addGroup(groups.newGroup(editor.project), shapes)];
  if (commitUnlocked(editor, kept ? "Merge" : "Group", groups.inTurn(edits))) {
    editor.select({ groups: [id] });
  }
}

/** @param {GS.Editor} editor @param {string | null} id null for the background */
export function moveToGroup(editor, id) {
  const { shapes } = editor.selection;
  if (commitUnlocked(editor, "Regroup", groups.assignShapes(shapes, id))) {
    editor.select(id ? { groups: [id] } : { shapes });
  }
}

/** @param {GS.Editor} editor */
export function ungroup(editor) {
  const { shapes, groups: whole } = editor.selection;
  if (!whole.length) return;
  if (commitUnlocked(editor, "Ungroup", groups.removeGroups(whole.map(({ id }) => id)))) {
    editor.select({ shapes });
  }
}

/** @param {GS.Editor} editor */
export function deleteSelection(editor) {
  const { shapes, groups: whole } = editor.selection;
  if (!shapes.size && !whole.length) return;
  const edits = [deleteShapes(shapes), groups.removeGroups(whole.map(({ id }) => id))];
  if (commitUnlocked(editor, "Delete", groups.inTurn(edits))) editor.select({});
}

/**
 * Past the next group, or else past the background too.
 * @param {GS.Editor} editor @param {"front" | "back"} side
 */
export function restack(editor, side) {
  const { group } = editor.selection;
  if (!group) return;
  const order = groups.frontToBack(editor.project).filter((each) => each.shapes.length);
  const next = order[order.indexOf(group) + (side === "front" ? -1 : 1)];
  commitUnlocked(editor, "Reorder", groups.restack(group.id, side, next?.id));
}

/** @param {GS.Editor} editor @param {GS.Point} pixels */
export function nudge(editor, [x, y]) {
  if (!editor.selection.movable) return;
  const wasPlaying = editor.playing;
  editor.pause();
  const target = editor.tool === "arrange" ? arranging(editor) : animating(editor, wasPlaying);
  const edit = target.edit({ shift: [x / editor.viewport.scale, y / editor.viewport.scale] });
  editor.commit("Move", edit, `nudge ${editor.frame} ${[...editor.selection.shapes]}`);
}

/** Key the pose that the selection has at the playhead. @param {GS.Editor} editor */
export function addKey(editor) {
  editor.pause();
  if (!editor.selection.movable) return;
  const { frame } = editor;
  if (!frame) return editor.messages.notify("Frame 0 is the drawing itself. Pick a later frame.");
  const { grouping } = groupSelection(editor);
  const { groups: keyed, picked } = editor.selection;
  const edits = keyed.map((each) => keys.setKey(each.id, frame, editor.still.placement(each).pose));
  editor.commit("Add key", groups.inTurn([grouping, ...edits]));
  editor.select(
    picked,
    keyed.map(({ id }) => ({ group: id, lane: "keys", frame })),
  );
}

/** @param {GS.Editor} editor */
export function deleteKeys(editor) {
  // They stay picked, so that a second press of Delete does not take the group as well.
  if (editor.marks.length) editor.commit("Delete key", keys.deleteMarks(editor.marks));
}

/** They step over other keys. @param {GS.Editor} editor @param {number} frames */
export function shiftKeys(editor, frames) {
  const { marks, project, selection } = editor;
  const moving = keys.withPins(project, marks);
  const free = keys.freeShifts(keys.deleteMarks(moving)(project), moving);
  const onward = free.filter((shift) => shift * frames > 0);
  const shift = keys.nearestShift(onward, frames);
  if (!shift) return;
  editor.commit("Move key", keys.moveMarks(moving, shift));
  editor.select(
    selection.picked,
    marks.map((mark) => keys.shifted(mark, shift)),
  );
  editor.seek(marks[0].frame + shift);
}

/** @param {GS.Editor} editor */
export function copyKeys(editor) {
  const { marks, project, history } = editor;
  editor.copied = { marks, project, revision: history.now.revision };
  editor.messages.notify("Copied. Pick a frame and paste.");
}

/**
 * At the playhead. One group's keys go to the picked groups, and others to their own rows.
 * @param {GS.Editor} editor
 */
export function pasteKeys(editor) {
  const { copied, project, selection } = editor;
  if (!copied) return;
  editor.pause();
  // A hand-over's parent may be gone since, so only keys are pasted.
  const marks = copied.marks.filter(({ lane }) => lane !== "parents");
  const shift = Math.max(editor.frame, 1) - Math.min(...marks.map(({ frame }) => frame));
  const isOfOneGroup = new Set(marks.map(({ group }) => group)).size === 1;
  const ownRows = editor.history.isOfThisWork(copied.revision) ? [undefined] : [];
  const rows = isOfOneGroup && selection.groups.length ? selection.groups : ownRows;
  const pastes = rows
    .flatMap((row) =>
      marks.map((from) => ({
        from,
        to: { ...keys.shifted(from, shift), group: row?.id ?? from.group },
      })),
    )
    .filter(
      ({ to }) =>
        to.frame < project.frames &&
        keys.laneOf(project, to) &&
        !groups.groupOf(project, to.group)?.locked,
    );
  if (!pastes.length) return editor.messages.notify("Pick an unlocked group that these keys fit.");
  const edits = pastes.map(({ from, to }) => keys.copyMarks(copied.project, [from], () => to));
  editor.commit("Paste key", groups.inTurn(edits));
  const pasted = pastes.map(({ to }) => to);
  editor.select({ groups: pasted.map((mark) => mark.group) }, pasted);
  if (pasted.some((mark) => keys.entryOf(project, mark))) {
    editor.messages.notify("A pasted key replaced the one at its frame. Undo brings it back.");
  } else if (pasted.length < rows.length * marks.length) {
    editor.messages.notify("Some keys did not fit here, and were left out.");
  }
}

/** @param {GS.Editor} editor */
export const togglePlay = (editor) => (editor.playing ? editor.pause() : editor.play());

/** @param {GS.Editor} editor */
export function toggleOnion(editor) {
  editor.onion = !editor.onion;
  editor.pause();
}

/** @param {GS.Editor} editor @param {number} steps in, or out if negative. 0 fits the stage. */
export function zoom(editor, steps) {
  if (steps) editor.viewport.zoomBy(ZOOM_STEP ** steps);
  else editor.viewport.fit();
  editor.refresh();
}
