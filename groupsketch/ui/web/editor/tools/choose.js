/** Answering a question by pointing at the drawing. It has no button: see `Editor.pick`. */

import { ACCENT } from "../stage/overlay.js";
import { pick, thingOf } from "../stage/picking.js";

/** @typedef {{ shape: string | null, group: string | null, shapes: string[], point: GS.Point }} Choice */

/** @type {(choice: Choice) => void} */
let answer = () => {};
/** @type {string[]} */
let hovered = [];

/** @param {GS.Editor} editor @param {GS.Pointer} pointer @returns {Choice} */
function choiceAt(editor, pointer) {
  const item = pick(editor.still, pointer);
  const shapes = item ? thingOf(editor.still, item) : [];
  return { shape: item?.shape.id ?? null, group: item?.group ?? null, shapes, point: pointer.at };
}

/** @type {GS.Tool} */
export const choose = {
  label: "Choose",
  key: "",
  cursor: "crosshair",
  still: true,
  hint: () => "",
  begin: (editor, pointer) => ({ move() {}, commit: () => answer(choiceAt(editor, pointer)) }),
  cursorAt(editor, pointer) {
    hovered = choiceAt(editor, pointer).shapes;
    editor.repaint();
    return null;
  },
  draw: (_, overlay) => overlay.highlight(new Set(hovered), ACCENT),
};

/**
 * Null if the user cancels, or turns to something else.
 * @param {GS.Editor} editor @param {string} question @returns {Promise<Choice | null>}
 */
export async function askToChoose(editor, question) {
  // This ends an earlier question.
  editor.setTool("select");
  const over = new AbortController();
  const { signal } = over;
  /** @type {Choice | null} */
  let chosen = null;
  hovered = [];
  answer = (choice) => {
    chosen = choice;
    editor.setTool("select");
  };
  editor.setTool("choose");
  editor.addEventListener("view", () => editor.tool === "choose" || over.abort(), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && editor.setTool("select"), {
    signal,
  });
  await editor.messages.confirm(question, "", "Cancel", signal);
  if (!signal.aborted) editor.setTool("select");
  return chosen;
}
