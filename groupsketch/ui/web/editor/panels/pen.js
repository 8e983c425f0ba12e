/** The pen's ink, width and fill. */

import { inkOf } from "../tools/pen.js";
import { button, field, inputOf, section, toggle } from "./controls.js";
import { h } from "./dom.js";

const INKS = "#22212a #ffffff #e5484d #f08c00 #ffd43b #2f9e63 #0d8bd9 #9455d3".split(" ");

/** @param {GS.Editor} editor */
export function penSection(editor) {
  const { pen } = editor;
  const set = (/** @type {Partial<typeof pen>} */ change) => {
    Object.assign(pen, change);
    editor.refresh();
  };
  /** @param {(text: string) => void} change */
  const typed = (change) => (/** @type {Event} */ event) => change(inputOf(event).value);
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
