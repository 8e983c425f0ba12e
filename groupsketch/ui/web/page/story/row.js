/** One row of the story: its words, its span, and when it is open its numbers. */

import { addGroup, colourOf, groupOf, inTurn, newGroup } from "../../editor/model/groups.js";
import { schema } from "../../editor/model/schema.js";
import { iconButton, numberBox } from "../../editor/panels/controls.js";
import { h } from "../../editor/panels/dom.js";
import * as rows from "../../editor/story/rows.js";
import { span } from "../../editor/story/spans.js";
import { deedOf, DIRECTIONS, doerOf, goalOf, nameOf } from "../../editor/story/words.js";
import { editor, teller } from "./session.js";
import { word } from "./word.js";

// Menus' values. A group's is its id after a "#", so that no id can be taken for one of these.
const [PICK, PICTURE, CAMERA, NOTHING, AS_IT_IS] = ["pick", "picture", "camera", "nothing", "same"];
const ON_THE_STAGE = /** @type {[string, string[][]]} */ (["", [[PICK, "Pick on the stage…"]]]);
const ON_FOOT = ["walk", "run", "gallop"];

/** @param {string[]} except */
const things = (...except) =>
  editor.project.groups
    .filter(({ id, hidden }) => !hidden && !except.includes(id))
    .map(({ id, name }) => [`#${id}`, name]);

/** @param {string} id */
function coloured(id) {
  const group = groupOf(editor.project, id);
  return group ? { class: "thing", style: `--colour: ${colourOf(editor.project, group)}` } : {};
}

/**
 * Ask for a thing on the stage. Loose strokes become a group, in the edit that uses them.
 * @param {string} question
 */
export async function pickThing(question) {
  const choice = await editor.pick(question);
  if (!choice) return null;
  if (choice.group || !choice.shapes.length) return { ...choice, id: choice.group, edits: [] };
  const group = newGroup(editor.project);
  return { ...choice, id: group.id, edits: [addGroup(group, new Set(choice.shapes))] };
}

/**
 * @param {number} row @param {string} value @param {string} question
 * @param {(id: string) => Parameters<typeof rows.changeRow>[1]} change
 */
async function chooseThing(row, value, question, change) {
  const picked = value === PICK ? await pickThing(question) : { id: value.slice(1), edits: [] };
  if (picked?.id)
    editor.commit("Change row", inTurn([...picked.edits, rows.changeRow(row, change(picked.id))]));
}

/** @param {number} row @param {Parameters<typeof rows.changeRow>[1]} change */
const reword = (row, change, label = "Change row") =>
  editor.commit(label, rows.changeRow(row, change));

/** @param {number} row @param {GS.Action} action */
function doerWord(row, action) {
  const text = doerOf(editor.project, action);
  const scene = [
    [PICTURE, "The whole picture"],
    [CAMERA, "The camera"],
  ];
  const change = (/** @type {string} */ value) => {
    if (value === PICTURE) reword(row, rows.withDoer(""));
    else if (value === CAMERA) reword(row, rows.withVerb("zoom_in"));
    else void chooseThing(row, value, "Who does it?", rows.withDoer);
  };
  const value = action.who ? `#${action.who}` : text;
  return word(
    "Who",
    text,
    value,
    [["", things()], ["Scene", scene], ON_THE_STAGE],
    change,
    coloured(action.who),
  );
}

/** @param {number} row @param {GS.Action} action */
function verbWord(row, action) {
  const own = rows.verbOf(action);
  /** @type {Map<string, string[][]>} */
  const families = new Map();
  for (const [name, { family, words, link, item, target }] of Object.entries(schema.story.verbs)) {
    if (action.who ? family === "Camera" : family !== own.family) continue;
    const isLinked = item === "none" && (target === "object" || target === "place");
    families.set(family, [
      ...(families.get(family) ?? []),
      [name, isLinked ? `${words} ${link}` : words],
    ]);
  }
  const change = (/** @type {string} */ name) => reword(row, rows.withVerb(name));
  return word("Does", own.words, action.do, [...families], change, { class: "verb" });
}

/** @param {number} row @param {GS.Action} action */
function itemWord(row, action) {
  const { item, who } = action;
  const none = rows.verbOf(action).item === "optional object" ? [[NOTHING, "Nothing"]] : [];
  const change = (/** @type {string} */ value) =>
    value === NOTHING
      ? reword(row, { item: "" })
      : chooseThing(row, value, "Which thing?", (id) => ({
          item: id,
          target: id === action.target ? item : action.target,
        }));
  const text = item ? nameOf(editor.project, item) : "what?";
  const props = item ? coloured(item) : { class: "blank" };
  return word(
    "What",
    text,
    item ? `#${item}` : NOTHING,
    [["", [...none, ...things(who)]], ON_THE_STAGE],
    change,
    props,
  );
}

