/** Adding text, and the words and look of the text that is picked. */

import { addText, reword, wantedText } from "../actions/text.js";
import { schema } from "../model/schema.js";
import { button, field, inputOf, menu, section, titled, toggle } from "./controls.js";
import { h } from "./dom.js";

/** As typed, which is ahead of the document and keeps its spaces. @type {string | undefined} */
let typing;

/** @param {GS.Editor} editor */
export function addTextSection(editor) {
  const adder = (/** @type {"title" | "label" | "caption"} */ role, /** @type {string} */ title) =>
    button(titled(role), () => addText(editor, role), { title });
  return section(
    "Add text",
    h(
      "div.buttons",
      {},
      adder("title", "At the top"),
      adder("label", "Beside the picked group"),
      adder("caption", "At the bottom, from the playhead on"),
    ),
  );
}

/** @param {GS.Editor} editor @param {GS.Group} group */
export function textSection(editor, { id, text: current }) {
  if (!current) return null;
  const text = wantedText(id, current);
  const set = (/** @type {Partial<GS.Text>} */ change) =>
    reword(editor, id, { ...text, ...change });
  /** @param {string} label @param {"colour" | "outline"} name */
  const colourBox = (label, name) =>
    h("input", {
      type: "color",
      "aria-label": label,
      value: text[name],
      oninput: (/** @type {Event} */ event) => set({ [name]: inputOf(event).value }),
    });
  const words = h("textarea.words", {
    "aria-label": "Words",
    rows: 2,
    maxlength: schema.limits.text,
    value: typing ?? text.words,
    oninput(/** @type {Event} */ event) {
      typing = inputOf(event).value;
      if (typing.trim()) void set({ words: typing });
    },
    onblur() {
      typing = undefined;
      editor.refresh();
    },
  });
  const fonts = schema.fonts.map((font) => [font, titled(font)]);
  const outline = (/** @type {boolean} */ isOn) =>
    set({ outline: isOn ? editor.project.stage.paper : null });
  return section(
    "Text",
    words,
    field(
      "Font",
      menu("Font", text.font, fonts, (font) => set({ font })),
    ),
    h(
      "div.field",
      {},
      h("span", {}, "Colour"),
      colourBox("Text colour", "colour"),
      !!text.outline && colourBox("Outline colour", "outline"),
    ),
    toggle("Outline", !!text.outline, outline, "It makes the words easier to read over a drawing"),
  );
}
