/**
 * Drag while it plays. Every frame gets a key at once, and the engine then picks the few that
 * matter. The timeline grows for as long as the drag lasts.
 */

import { applyLinear, invert, minus, plus } from "../geometry/affine.js";
import { groupSelection } from "../gestures/aims.js";
import { clickToPick, takeHold } from "../gestures/enclose.js";
import { isInFrame } from "../gestures/frame.js";
import { grabCursor } from "../gestures/grab.js";
import { changeGroup, groupOf, inTurn } from "../model/groups.js";
import { ordered, setKey, storedKey } from "../model/keys.js";
import { maxFrames, schema } from "../model/schema.js";
import { ALERT } from "../stage/overlay.js";
import { pick } from "../stage/picking.js";
import { Still } from "../stage/still.js";

// About how steady a hand is.
const TOLERANCE_OF_STAGE = 0.014;

/** @type {GS.Tool} */
export const record = {
  label: "Record a move",
  key: "r",
  cursor: "default",
  hint: () => "Drag something and act out its move. The clock starts when you do.",
  begin(editor, pointer) {
    const item = pick(editor.still, pointer);
    if (!item && !isInFrame(editor, pointer.at)) return null;
    editor.pause();
    /** @type {Take | undefined} */
    let take;
    return {
      plain: true,
      move({ at }) {
        if (!take && item) takeHold(editor, item, pointer);
        take ??= new Take(editor);
        take.trail.push(at);
        take.shift = minus(at, pointer.at);
        take.sample();
      },
      tick: () => take?.sample(),
      commit: () => take?.finish(),
      click: () => clickToPick(editor, pointer),
      cancel: () => editor.seek(take?.start ?? editor.frame),
      draw: (overlay) =>
        overlay.line(take?.trail ?? [], { colour: ALERT, dashes: [1, 5], width: 2 }),
    };
  },
  cursorAt: (editor, pointer) => grabCursor(editor, pointer, []),
};

class Take {
  /** @type {GS.Point[]} */
  trail = [];
  /** @type {GS.Point} */
  shift = [0, 0];
  /** How far the pointer had come at each frame from the start. @type {GS.Point[]} */
  #shifts = [[0, 0]];
  #limit;

  /** @param {GS.Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.last = editor.project.frames - 1;
    this.#limit = maxFrames(editor.project);
    this.start = editor.frame < this.last ? editor.frame : 0;
    const { grouping, movers } = groupSelection(editor);
    this.grouping = grouping;
    this.scene = editor.scene;
    this.tracks = movers.map((group) => ({ group, keys: [this.#keyAt(group, 0)] }));
    editor.play(this.start);
  }

  sample() {
    const { editor, start } = this;
    const reached = start + this.#shifts.length - 1;
    editor.frame = Math.min(editor.frame, this.#limit - 1);
    // The frame on show follows the pointer, but the first stays where the drag began.
    const from = Math.max(reached - start, 1);
    for (let step = from; step <= editor.frame - start; step++) {
      this.#shifts[step] = this.shift;
      for (const { group, keys } of this.tracks) keys[step] = this.#keyAt(group, step);
    }
    const edits = this.tracks.map(({ group, keys }) => this.#recorded(group.id, [...keys]));
    const frames = Math.max(this.last, editor.frame) + 1;
    editor.draft(inTurn([(now) => ({ ...now, frames }), this.grouping, ...edits]));
    if (editor.frame < this.#limit - 1) return;
    editor.endGesture(true);
    editor.messages.notify("The recording ended here: this drawing's timeline can be no longer.");
  }

  /** @param {GS.Group} group @param {number} step */
  #keyAt(group, step) {
    const placed = (/** @type {number} */ frame) =>
      new Still(this.scene, Math.min(frame, this.last)).placement(group);
    const frame = this.start + step;
    const { pose, pivot, basis } = placed(frame);
    const wanted = plus(placed(this.start).pivot, this.#shifts[step]);
    const [x, y] = plus([pose.x, pose.y], applyLinear(invert(basis), minus(wanted, pivot)));
    return storedKey({ ...schema.key, ...pose, x, y, frame, path: "smooth" });
  }

  /**
   * These keys in place of those that the group had over their frames.
   * @param {string} id @param {GS.Key[]} keys
   */
  #recorded(id, [{ x, y, rotation, scale_x, scale_y, opacity }, ...keys]) {
    const { start } = this;
    const end = keys.at(-1)?.frame ?? start;
    const replace = changeGroup(id, (group) => ({
      keys: ordered([...group.keys.filter(({ frame }) => frame <= start || frame > end), ...keys]),
    }));
    const hold = setKey(id, start, { x, y, rotation, scale_x, scale_y, opacity });
    return start ? inTurn([hold, replace]) : replace;
  }

  finish() {
    const { editor, start } = this;
    if (this.#shifts.length < 2) return editor.seek(start);
    const step = editor.commit("Record");
    const end = start + this.#shifts.length - 1;
    const wasKeyed = this.tracks.some(({ group }) =>
      group.keys.some(({ frame }) => frame > start && frame <= end),
    );
    if (wasKeyed)
      editor.messages.notify("The recording replaced earlier keys. Undo brings them back.");
    editor.setTool("select");
    editor.play(0);
    const { width, height } = editor.project.stage;
    const tolerance = TOLERANCE_OF_STAGE * Math.max(width, height);
    this.tracks.forEach(async ({ group: { id }, keys }) => {
      const dense = groupOf(step.project, id)?.keys;
      const offsets = keys.map(({ x, y }) => [x, y]);
      /** @type {number[][] | undefined} */
      const picks = await editor.ask("recording", { start, offsets, tolerance });
      if (!picks) return;
      const few = keys.filter((key, at) => !at || picks.some(([frame]) => frame === key.frame));
      const thin = this.#recorded(id, few);
      editor.amend(step, (now) => (groupOf(now, id)?.keys === dense ? thin(now) : now));
    });
  }
}
