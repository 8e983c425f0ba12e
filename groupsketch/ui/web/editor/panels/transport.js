/** Play, keys, length, speed and loop. */

import * as commands from "../actions/commands.js";
import { keyCount, retime, setRate } from "../model/keys.js";
import { schema } from "../model/schema.js";
import { iconButton, menu, numberBox } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const SPEEDS = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5];
const LOOPS = [
  ["once", "Restart"],
  ["seamless", "Seamless"],
  ["ping-pong", "Ping-pong"],
];

/** @param {GS.Editor} editor */
export function transport(editor) {
  const { playing, marks, selection, tool } = editor;
  const isArmed = tool === "record";
  const arm = {
    "aria-pressed": isArmed,
    onclick: () => editor.setTool(isArmed ? "select" : "record"),
  };
  return [
    h(
      "div.playing",
      {},
      iconButton("start", "Go to the start", () => editor.seek(0), { keys: "Home" }),
      iconButton(
        playing ? "pause" : "play",
        playing ? "Pause" : "Play",
        () => commands.togglePlay(editor),
        {
          keys: "Space",
          class: "play",
        },
      ),
      h(
        "button.plain.record",
        { title: "Act out a move (R)", "aria-label": "Record", ...arm },
        icon("record"),
        h("span", {}, "Record"),
      ),
    ),
    h(
      "div.keying",
      {},
      iconButton("key", "Add a key", () => commands.addKey(editor), {
        keys: "K",
        disabled: !selection.movable,
      }),
      iconButton("copy", "Copy keys", () => commands.copyKeys(editor), {
        keys: "Ctrl+C",
        disabled: !marks.length,
      }),
      iconButton("paste", "Paste keys", () => commands.pasteKeys(editor), {
        keys: "Ctrl+V",
        disabled: !editor.copied,
      }),
      iconButton("trash", "Delete keys", () => commands.deleteKeys(editor), {
        keys: "Delete",
        disabled: !marks.length,
      }),
      iconButton("onion", "Onion skin", () => commands.toggleOnion(editor), {
        keys: "O",
        pressed: editor.onion,
      }),
    ),
    h("div.timing", {}, timing(editor)),
  ];
}

/** @param {GS.Editor} editor */
function timing(editor) {
  const { frames, fps, loop } = editor.project;
  const usual = schema.blank.fps;
  const rates = [...new Set([...SPEEDS.map((speed) => speed * usual), fps])].sort((a, b) => a - b);
  const speeds = rates.map((rate) => [String(rate), `${Number((rate / usual).toFixed(2))}×`]);
  const range = { min: 0, max: schema.limits.frames / fps, step: 0.5 };
  const stretch = (/** @type {number} */ seconds) => {
    const [length, along] = [Math.round(seconds * fps), editor.frame / (frames - 1)];
    if (length < 2) return editor.messages.notify("An animation needs two frames or more.");
    const before = keyCount(editor.project);
    editor.commit("Length", retime(length));
    if (keyCount(editor.project) < before) {
      editor.messages.notify("Some keys fell on one frame and merged. Undo brings them back.");
    }
    if (!editor.playing) editor.seek(along * (editor.project.frames - 1));
  };
  return [
    h(
      "label",
      {},
      h("span", {}, "Length"),
      numberBox("Length in seconds", frames / fps, range, stretch),
      "s",
    ),
    h(
      "label",
      {},
      h("span", {}, "Speed"),
      menu("Speed", String(fps), speeds, (rate) => editor.commit("Speed", setRate(Number(rate)))),
    ),
    h(
      "label",
      {},
      h("span", {}, "Loop"),
      menu("Loop", loop, LOOPS, (mode) => editor.commit("Loop", (now) => ({ ...now, loop: mode }))),
    ),
  ];
}
