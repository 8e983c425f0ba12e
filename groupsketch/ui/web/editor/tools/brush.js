/** Paint strokes into the picked group, or into a new one. */

import { sweeping } from "../gestures/sweep.js";
import { addGroup, assignShapes, colourOf, newGroup } from "../model/groups.js";

/** @type {GS.Tool} */
export const brush = {
  label: "Group brush",
  key: "b",
  cursor: "crosshair",
  hint: ({ selection: { group } }) =>
    group && !group.locked
      ? `Paint strokes into ${group.name}. Alt takes them out.`
      : "Paint over strokes to make a group of them.",
  begin(editor, pointer) {
    const { group, locked } = editor.selection;
    if (pointer.alt) return sweeping(editor, pointer, "Ungroup", (ids) => assignShapes(ids, null));
    if (group && !locked) {
      return sweeping(editor, pointer, "Add to group", (ids) => assignShapes(ids, group.id));
    }
    const fresh = newGroup(editor.project);
    editor.select({ groups: [fresh.id] });
    return sweeping(editor, pointer, "Group", (ids) => addGroup(fresh, ids));
  },
  draw({ project }, overlay) {
    for (const group of project.groups) {
      overlay.highlight(new Set(group.shapes), colourOf(project, group));
    }
  },
};
