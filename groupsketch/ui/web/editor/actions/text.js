/** Adding and rewording text. The engine sets it as ordinary shapes. */

import { shapeNamer } from "../model/drawing.js";
import { changeGroup, groupOf, inTurn, newGroup, shapesOf } from "../model/groups.js";
import { newTransition } from "../model/presentation.js";

const CAPTION_SECONDS = 2;

/** Only what setting text needs. @param {GS.Project} project @param {GS.Group[]} groups @param {GS.Shape[]} shapes */
const lean = ({ format, stage, camera }, groups, shapes) => ({
  format,
  stage,
  frames: 2,
  camera: { aspect: camera.aspect },
  shapes,
  groups: groups.map(({ id, name, shapes, text }) => ({ id, name, shapes, text })),
});

/**
 * The last group of the engine's answer gives this group its letters, in place of its shapes.
 * @param {string} id @param {GS.Project} answer @returns {GS.Edit}
 */
const withLetters = (id, answer) => (project) => {
  const [group, set] = [groupOf(project, id), answer.groups[answer.groups.length - 1]];
  if (!group) return project;
  const name = shapeNamer(project);
  const letters = shapesOf(answer, set).map((shape) => ({ ...shape, id: name() }));
  const others = project.shapes.filter((shape) => !group.shapes.includes(shape.id));
  const at = project.shapes.findIndex((shape) => group.shapes.includes(shape.id));
  const shapes = others.toSpliced(at < 0 ? others.length : at, 0, ...letters);
  const change = { name: set.name, text: set.text, shapes: letters.map((shape) => shape.id) };
  return changeGroup(id, change)({ ...project, shapes });
};

/** From the playhead, for long enough to be read. @param {GS.Editor} editor */
function captionTimes({ project, frame }) {
  const end = frame + Math.round(CAPTION_SECONDS * project.fps);
  const exit = newTransition(project, "fade", end);
  return {
    entrance: frame ? newTransition(project, "fade", frame) : null,
    exit: exit.frame === end ? exit : null,
  };
}

/**
 * A label with no place goes beside the picked group.
 * @param {GS.Editor} editor @param {"title" | "label" | "caption"} role @param {GS.Point} [at]
 */
export async function addText(editor, role, at) {
  const { project, revision } = editor.history.now;
  const picked = editor.selection.group;
  const near = role === "label" && !picked?.text ? picked : undefined;
  const usual = {
    title: project.title || "Title",
    label: near?.name || "Label",
    caption: "Caption",
  };
  const times = role === "caption" ? captionTimes(editor) : {};
  const scene = lean(project, project.groups, project.shapes);
  const answer = await editor.ask("text", {
    project: scene,
    words: usual[role],
    role,
    at,
    near: near?.id,
  });
  if (!answer || !editor.history.isOfThisWork(revision)) return;
  const group = { ...newGroup(editor.project), ...times };
  /** @type {GS.Edit} */
  const add = (now) => ({ ...now, groups: [...now.groups, group] });
  editor.commit(`Add a ${role}`, inTurn([add, withLetters(group.id, answer)]));
  editor.select({ groups: [group.id] });
  editor.wantsFocus = "textarea.words";
}

/** The latest change to each group that the engine has not set yet. @type {Map<string, GS.Text>} */
const waiting = new Map();

/** With any change that is on its way. @param {string} id @param {GS.Text} text */
export const wantedText = (id, text) => waiting.get(id) ?? text;

/**
 * One call at a time, always for the latest change. A spell of typing is one undo step.
 * @param {GS.Editor} editor @param {string} id @param {GS.Text} text
 */
export async function reword(editor, id, text) {
  const isUnderWay = waiting.has(id);
  waiting.set(id, text);
  if (isUnderWay) return;
  for (let sent; sent !== waiting.get(id);) {
    const { project, revision } = editor.history.now;
    const group = groupOf(project, id);
    if (!group) break;
    sent = waiting.get(id);
    const alone = lean(project, [group], shapesOf(project, group));
    const answer = await editor.ask("reword", { project: alone, group: id, text: sent });
    if (!editor.history.isOfThisWork(revision)) break;
    if (answer) editor.commit("Reword", withLetters(id, answer), `reword ${id}`);
  }
  waiting.delete(id);
}
