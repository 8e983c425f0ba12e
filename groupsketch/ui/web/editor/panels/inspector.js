/** The side panel: about the pen, the picked group, other picked strokes, or else the scene. */

import * as commands from "../actions/commands.js";
import { changeGroup, colourOf, frontToBack } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { inkOf } from "../tools/pen.js";
import { behaviourSection } from "./behaviours.js";
import {
  button,
  field,
  iconButton,
  menu,
  note,
  section,
  slider,
  swatch,
  toggle,
} from "./controls.js";
import { h } from "./dom.js";
import { keySection } from "./key.js";
import { parentSection } from "./parents.js";
import { cameraSection, inTurnField, pictureSection, transitionSection } from "./presentation.js";
import { limbSection } from "./rigging.js";

const INKS = "#22212a #ffffff #e5484d #f08c00 #ffd43b #2f9e63 #0d8bd9 #9455d3".split(" ");

/** @param {GS.Editor} editor */
export function inspector(editor) {
  const { group, shapes } = editor.selection;
  if (editor.tool === "pen") return h("div", { key: "pen" }, penPanel(editor), scenePanel(editor));
  if (editor.tool === "camera") return h("div", { key: "camera" }, cameraSection(editor));
  if (group) return h("div", { key: `group ${group.id}` }, groupPanel(editor, group));
  if (shapes.size) return h("div", { key: "strokes" }, strokesPanel(editor));
  return h(
    "div",
    { key: "scene" },
    welcome(),
    cameraSection(editor),
    pictureSection(editor, frontToBack(editor.project).toReversed()),
    scenePanel(editor),
  );
}

function welcome() {
  const steps = [
    ["Drag", " anything to where it should go."],
    ["Click", " it to make it walk, flap or swim."],
    ["Pick a frame", " below and drag again to add a pose."],
  ];
  const items = steps.map(([verb, rest]) => h("li", {}, h("span", {}, h("b", {}, verb), rest)));
  return section("Make it move", h("ol.steps", {}, items));
}

/** @param {GS.Editor} editor */
function scenePanel(editor) {
  const { stage, boil } = editor.project;
  return section(
    "Scene",
    field(
      "Paper",
      swatch(editor, "Paper colour", stage.paper, (paper) => (now) => ({
        ...now,
        stage: { ...now.stage, paper },
      })),
    ),
    slider(editor, "Line boil", boil, [0, 3], (amount) => (now) => ({ ...now, boil: amount })),
  );
}

/** @param {GS.Editor} editor */
function penPanel(editor) {
  const { pen } = editor;
  const set = (/** @type {Partial<typeof pen>} */ change) => {
    Object.assign(pen, change);
    editor.refresh();
  };
  /** @param {(text: string) => void} change */
  const typed = (change) => (/** @type {Event} */ event) =>
    change(/** @type {HTMLInputElement} */ (event.target).value);
  /** @param {string} label @param {string} value @param {(colour: string) => void} change */
  const palette = (label, value, change) =>
    h(
      "div.inks",
      { role: "group", "aria-label": label },
      INKS.map((ink) =>
        h("button", {
          style: `background: ${ink}`,
          "aria-label": ink,
          "aria-pressed": ink === value,
          onclick: () => change(ink),
        }),
      ),
      h("input", {
        type: "color",
        "aria-label": `Other ${label}`,
        title: "Other colour",
        value,
        oninput: typed(change),
      }),
    );
  const width = {
    type: "range",
    min: 1,
    max: 30,
    value: pen.width,
    oninput: typed((text) => set({ width: Number(text) })),
  };
  return section(
    "Pen",
    palette("ink", inkOf(editor), (colour) => set({ colour })),
    field("Width", h("input", width)),
    toggle("Fill what I draw", pen.filled, (filled) => set({ filled })),
    pen.filled && palette("fill", pen.fill, (fill) => set({ fill })),
    button("Done: make it move", () => editor.setTool("select"), {
      class: "primary",
      disabled: !editor.project.shapes.length,
    }),
  );
}

