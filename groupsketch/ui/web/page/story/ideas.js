/** A drawing that does not move yet gets names for its objects, and sentences that suit them. */

import { callPatiently, readJson } from "../../editor/server/client.js";
import { editor, redraw, session } from "./session.js";

/** The shapes that were looked at last. @type {GS.Shape[] | undefined} */
let seen;
let looking = new AbortController();

/** @param {GS.Project} project */
const isStill = ({ story, groups }) =>
  !story.actions.length &&
  groups.every(({ keys, behaviours }) => !keys.length && !behaviours.length);

/** It is no undo step, and is dropped if the user changes the drawing or its groups meanwhile. */
export async function findIdeas() {
  const step = editor.history.now;
  const { project } = step;
  if (project.shapes === seen) return;
  seen = project.shapes;
  looking.abort();
  const { signal } = (looking = new AbortController());
  const isWanted = session.planner !== "none" && project.shapes.length > 0 && isStill(project);
  session.ideas = { sentences: [], activity: isWanted ? "Looking at the drawing…" : "" };
  redraw();
  if (!isWanted) return;
  try {
    const request = { project: { ...project, refinement: null } };
    const { fields, sentences } = readJson(await callPatiently("introduce", request, signal));
    const isAsAsked = (/** @type {GS.Project} */ { shapes, groups, story }) =>
      shapes === project.shapes && groups === project.groups && story === project.story;
    if (!signal.aborted)
      editor.amend(step, (now) => (isAsAsked(now) ? { ...now, ...fields } : now));
    if (!signal.aborted) session.ideas = { sentences, activity: "" };
  } catch (error) {
    if (signal.aborted) return;
    session.ideas = { sentences: [], activity: "" };
    editor.messages.notify(`No ideas for this drawing. ${/** @type {Error} */ (error).message}`);
  }
  redraw();
}

export function findIdeasForEachDrawing() {
  let { work } = editor.history.now;
  editor.addEventListener("document", () => {
    if (work !== editor.history.now.work) void findIdeas();
    work = editor.history.now.work;
  });
  void findIdeas();
}
