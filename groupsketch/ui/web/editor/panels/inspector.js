/** The side panel: about the pen, the picked group, other picked strokes, or else the scene. */

import * as commands from "../actions/commands.js";
import { changeGroup, colourOf, frontToBack } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { behaviourSection } from "./behaviours.js";
import {
  button,
  field,
  iconButton,
  inputOf,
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
import { penSection } from "./pen.js";
import { cameraSection, inTurnField, pictureSection, transitionSection } from "./presentation.js";
import { limbSection } from "./rigging.js";
import { addTextSection, textSection } from "./text.js";

/** @param {GS.Editor} editor */
export function inspector(editor) {
  const { group, shapes } = editor.selection;
  if (editor.tool === "pen")
    return h("div", { key: "pen" }, penSection(editor), scenePanel(editor));
  if (editor.tool === "camera") return h("div", { key: "camera" }, cameraSection(editor));
  if (editor.tool === "text")
    return h("div", { key: `text ${group?.id}` }, textPanel(editor, group));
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

/** @param {GS.Editor} editor @param {GS.Group | undefined} group */
const textPanel = (editor, group) => [
  group?.text && !group.locked && [textSection(editor, group), transitionSection(editor, group)],
  addTextSection(editor),
  doneButton(editor, "Done"),
];

/** @param {GS.Editor} editor @param {string} label */
const doneButton = (editor, label) =>
  h(
    "section",
    {},
    button(label, () => editor.setTool("select"), { class: "primary" }),
  );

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
      loose ? `${shapes.size} ${shapes.size > 1 ? "shapes" : "shape"}` : `${groups.length} groups`,
      h(
        "div.buttons",
        {},
        button(verb, () => commands.group(editor), { class: "primary", title: "G" }),
        button("Delete", () => commands.deleteSelection(editor)),
      ),
      field("Move to", menu("Move to", "", options, regroup)),
    ),
    editor.tool === "arrange" && doneButton(editor, "Done arranging"),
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
    const name = inputOf(event).value.trim();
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
    editor.tool === "arrange" && doneButton(editor, "Done arranging"),
    h(
      "fieldset",
      { disabled: locked },
      editor.tool === "rig" && limbSection(editor, group),
      editor.marks.length > 0 && (isOnTransition ? transitions : key),
      textSection(editor, group),
      // Text is more often timed than moved.
      !isOnTransition && group.text && transitions,
      behaviourSection(editor, group),
      !isOnTransition && !group.text && transitions,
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
