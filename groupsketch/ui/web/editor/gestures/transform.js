/** Drags that slide, turn or scale the selection. An aim says what such a change does to it. */

import { angleBetween, applyLinear, distance, invert, minus } from "../geometry/affine.js";

const SNAP_DEGREES = 15;
const LEAST_SCALE = 0.02;

/**
 * @typedef {import("./frame.js").Frame} Frame
 * @typedef {{ shift?: GS.Point, turn?: number, scale?: GS.Point, centre?: GS.Point }} Change
 * @typedef {{ edit(change: Change): GS.Edit, finish(verb: string): void }} Target
 * @typedef {(editor: GS.Editor) => Target} Aim
 */

/**
 * @param {GS.Editor} editor @param {Aim} aim @param {string} verb
 * @param {(pointer: GS.Pointer) => Change} change
 * @returns {GS.Gesture}
 */
function transforming(editor, aim, verb, change) {
  const { frame, selection } = editor;
  /** @type {Target | undefined} */
  let target;
  return {
    move(pointer) {
      target ??= aim(editor);
      editor.draft(target.edit(change(pointer)));
    },
    commit: () => target?.finish(verb),
    cancel() {
      editor.seek(frame);
      editor.select(selection.picked);
    },
  };
}

/** Shift keeps to one axis. @param {GS.Editor} editor @param {Aim} aim @param {GS.Pointer} from */
export const sliding = (editor, aim, from) =>
  transforming(editor, aim, "Move", ({ at, shift }) => {
    const [x, y] = minus(at, from.at);
    return { shift: !shift ? [x, y] : Math.abs(x) > Math.abs(y) ? [x, 0] : [0, y] };
  });

/**
 * Going round more than once makes full turns.
 * @param {GS.Editor} editor @param {Aim} aim @param {Frame} frame @param {GS.Pointer} from
 */
export function turning(editor, aim, { centre }, from) {
  let [last, turn] = [from.at, 0];
  return transforming(editor, aim, "Turn", ({ at, shift }) => {
    turn += angleBetween(minus(last, centre), minus(at, centre));
    last = at;
    return { turn: shift ? Math.round(turn / SNAP_DEGREES) * SNAP_DEGREES : turn, centre };
  });
}

/**
 * Shift lets width and height differ, and flip.
 * @param {GS.Editor} editor @param {Aim} aim @param {Frame} frame @param {GS.Pointer} from
 */
export function sizing(editor, aim, { axes, centre }, from) {
  const arm = (/** @type {GS.Point} */ point) => applyLinear(invert(axes), minus(point, centre));
  /** @param {number} now @param {number} before */
  const grown = (now, before) => {
    const factor = before ? now / before : 1;
    return Math.abs(factor) < LEAST_SCALE ? LEAST_SCALE : factor;
  };
  return transforming(editor, aim, "Scale", ({ at, shift }) => {
    const even = grown(distance(at, centre), distance(from.at, centre));
    const [now, before] = [arm(at), arm(from.at)];
    return {
      scale: shift ? [grown(now[0], before[0]), grown(now[1], before[1])] : [even, even],
      centre,
    };
  });
}