/** @param {GS.Editor} editor */
function strokesPanel(editor) {
  const { shapes, groups, loose, movable } = editor.selection;
  const targets = editor.project.groups
    .filter(({ locked }) => !locked)
    .map(({ id, name }) => [`=${id}`, name]);
  const options = [["", "Choose…"], ["none", "The background"], ...targets];
  const regroup = (/** @type {string} */ value) =>
    value && commands.moveToGroup(editor, value === "none" ? null : value.slice(1));
  const turnOf = (/** @type {GS.Group} */ group) => [...shapes].indexOf(group.shapes[0]);
  const verb = groups.length > 1 ? "Merge" : groups.length ? `Add to ${groups[0].name}` : "Group";
  return [
    section(
      loose
        ? `${shapes.size} ${shapes.size > 1 ? "strokes" : "stroke"}`
        : `${groups.length} groups`,
      h(
        "div.buttons",
        {},
        button(verb, () => commands.group(editor), { class: "primary", title: "G" }),
        button("Delete", () => commands.deleteSelection(editor)),
      ),
      field("Move to", menu("Move to", "", options, regroup)),
      editor.tool === "arrange" && button("Done arranging", () => editor.setTool("select")),
    ),
    movable &&
      !groups.length && [behaviourSection(editor, undefined), transitionSection(editor, undefined)],
    groups.length > 1 &&
      section(
        "In the order picked",
        inTurnField(
          editor,
          groups.toSorted((a, b) => turnOf(a) - turnOf(b)),
        ),
      ),
  ];
}

/** @param {GS.Editor} editor @param {GS.Group} group */
function groupPanel(editor, group) {
  const { id, locked } = group;
  const onchange = (/** @type {Event} */ event) => {
    const name = /** @type {HTMLInputElement} */ (event.target).value.trim();
    if (name) editor.commit("Rename", changeGroup(id, { name }));
    else editor.refresh();
  };
  const name = {
    type: "text",
    "aria-label": "Group name",
    maxlength: schema.limits.name,
    value: group.name,
    onchange,
  };
  const set = (/** @type {string} */ label, /** @type {Partial<GS.Group>} */ change) =>
    editor.commit(label, changeGroup(id, change));
  const [key, transitions] = [keySection(editor, group), transitionSection(editor, group)];
  const isOnTransition = ["entrance", "exit"].includes(editor.marks[0]?.lane);
  return [
    h(
      "header",
      {},
      swatch(editor, "Group colour", colourOf(editor.project, group), (colour) =>
        changeGroup(id, { colour }),
      ),
      h("input.name", name),
      h(
        "fieldset",
        { disabled: locked },
        iconButton("front", "Bring forward", () => commands.restack(editor, "front"), {
          keys: "]",
        }),
        iconButton("back", "Send back", () => commands.restack(editor, "back"), { keys: "[" }),
        iconButton("ungroup", "Ungroup", () => commands.ungroup(editor), { keys: "Ctrl+Shift+G" }),
        iconButton("trash", "Delete the group", () => commands.deleteSelection(editor), {
          keys: "Delete",
        }),
      ),
    ),
    locked && h("section", {}, note("Locked: edits, suggestions and refinement leave it alone.")),
    editor.tool === "brush" &&
      h(
        "section",
        {},
        button("Start another group", () => editor.select({})),
      ),
    editor.tool === "arrange" &&
      h(
        "section",
        {},
        button("Done arranging", () => editor.setTool("select")),
      ),
    h(
      "fieldset",
      { disabled: locked },
      editor.tool === "rig" && limbSection(editor, group),
      editor.marks.length > 0 && (isOnTransition ? transitions : key),
      behaviourSection(editor, group),
      !isOnTransition && transitions,
      (!editor.marks.length || isOnTransition) && key,
      section(
        "Feel",
        slider(editor, "Squash", group.squash, [0, 3], (squash) => changeGroup(id, { squash })),
        slider(editor, "Follow-through", group.follow_through, [0, 3], (amount) =>
          changeGroup(id, { follow_through: amount }),
        ),
        toggle("Turn along its path", group.orient, (orient) => set("Turn along path", { orient })),
        toggle(
          "Solid",
          group.solid,
          (solid) => set("Solid", { solid }),
          "It hides what passes behind it",
        ),
      ),
      editor.tool !== "rig" && limbSection(editor, group),
      parentSection(editor, group),
    ),
  ];
}
