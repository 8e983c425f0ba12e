/** Edits that need the engine to look at a group's drawing. */

import { groupSelection } from "../gestures/aims.js";
import { changeGroup, groupOf, inTurn, shapesOf } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { thingOf } from "../stage/picking.js";

/**
 * @typedef {{ limbs: GS.Limb[], shapes: GS.Shape[] }} Rig
 *   see `Rig` in `workflow/editing.py`
 */

/**
 * Whether an answer about a group still holds.
 * @param {GS.Project} asked @param {GS.Project} now @param {string} id
 */
function isSameBody(asked, now, id) {
  const [before, after] = [groupOf(asked, id), groupOf(now, id)];
  if (!before || !after || before.limbs !== after.limbs) return false;
  const [old, fresh] = [shapesOf(asked, before), shapesOf(now, after)];
  return old.length === fresh.length && old.every((s, at) => s === fresh[at]);
}

/** @param {GS.Project} asked @param {string} id @param {Rig} rig @returns {GS.Edit} */
const rigged = (asked, id, rig) => (project) => {
  if (!isSameBody(asked, project, id)) return project;
  const limbed = changeGroup(id, { limbs: rig.limbs })(project);
  if (!rig.shapes.length) return limbed;
  const finer = new Map(rig.shapes.map((shape) => [shape.id, shape]));
  return { ...limbed, shapes: project.shapes.map((shape) => finer.get(shape.id) ?? shape) };
};

/**
 * Add the limb that ends at a tip, or else all that can be found.
 * @param {GS.Editor} editor @param {string} id @param {GS.Point} [tip]
 * @returns {Promise<void>}
 */
export async function findSkeleton(editor, id, tip) {
  const { project, revision } = editor.history.now;
  /** @type {Rig | undefined} */
  const rig = await editor.ask("rig", { project, group: id, tip });
  const now = editor.history.now.project;
  const group = groupOf(now, id);
  if (!rig || !group || !editor.history.isOfThisWork(revision)) return;
  if (!isSameBody(project, now, id)) return findSkeleton(editor, id, tip);
  if (rig.limbs.length === group.limbs.length) {
    return editor.messages.notify(
      tip ? "That limb is there already." : "No more limbs found. Choose Edit and click a tip.",
    );
  }
  editor.commit(tip ? "Add limb" : "Find limbs", rigged(project, id, rig));
  if (editor.tool === "rig") return;
  if (!editor.gesture) editor.pause();
  editor.messages.notify("Drag an orange tip to bend its limb.");
}

/**
 * It starts at once, and the limbs that it wants join the same undo step.
 * @param {GS.Editor} editor @param {string} kind
 */
export async function addBehaviour(editor, kind) {
  // A click picks one loose stroke, but it is the figure that should walk.
  const { shapes, loose } = editor.selection;
  const item = editor.scene.items.find(({ shape }) => shapes.has(shape.id));
  if (loose && shapes.size === 1 && item?.group === null) {
    editor.select({ shapes: thingOf(editor.still, item) });
  }
  const { grouping } = groupSelection(editor);
  const [{ id, keys }] = editor.selection.groups;
  const behaviour = { ...schema.behaviour, kind };
  const project = grouping(editor.history.now.project);
  const add = changeGroup(id, ({ behaviours }) => ({ behaviours: [...behaviours, behaviour] }));
  const step = editor.commit(`Add ${kind}`, inTurn([grouping, add]));
  if (!editor.playing) editor.play();
  if (kind === "roll" && !keys.length)
    editor.messages.notify("It will roll once you drag it somewhere.");
  /** @type {Rig | undefined} */
  const rig = await editor.ask("rig", { project, group: id, behaviour });
  if (rig) editor.amend(step, rigged(project, id, rig));
}
