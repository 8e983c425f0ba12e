/** The tools, the bar above the stage, and the messages on it. */

import { zoom } from "../actions/commands.js";
import { TOOLS } from "../tools/tools.js";
import { button, iconButton, segments } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const TOOL_SETS = [
  ["select", "rig"],
  ["lasso", "brush", "knife"],
  ["pen", "text", "eraser", "arrange"],
  ["camera", "hand"],
];
const SHEETS = [
  ["inspector", "Edit"],
  ["timeline", "Timeline"],
  ["tools", "Tools"],
];

/** @param {GS.Editor} editor */
export function toolbar(editor) {
  const toolButton = (/** @type {string} */ name) => {
    const { label, key } = TOOLS[name];
    const props = {
      "aria-label": label,
      "aria-pressed": editor.tool === name,
      "data-tip": `${label}  ·  ${key.toUpperCase()}`,
      onclick: () => editor.setTool(name),
    };
    return h("button.plain", props, icon(name), h("span", {}, label.split(" ")[0]));
  };
  return TOOL_SETS.map((names) => h("div", {}, names.map(toolButton)));
}

/** @param {GS.Editor} editor @param {GS.View} recent */
export function topBar(editor, recent) {
  const { undoLabel, redoLabel } = editor.history;
  /**
   * @param {string} name @param {string} label @param {string | undefined} what
   * @param {number} steps @param {string} keys
   */
  const travel = (name, label, what, steps, keys) =>
    iconButton(name, label, () => editor.travel(steps), {
      disabled: what === undefined,
      title: `${label}${what ? `: ${what}` : ""} (${keys})`,
    });
  const fit = {
    title: "Fit the stage (0)",
    "aria-label": "Fit the stage",
    onclick: () => zoom(editor, 0),
  };
  return [
    travel("undo", "Undo", undoLabel, -1, "Ctrl+Z"),
    travel("redo", "Redo", redoLabel, 1, "Ctrl+Shift+Z"),
    recent,
    h("p.hint", {}, TOOLS[editor.tool].hint(editor)),
    h(
      "div.zoom",
      {},
      iconButton("minus", "Zoom out", () => zoom(editor, -1), { keys: "-" }),
      h("button.plain.percent", fit, `${Math.round(editor.viewport.zoom * 100)}%`),
      iconButton("plus", "Zoom in", () => zoom(editor, 1), { keys: "+" }),
    ),
    segments("Panel", editor.sheet, SHEETS, (sheet) =>
      editor.openSheet(/** @type {GS.Editor["sheet"]} */ (sheet)),
    ),
  ];
}

/** @param {GS.Editor} editor @param {boolean} unsaved */
export function stageMessages(editor, unsaved) {
  const [question] = editor.messages.questions;
  const problem =
    editor.baker.problem ||
    (unsaved && "This browser is not saving your work. Export the project to keep it.");
  return [
    h("div.comparison", {}, comparison(editor)),
    h("span.badge.working", {}, "Working…"),
    h(
      "div.messages",
      { role: "status" },
      problem && h("p.message.problem", {}, problem),
      editor.messages.notice && h("p.message", {}, editor.messages.notice),
      question &&
        h(
          "div.message.question",
          {},
          h("span", {}, question.text),
          question.yes && button(question.yes, () => question.answer(true), { class: "primary" }),
          button(question.no, () => question.answer(false)),
        ),
    ),
  ];
}

/** @param {GS.Editor} editor */
function comparison(editor) {
  if (editor.isRefining) return h("span.badge.live", {}, "Refining");
  const { refinement } = editor.project;
  if (!refinement) return null;
  /** @param {string} label @param {GS.Refinement | null} next @param {string} [run] */
  const set = (label, next, run) =>
    editor.commit(label, (now) => ({ ...now, refinement: next }), run);
  const views = [
    ["coarse", "Coarse"],
    ["refined", "Refined"],
  ];
  const why = "You have edited since this refinement. It still applies: refine again to match.";
  return [
    segments(
      "Motion to play and export",
      refinement.enabled ? "refined" : "coarse",
      views,
      (view) => set("Compare", { ...refinement, enabled: view === "refined" }, "compare"),
    ),
    editor.isStale && h("span.badge.stale", { title: why }, "Stale"),
    iconButton("trash", "Remove the refinement", () => set("Remove refinement", null)),
  ];
}