/** @param {number} row @param {GS.Action} action */
function goalWords(row, action) {
  const [slot, [link, text]] = [rows.verbOf(action).target, goalOf(editor.project, action)];
  const isPlace = slot.endsWith("place");
  const cleared = { target: "", at: "", dx: 0, dy: 0 };
  const change = (/** @type {string} */ value) => {
    if (value === NOTHING) reword(row, cleared);
    else if (value in DIRECTIONS) reword(row, { ...cleared, at: value });
    else if (value === PICK && isPlace) void pickPlace(row, action);
    else void chooseThing(row, value, "Which thing?", (target) => ({ ...cleared, target }));
  };
  const isExact =
    action.dx || action.dy || (action.at && (action.target || !(action.at in DIRECTIONS)));
  const first = isExact ? [[AS_IT_IS, text]] : [];
  if (slot.startsWith("optional")) first.push([NOTHING, isPlace ? "Nowhere special" : "Nothing"]);
  const hasDirections =
    slot === "direction" || slot === "optional place" || ["face", "pan"].includes(action.do);
  /** @type {import("./word.js").Choices} */
  const choices = [
    ["", [...first, ...(slot === "direction" ? [] : things(action.who, action.item))]],
    ["Direction", hasDirections ? Object.entries(DIRECTIONS) : []],
  ];
  if (slot !== "direction") choices.push(ON_THE_STAGE);
  const value = isExact ? AS_IT_IS : action.target ? `#${action.target}` : action.at || NOTHING;
  const props = text
    ? coloured(action.target)
    : { class: slot.startsWith("optional") ? "blank optional" : "blank" };
  const blank = isPlace || slot === "direction" ? "where?" : `${rows.verbOf(action).link} what?`;
  return [
    link && h("span.link", {}, link),
    word("Where", text || blank, value, choices, change, props),
  ];
}

/** @param {number} row @param {GS.Action} action */
async function pickPlace(row, action) {
  const picked = await pickThing("Where to? Pick a thing, or a spot.");
  if (!picked) return;
  const { width, height } = editor.project.stage;
  const unit = Math.max(width, height) / schema.story.grid;
  const at = picked.point.map((value) => Number((value / unit).toFixed(1))).join(",");
  const verb = rows.verbOf(action);
  // A figure goes up to a whole thing. What is thrown goes to the very spot.
  const isBeside = picked.id && verb.family === "Go" && (verb.move || verb.with_gait);
  const part = !picked.id && ON_FOOT.includes(action.do) ? "bottom" : "";
  const change = { target: picked.id ?? "", at: isBeside ? "" : at, dx: 0, dy: 0 };
  const edit = rows.changeRow(row, verb.family === "Go" ? { ...change, part } : change);
  editor.commit("Change row", inTurn([...picked.edits, edit]));
}

/** @param {number} row @param {GS.Action} action */
function numbers(row, action) {
  const verb = rows.verbOf(action);
  /** @param {string} label @param {number} value @param {Parameters<typeof numberBox>[2]} range @param {(value: number) => unknown} change */
  const field = (label, value, range, change) =>
    h("label.field", {}, h("span", {}, label), numberBox(label, value, range, change));
  const time = { min: 0, max: schema.limits.frames / editor.project.fps, step: 0.1 };
  const distance = { min: -300, max: 300, step: 5 };
  const { start, end, amount, speed, repeat, dx, dy } = action;
  const [min, max] = verb.amounts;
  const isMove = verb.measure === "Strength";
  const retime = (/** @type {number} */ from, /** @type {number} */ to) =>
    reword(row, rows.timed(from, to), "Retime row");
  return h(
    "div.numbers",
    {},
    field("Starts", start, time, (from) => retime(from, from + end - start)),
    field("Lasts", end - start, time, (length) => retime(start, start + length)),
    verb.measure &&
      field(
        verb.measure,
        isMove ? amount || 1 : amount,
        { min, max, step: max > 20 ? 5 : 0.1 },
        (amount) => reword(row, { amount }),
      ),
    isMove &&
      field("Speed", speed || 1, { min: -8, max: 8, step: 0.25 }, (speed) =>
        reword(row, { speed }),
      ),
    (repeat > 0 || action.do === "jump") &&
      field("Times", repeat || 1, { min: 1, max: 24, whole: true }, (repeat) =>
        reword(row, { repeat }),
      ),
    Boolean(dx || dy) && [
      field("Across", dx, distance, (dx) => reword(row, { dx })),
      field("Down", dy, distance, (dy) => reword(row, { dy })),
    ],
  );
}

/** @param {number} row */
function tools(row) {
  const last = editor.project.story.actions.length - 1;
  const swap = (/** @type {number} */ other) => () => {
    editor.commit("Reorder rows", rows.swapWithNext(Math.min(row, other)));
    teller.pick(other);
  };
  const remove = () => {
    editor.commit("Remove row", rows.removeRow(row));
    teller.pick(-1);
  };
  return h(
    "div.tools",
    {},
    iconButton("earlier", "Earlier", swap(row - 1), { disabled: row === 0 }),
    iconButton("later", "Later", swap(row + 1), { disabled: row === last }),
    iconButton("trash", "Remove row", remove),
  );
}

/** @param {number} row @param {GS.Action} action */
export function rowView(row, action) {
  const [{ project }, verb, isOpen] = [editor, rows.verbOf(action), teller.picked === row];
  const seconds = [action.start, action.end].map((time) => Number(time.toFixed(1))).join("–");
  const toggle = {
    "aria-expanded": isOpen,
    title: "Timing and more",
    onclick: () => teller.pick(isOpen ? -1 : row),
  };
  return h(
    "li.deed-row",
    {
      class: isOpen ? "open" : undefined,
      style: coloured(action.who).style,
      "aria-label": `${doerOf(project, action)} ${deedOf(project, action)}`,
    },
    h(
      "div.line",
      {},
      h(
        "div.words",
        {},
        doerWord(row, action),
        verbWord(row, action),
        verb.item !== "none" && itemWord(row, action),
        verb.target !== "none" && goalWords(row, action),
      ),
      h("button.when", toggle, `${seconds} s`),
    ),
    h("div.lane", {}, h("div.frames", {}, span(editor, row, action))),
    teller.problemsOf(row).map((text) => h("p.problem", {}, `This ${text}`)),
    isOpen && h("div.more", {}, numbers(row, action), tools(row)),
  );
}
