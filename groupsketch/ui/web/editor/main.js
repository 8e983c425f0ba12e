/** Builds the editor in a shadow root, out of reach of Gradio's styles but not of its variables. */

import { listenToKeys } from "./actions/shortcuts.js";
import { Autosave } from "./autosave.js";
import { Editor } from "./editor.js";
import { Facade } from "./facade.js";
import { runLoop } from "./loop.js";
import { schema } from "./model/schema.js";
import { stageMessages, toolbar, topBar } from "./panels/bars.js";
import { h, render } from "./panels/dom.js";
import { inspector } from "./panels/inspector.js";
import { RecentMenu } from "./panels/recent.js";
import { rows, ruler } from "./panels/timeline.js";
import { transport } from "./panels/transport.js";
import { announce } from "./ready.js";
import { Picture } from "./stage/picture.js";
import { Pointers } from "./stage/pointers.js";
import { TOOLS } from "./tools/tools.js";

const STYLES = [
  "layout",
  "controls",
  "inspector",
  "moves",
  "floating",
  "transport",
  "timeline",
  "story",
  "small-screens",
];

/** @param {HTMLElement} host @param {GS.Schema} format */
export async function mount(host, format) {
  Object.assign(schema, format);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = await Promise.all(STYLES.map(loadStyle));
  const editor = new Editor();
  const autosave = new Autosave(editor);
  const facade = new Facade(editor, autosave);
  const recent = new RecentMenu(editor, autosave, facade);
  const drawPanels = () => render(root, workspace(editor, recent.view(), autosave.failed));
  drawPanels();

  const find = (/** @type {string} */ selector) =>
    /** @type {HTMLElement} */ (root.querySelector(selector));
  const canvas = /** @type {HTMLCanvasElement} */ (find(".stage > canvas"));
  const [playhead, counter] = [find(".playhead"), find(".counter")];
  const picture = new Picture(editor, canvas);
  new Pointers(editor, canvas);
  listenToKeys(editor, host);
  root.addEventListener("pointerdown", (press) => finishTyping(root, press), { capture: true });
  /** @type {string | undefined} */
  let revealed;
  runLoop(editor, () => {
    if (editor.panelsOutdated) drawPanels();
    if (editor.wantsFocus) {
      const field = /** @type {HTMLInputElement | null} */ (root.querySelector(editor.wantsFocus));
      field?.focus();
      field?.select();
      editor.wantsFocus = "";
    }
    const picked = editor.selection.group?.id;
    if (picked !== revealed && !editor.gesture) {
      reveal(find(".rows"), find(".group.picked > .row"));
      revealed = picked;
    }
    editor.panelsOutdated = false;
    picture.paint();
    const [frame, last] = [editor.scene.onTimeline(editor.frame), editor.project.frames - 1];
    playhead.style.translate = `${(100 * frame) / last}%`;
    render(counter, `Frame ${frame} of ${last}`);
  });
  window.groupsketchEditor = facade;
  announce(facade);
}

/**
 * A finger moves the focus late or never. By then a field may stand for another key or group.
 * @param {ShadowRoot} root @param {Event} press
 */
function finishTyping({ activeElement: field }, press) {
  const isTyping = field instanceof HTMLElement && field.matches("input, textarea");
  if (isTyping && press.target !== field) field.blur();
}

/**
 * `scrollIntoView` would scroll the whole page too.
 * @param {HTMLElement} list @param {HTMLElement | null} row
 */
function reveal(list, row) {
  if (!row) return;
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollBy(0, Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0));
}

/** @param {string} name */
async function loadStyle(name) {
  const reply = await fetch(new URL(`styles/${name}.css`, import.meta.url));
  return new CSSStyleSheet().replace(await reply.text());
}

/** @param {GS.Editor} editor @param {GS.View} recent @param {boolean} unsaved */
function workspace(editor, recent, unsaved) {
  const canvas = { tabindex: 0, role: "application", "aria-label": "Stage" };
  const { width, height } = editor.project.stage;
  return h(
    "div.workspace",
    {
      "aria-busy": editor.isBusy,
      "data-sheet": editor.sheet,
      style: `--tallness: ${height / width}`,
    },
    h("div.top", {}, topBar(editor, recent)),
    h("div.tools", { role: "toolbar", "aria-label": "Tools" }, toolbar(editor)),
    h("div.stage", {}, h("canvas", canvas), stageMessages(editor, unsaved)),
    h("div.transport", {}, transport(editor)),
    h(
      "div.timeline",
      {},
      h("div.row.ruler", {}, h("div.head.counter"), ruler(editor)),
      h("div.rows", { role: "group", "aria-label": "Groups" }, rows(editor)),
      h("div.rail", {}, h("div.playhead")),
    ),
    h(
      "aside.inspector",
      { "aria-label": "Inspector" },
      h("p.note.tip", {}, editor.tool !== "select" && TOOLS[editor.tool].hint(editor)),
      inspector(editor),
    ),
  );
}
