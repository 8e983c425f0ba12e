/** Edits that need the engine to look at a group's drawing. */

import { groupOf, shapesOf } from "../model/groups.js";
import { setRig } from "../model/skeletons.js";
import { isDrawnAs } from "../server/figures.js";

/** @param {GS.Editor} editor @param {string} id @returns {Promise<void>} */
export async function findSkeleton(editor, id) {
  const { project, revision } = editor.history.now;
  const asked = groupOf(project, id);
  if (!asked) return;
  const figure = editor.figures.of(project, asked);
  /** @type {import("../server/figures.js").Rig | undefined} */
  const rig = await editor.ask("skeleton", { project: figure.project, group: figure.group.id });
  const now = editor.history.now.project;
  const group = groupOf(now, id);
  if (!rig || !group || !editor.history.isOfThisWork(revision)) return;
  if (!isDrawnAs(figure, shapesOf(now, group))) return findSkeleton(editor, id);
  if (!rig.limbs.length) return editor.messages.notify("No head, arms or legs were found.");
  editor.commit("Find skeleton", setRig(id, rig));
  if (editor.tool === "rig") return;
  if (!editor.gesture) editor.pause();
  editor.messages.notify("Drag a hand or a foot to pose it.");
}
