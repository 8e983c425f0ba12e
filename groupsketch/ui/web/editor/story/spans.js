/** The rows' spans, which are dragged along the timeline or by either end. */

import { follow, rulerOf } from "../gestures/timeline.js";
import { h } from "../panels/dom.js";
import { changeRow, lastsThroughout, shownRows, timed } from "./rows.js";
import { tellerOf } from "./teller.js";
import { deedOf, doerOf } from "./words.js";

const END_PIXELS = 9;

/**
 * A lane's bar for one row. Arrow keys move it, or with Shift its end.
 * @param {GS.Editor} editor @param {number} row @param {GS.Action} action @param {GS.View} label
 */
export function span(editor, row, action, label = "") {
  const [{ project }, teller] = [editor, tellerOf(editor)];
  const seconds = (project.frames - 1) / project.fps;
  const [from, to] = [action.start, action.end].map((time) => 100 * Math.min(time / seconds, 1));
  const words = `${doerOf(project, action)} ${deedOf(project, action)}`;
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const shift = ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0) / project.fps;
    if (!shift) return;
    event.preventDefault();
    event.stopPropagation();
    const moved = timed(action.start + (event.shiftKey ? 0 : shift), action.end + shift);
    editor.commit("Retime row", changeRow(row, moved), `retime ${row}`);
  };
  const props = {
    style: `left: min(${from}%, 100% - 8px); width: ${to - from}%`,
    title: words,
    "aria-label": `When ${words}`,
    "aria-pressed": teller.picked === row,
    onpointerdown: (/** @type {PointerEvent} */ press) => dragSpan(editor, press, row, action),
    onkeydown,
  };
  return h("button.deed", props, label);
}

/**
 * The bars of one doer's rows, in lanes that keep them apart. What lasts throughout comes last.
 * @param {GS.Editor} editor @param {string} who "" for the camera and the picture
 * @param {boolean} inFull or else only the first lane, unless one of these rows is open
 */
export function spanLanes(editor, who, inFull) {
  const { project } = editor;
  const own = shownRows(project).filter(([, action]) => action.who === who);
  /** @type {typeof own[]} */
  const lanes = [];
  const rank = (/** @type {GS.Action} */ action) => Number(lastsThroughout(project, action));
  for (const [row, action] of own.sort(([, a], [, b]) => rank(a) - rank(b))) {
    const isFree = (/** @type {typeof own} */ lane) =>
      lane.every(([, other]) => other.end <= action.start || action.end <= other.start);
    const lane = lanes.find(isFree) ?? lanes[lanes.push([]) - 1];
    lane.push([row, action]);
  }
  const isOpen = inFull || own.some(([row]) => row === tellerOf(editor).picked);
  return lanes
    .slice(0, isOpen ? undefined : 1)
    .map((lane) => lane.map(([row, action]) => span(editor, row, action, deedOf(project, action))));
}

/** @param {GS.Editor} editor @param {PointerEvent} press @param {number} row @param {GS.Action} action */
function dragSpan(editor, press, row, action) {
  press.stopPropagation();
  if (press.button) return;
  const [frameAt, { fps }, teller] = [rulerOf(editor, press), editor.project, tellerOf(editor)];
  const box = /** @type {Element} */ (press.currentTarget).getBoundingClientRect();
  const grip = Math.min(END_PIXELS * (press.pointerType === "touch" ? 2 : 1), box.width / 3);
  const movesEnd = press.clientX > box.left + grip;
  const movesStart = press.clientX < box.right - grip;
  follow(editor, press, {
    move({ at }) {
      const wanted = (frameAt(at[0]) - frameAt(press.clientX)) / fps;
      const shift = movesStart ? Math.max(wanted, -action.start) : wanted;
      const end = action.end + (movesEnd ? shift : 0);
      const start = Math.min(
        action.start + (movesStart ? shift : 0),
        movesStart ? end - 3 / fps : Infinity,
      );
      editor.draft(changeRow(row, timed(start, end)));
      teller.pick(row);
    },
    commit: () => void editor.commit("Retime row"),
    click() {
      teller.pick(row);
      editor.seek(action.start * fps);
    },
  });
}
