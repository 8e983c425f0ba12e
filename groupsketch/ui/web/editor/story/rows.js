/** Edits of the story's rows. They change the list alone: the teller then has it compiled. */

import { groupOf } from "../model/groups.js";
import { clamp, maxFrames, schema } from "../model/schema.js";

/** @typedef {(action: GS.Action, project: GS.Project) => GS.Action} Rewording */

const SHORTEST_SECONDS = 0.1;
const [FIRST_VERB, FIRST_VERB_OF_TEXT] = ["jump", "pop"];

/** @param {GS.Action} action */
export const verbOf = (action) => schema.story.verbs[action.do];

/** @param {GS.Action} action */
export const namedBy = ({ who, item, target }) => [who, item, target].filter(Boolean);

/** @param {GS.Project} project @param {GS.Action} action */
export const lastsThroughout = ({ frames, fps }, { start, end }) =>
  start === 0 && Math.round(end * fps) >= frames - 1;

/** A row whose groups are gone is dropped at the next compile. @param {GS.Project} project */
export const shownRows = (project) =>
  [...project.story.actions.entries()].filter(([, action]) =>
    namedBy(action).every((id) => groupOf(project, id)),
  );

/** @param {(actions: GS.Action[], project: GS.Project) => GS.Action[]} change @returns {GS.Edit} */
const changeActions = (change) => (project) => ({
  ...project,
  story: { ...project.story, actions: change(project.story.actions, project) },
});

/** @param {number} row @param {Partial<GS.Action> | Rewording} change */
export const changeRow = (row, change) =>
  changeActions((actions, project) =>
    actions.map((action, at) => {
      if (at !== row) return action;
      return change instanceof Function ? change(action, project) : { ...action, ...change };
    }),
  );

/** @param {number} row */
export const removeRow = (row) => changeActions((actions) => actions.filter((_, at) => at !== row));

/** It begins when the doer has nothing more to do. @param {string} who */
export const addRow = (who) =>
  changeActions((actions, project) => {
    const own = actions.filter((each) => each.who === who && !lastsThroughout(project, each));
    const start = Math.max(0, ...own.map(({ end }) => end));
    const verb = groupOf(project, who)?.text && !own.length ? FIRST_VERB_OF_TEXT : FIRST_VERB;
    const end = start + schema.story.verbs[verb].seconds;
    const action = { ...schema.story.action, who, do: verb };
    return [...actions, timed(start, end)(action, project)];
  });

/** The row trades places with the next, in the list and in time. @param {number} row */
export const swapWithNext = (row) =>
  changeActions((actions, project) => {
    let [first, second] = actions.slice(row, row + 2);
    if (first.start < second.start) {
      const [start, end] = [first.start, Math.max(first.end, second.end)];
      second = timed(start, start + second.end - second.start)(second, project);
      first = timed(end - (first.end - first.start), end)(first, project);
    }
    return actions.toSpliced(row, 2, second, first);
  });

/** On whole frames, within the longest timeline. @param {number} start @param {number} end @returns {Rewording} */
export const timed = (start, end) => (action, project) => {
  const { fps } = project;
  const [least, most] = [Math.ceil(SHORTEST_SECONDS * fps), maxFrames(project)];
  const first = clamp(Math.round(start * fps), 0, Math.max(most - least - 1, 0));
  const last = clamp(Math.round(end * fps), first + least, most);
  return { ...action, start: first / fps, end: last / fps };
};

/** Another verb, with whatever more it needs to be whole. @param {string} name @returns {Rewording} */
export const withVerb = (name) => (action, project) => {
  const [before, verb] = [verbOf(action), schema.story.verbs[name]];
  const { start, end } = action;
  const next = { ...schema.story.action, do: name, amount: verb.usual, start, end };
  next.who = verb.family === "Camera" ? "" : action.who;
  const others = project.groups.map(({ id }) => id).filter((id) => id !== next.who);
  const candidates = [action.item, action.target, action.who, ...others];
  const take = (/** @type {string} */ not) =>
    candidates.find((id) => others.includes(id) && id !== not) ?? "";
  if (verb.item !== "none") next.item = take("");
  const takesPlace = verb.target.endsWith("place");
  if (verb.target !== "none" && verb.target !== "direction" && action.target !== next.item) {
    next.target = action.target;
  }
  if (takesPlace && next.target === action.target) {
    Object.assign(next, { at: action.at, dx: action.dx, dy: action.dy });
  }
  if (verb.target === "object" || (verb.target === "place" && !next.at)) {
    next.target ||= take(next.item);
  }
  const isGait = verb.family === "Go" && verb.move && verb.link === "to";
  if (isGait && !(next.target || next.at || next.dx || next.dy))
    next.at = facingOf(project, next.who);
  const isUntimed = Math.abs(end - start - before.seconds) <= 1 / project.fps;
  return isUntimed ? timed(start, start + verb.seconds)(next, project) : next;
};

/** Another doer: a group's id, or "" for the picture. @param {string} who @returns {Rewording} */
export const withDoer = (who) => (action, project) => {
  const { family } = verbOf(action);
  if (!who) return { ...(family === "Come" ? action : withVerb("draw")(action, project)), who };
  if (family === "Camera") return withVerb(FIRST_VERB)({ ...action, who, target: "" }, project);
  // If it was the target, the two trade places.
  const traded = (/** @type {string} */ id) => (id === who ? action.who : id);
  const at = action.target === who ? "" : action.at;
  return { ...action, who, part: "", item: traded(action.item), target: traded(action.target), at };
};

/** @param {GS.Project} project @param {string} id */
const facingOf = (project, id) =>
  groupOf(project, id)?.skeleton?.facing === "left" ? "left" : "right";
