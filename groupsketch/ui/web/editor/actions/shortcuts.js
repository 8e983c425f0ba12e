/** The keyboard. */

import { ownersOf } from "../model/groups.js";
import { TOOLS } from "../tools/tools.js";
import * as commands from "./commands.js";

const TYPING =
  "textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=color])";
/** @type {Record<string, GS.Point>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @param {GS.Editor} editor @param {HTMLElement} host */
export function listenToKeys(editor, host) {
  // A clicked button keeps the focus, but the space bar then means play rather than another click.
  /** @type {EventTarget | undefined} */
  let clicked;
  host.addEventListener("pointerdown", (event) => {
    clicked = event.composedPath().find((node) => node instanceof HTMLButtonElement);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = undefined;
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
    if (event.defaultPrevented || event.altKey || host.closest("[inert]")) return;
    const key = event.key?.toLowerCase();
    const withControl = event.ctrlKey || event.metaKey;
    const isHere = target === document.body || event.composedPath().includes(host);
    // Undo also works just after one of our number boxes, or a button of the page around.
    const isUndo = withControl && ["z", "y"].includes(key);
    if (target.closest(TYPING) && !(isUndo && isHere && target.matches("[type=number]"))) return;
    if (!isHere && !isUndo) return;
    if (target.matches("input, select") && !withControl) return;
    if (key === " " && target.matches("button") && target !== clicked) return;
    const action = withControl
      ? chord(editor, key, event.shiftKey)
      : plain(editor, key, event, target);
    if (!action) return;
    event.preventDefault();
    if (!editor.gesture || key === "escape" || key === "z") action();
  });
  document.addEventListener("keyup", (event) => {
    if (event.key !== " " || !editor.space) return;
    event.preventDefault();
    if (editor.space === "held") commands.togglePlay(editor);
    editor.space = "";
  });
  addEventListener("blur", () => (editor.space = ""));
}

/**
 * @param {GS.Editor} editor @param {string} key @param {boolean} shift
 * @returns {(() => void) | undefined}
 */
function chord(editor, key, shift) {
  const { project } = editor;
  const isFree = (/** @type {string} */ id) => {
    const group = ownersOf(project.groups).get(id);
    return !group?.locked && !group?.hidden;
  };
  return {
    z: () => editor.travel(shift ? 1 : -1),
    y: () => editor.travel(1),
    a: () => editor.select({ shapes: project.shapes.map(({ id }) => id).filter(isFree) }),
    g: () => (shift ? commands.ungroup(editor) : commands.group(editor)),
    c: editor.marks.length ? () => commands.copyKeys(editor) : undefined,
    v: editor.copied ? () => commands.pasteKeys(editor) : undefined,
  }[key];
}

/**
 * @param {GS.Editor} editor @param {string} key @param {KeyboardEvent} event
 * @param {HTMLElement} target
 * @returns {(() => void) | undefined}
 */
function plain(editor, key, { shiftKey }, target) {
  const stride = shiftKey ? 10 : 1;
  const step = (/** @type {number} */ frames) =>
    editor.seek(editor.scene.onTimeline(editor.frame) + frames);
  if (key in ARROWS) {
    const [x, y] = ARROWS[key];
    if (target.matches(".mark") && editor.marks.length)
      return () => commands.shiftKeys(editor, x * stride);
    if (target.matches("canvas") && editor.selection.movable) {
      return () => commands.nudge(editor, [x * stride, y * stride]);
    }
    return x ? () => step(x * stride) : undefined;
  }
  const tool = Object.keys(TOOLS).find((name) => TOOLS[name].key === key);
  if (tool) return () => editor.setTool(tool);
  const remove = () =>
    editor.isOnMarks ? commands.deleteKeys(editor) : commands.deleteSelection(editor);
  return {
    " ": () => void (editor.space ||= "held"),
    ",": () => step(-1),
    ".": () => step(1),
    home: () => editor.seek(0),
    end: () => editor.seek(Infinity),
    g: () => commands.group(editor),
    k: () => commands.addKey(editor),
    o: () => commands.toggleOnion(editor),
    "[": () => commands.restack(editor, "back"),
    "]": () => commands.restack(editor, "front"),
    "+": () => commands.zoom(editor, 1),
    "=": () => commands.zoom(editor, 1),
    "-": () => commands.zoom(editor, -1),
    0: () => commands.zoom(editor, 0),
    delete: remove,
    backspace: remove,
    escape() {
      if (editor.gesture) editor.cancelGesture();
      else if (editor.selection.shapes.size) editor.select({});
      else editor.setTool("select");
    },
  }[key];
}
