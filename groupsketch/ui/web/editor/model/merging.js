/** A job's result, laid over the edits that the user made while it ran: a three-way merge. */

import { canParent, groupOf, ranksOf } from "./groups.js";
import { retime } from "./keys.js";

/** @param {GS.Group} group */
const labelsOf = ({ name, colour, locked, hidden }) => ({ name, colour, locked, hidden });

/** @param {GS.Group} group @param {GS.Group | undefined} before */
const isEdited = (group, before) =>
  !before || JSON.stringify({ ...group, ...labelsOf(before) }) !== JSON.stringify(before);

/**
 * The result, with any title or sentence that was typed meanwhile.
 * @param {GS.Project} asked @param {GS.Project} result @returns {GS.Edit}
 */
export const keepingText = (asked, result) => (now) => ({
  ...result,
  title: (now.title === asked.title ? result : now).title,
  prompt: (now.prompt === asked.prompt ? result : now).prompt,
});

/**
 * The result's refinement, timing and groups. A group that the user has edited stays theirs.
 * @param {GS.Project} asked @param {GS.Project} result @returns {GS.Edit}
 */
export const mergingMotion = (asked, result) => (now) => {
  const { frames } = now.frames === asked.frames ? result : now;
  const { fps } = now.fps === asked.fps ? result : now;
  const timed = (/** @type {GS.Project} */ project) =>
    project.frames === frames ? project : retime(frames)(project);
  const [mine, theirs] = [timed(now), timed(result)];
  const edited = mine.groups.filter((_, at) =>
    isEdited(now.groups[at], groupOf(asked, now.groups[at].id)),
  );
  const claimed = new Set(edited.flatMap(({ shapes }) => shapes));
  const isFree = (/** @type {string} */ id) => !claimed.has(id) && ranksOf(now.shapes).has(id);
  const taken = theirs.groups.flatMap((group) => {
    const [own, shapes] = [groupOf(mine, group.id), group.shapes.filter(isFree)];
    if (own && edited.includes(own)) return own;
    const isGone = own ? false : !!groupOf(asked, group.id) || !shapes.length;
    return isGone ? [] : { ...group, ...labelsOf(own ?? group), shapes };
  });
  const groups = [...new Set([...taken, ...edited])];
  return withSoundParents({ ...mine, frames, fps, groups, refinement: result.refinement });
};

/** Each side may name a parent or a limb that the other removed. @param {GS.Project} project */
function withSoundParents(project) {
  /** @param {GS.Group} child @param {GS.Parent} entry @returns {GS.Parent} */
  const sound = (child, entry) => {
    const parent = groupOf(project, entry.group);
    if (!parent || !canParent(project, child.id, parent.id)) {
      return { ...entry, group: null, limb: null };
    }
    return parent.limbs.some(({ id }) => id === entry.limb) ? entry : { ...entry, limb: null };
  };
  const groups = project.groups.map((group) => ({
    ...group,
    parents: group.parents.map((entry) => sound(group, entry)),
  }));
  return { ...project, groups };
}
