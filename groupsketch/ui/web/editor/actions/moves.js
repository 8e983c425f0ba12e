/** Giving what is picked a move. */

import { groupSelection } from "../gestures/aims.js";
import { changeGroup, inTurn } from "../model/groups.js";
import { schema } from "../model/schema.js";

// A move that is any shorter cannot be made out.
const FEWEST_FRAMES = 4;

/** @type {WeakMap<object, GS.Group>} */
const wouldBeGroups = new WeakMap();

/** The picked group, or the one that a move would make of loose strokes. @param {GS.Editor} editor */
export function performerOf(editor) {
  const { selection } = editor;
  const known = selection.group ?? wouldBeGroups.get(selection);
  if (known) return known;
  const group = { ...schema.group, name: "figure", shapes: [...selection.shapes] };
  wouldBeGroups.set(selection, group);
  return group;
}

/** @param {GS.Editor} editor @param {string} kind @param {string} joining see `joined` */
export function addMove(editor, kind, joining) {
  const { grouping } = groupSelection(editor);
  const [{ id }] = editor.selection.groups;
  const move = { ...schema.behaviour, kind };
  const add = changeGroup(id, ({ behaviours }) => ({
    behaviours: joined(behaviours, move, joining, editor.project.frames),
  }));
  editor.commit(`Add ${kind}`, inTurn([grouping, add]));
  editor.play(0);
}

/**
 * A move comes "with" the others, "after" them, or "instead" of those that run to the end.
 * @param {GS.Behaviour[]} moves @param {GS.Behaviour} move @param {string} joining
 * @param {number} frames
 */
export function joined(moves, move, joining, frames) {
  const open = moves.filter(({ end }) => end === null);
  const timed = moves.filter(({ end }) => end !== null);
  const lastEnd = Math.max(0, ...timed.map(({ end }) => end ?? 0));
  if (joining === "with") return [...moves, move];
  if (joining === "instead") {
    const start = open.length ? Math.min(...open.map((each) => each.start)) : 0;
    return [...timed, { ...move, start }];
  }
  if (!open.length && lastEnd < frames - FEWEST_FRAMES)
    return [...moves, { ...move, start: lastEnd }];
  // The others are played quicker, to leave it an equal share of the time.
  const parts = new Set(moves.map(({ start }) => start)).size;
  const earlier = (/** @type {number} */ frame) => Math.round((frame * parts) / (parts + 1));
  const before = moves.map((each) => ({
    ...each,
    start: earlier(each.start),
    end: Math.max(earlier(each.end ?? frames), earlier(each.start) + 1),
  }));
  return [...before, { ...move, start: Math.min(earlier(frames), frames - 2) }];
}
