/** The lower part of the Story step: the rows, a change in words, and the way to a chat assistant. */

import { inTurn } from "../../editor/model/groups.js";
import { schema } from "../../editor/model/schema.js";
import { h } from "../../editor/panels/dom.js";
import { icon } from "../../editor/panels/icons.js";
import { addRow, shownRows } from "../../editor/story/rows.js";
import { onEnter, typed } from "./box.js";
import { pickThing, rowView } from "./row.js";
import { ask, choosePlanner, editor, receive, redraw, session, show, teller } from "./session.js";

/** @param {import("../types.js").Widget<{ value: import("./session.js").Outcome | null }>} widget */
export function mount({ element, props, watch }) {
  /** @type {string | undefined} */
  let serial = "";
  const update = () => {
    // Gradio sends a stream's last value twice.
    if (!props.value || props.value.serial === serial) return;
    serial = props.value.serial;
    void receive(props.value);
  };
  watch("value", update);
  update();
  show(element, () => h("div.story", {}, replyBox(), wayToChat(), list(), changeBox()));
}

/** @param {"change" | "reply"} name */
const keptIn = (name) => ({
  value: session[name],
  oninput(/** @type {Event} */ event) {
    session[name] = typed(event);
    redraw();
  },
});

function replyBox() {
  if (session.planner !== "chat") return null;
  const { reply, asked } = session;
  const box = {
    rows: 2,
    "aria-label": "The assistant's reply",
    placeholder: "Paste the assistant's whole reply",
  };
  const use = { disabled: !reply.trim(), onclick: () => ask({ change: asked?.change, reply }) };
  return h(
    "div.sentence",
    {},
    h("textarea.reply", { ...box, ...keptIn("reply") }),
    h("div.footer", {}, h("button.go", use, "Use the reply")),
  );
}

function wayToChat() {
  if (session.planner !== "builtin" || !session.asked) return null;
  const onclick = () => {
    choosePlanner("chat");
    ask({ change: session.asked?.change });
  };
  return h(
    "p.note.when-idle",
    {},
    "Not what you meant? ",
    h("button.way", { onclick }, "Ask a chat assistant"),
  );
}

function list() {
  const { project } = editor;
  const shown = shownRows(project);
  const cannotAdd = !project.shapes.length || project.story.actions.length >= schema.story.mostRows;
  const empty = project.shapes.length
    ? "Type a sentence, or add rows yourself. Each row is one thing that happens."
    : "Draw or open something first.";
  return [
    h(
      "div.bar",
      {},
      h("h3.title", {}, "Story"),
      h("button.add", { onclick: add, disabled: cannotAdd }, icon("plus"), "Add a row"),
    ),
    shown.length
      ? h(
          "ol.deeds",
          { "aria-label": "Story" },
          shown.map(([row, action]) => rowView(row, action)),
        )
      : h("p.note.nothing", {}, empty),
    teller.activity && h("p.working", { role: "status" }, teller.activity),
  ];
}

/** For what is picked on the stage, or else the last doer. With neither, it asks. */
async function add() {
  const { project, selection } = editor;
  const only = project.groups.length === 1 ? project.groups[0] : undefined;
  const id =
    (selection.group ?? only)?.id ?? shownRows(project).findLast(([, a]) => a.who)?.[1].who;
  const picked = id ? { id, edits: [] } : await pickThing("Who does something?");
  if (!picked?.id) return;
  editor.commit("Add row", inTurn([...picked.edits, addRow(picked.id)]));
  teller.pick(editor.project.story.actions.length - 1);
}

function changeBox() {
  if (session.planner === "none" || !editor.project.story.actions.length) return null;
  const change = session.change.trim();
  const send = () => change && ask({ change: session.change });
  const field = {
    type: "text",
    "aria-label": "Ask for a change",
    placeholder: "Ask for a change: higher, then it sits…",
    maxlength: schema.limits.prompt,
    enterkeyhint: "go",
    onkeydown: onEnter(send),
  };
  return h(
    "div.sentence.change",
    {},
    h("input", { ...field, ...keptIn("change") }),
    change && h("button.go", { onclick: send }, "Change"),
  );
}
