/** Buttons and fields. A field's change is an edit, previewed while it is dragged. */

import { clamp } from "../model/schema.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** @param {string} word */
export const titled = (word) => word[0].toUpperCase() + word.slice(1);

/**
 * @param {string} name @param {string} label @param {(event: MouseEvent) => unknown} onclick
 * @param {Record<string, any>} more
 */
export function iconButton(name, label, onclick, { keys, pressed, ...props } = {}) {
  const title = keys ? `${label} (${keys})` : label;
  const all = { title, "aria-label": label, "aria-pressed": pressed, onclick, ...props };
  return h("button.plain", all, icon(name));
}

/** @param {string} label @param {() => unknown} onclick @param {Record<string, any>} props */
export const button = (label, onclick, props = {}) =>
  h("button.boxed", { onclick, ...props }, label);

/** @param {GS.View} title @param {GS.View[]} children */
export const section = (title, ...children) => h("section", {}, h("h3", {}, title), children);

/** @param {string} label @param {GS.View[]} children */
export const field = (label, ...children) => h("label.field", {}, h("span", {}, label), children);

/** @param {string} text */
export const note = (text) => h("p.note", {}, text);

/** @param {GS.Editor} editor @param {string} label @param {(text: string) => GS.Edit} edit */
const previewed = (editor, label, edit) => ({
  oninput: (/** @type {Event} */ event) => editor.draft(edit(inputOf(event).value)),
  onchange: (/** @type {Event} */ event) => editor.commit(label, edit(inputOf(event).value)),
  // A slider that is let go where it began sends no change.
  onblur: () => editor.gesture || editor.draft(null),
});

/**
 * @param {GS.Editor} editor @param {string} label @param {number} value
 * @param {[number, number]} range @param {(value: number) => GS.Edit} edit
 */
export function slider(editor, label, value, [min, max], edit) {
  const handlers = previewed(editor, label, (text) => edit(Number(text)));
  const range = { min, max, step: 0.05, "aria-label": label };
  const input = h("input", { type: "range", ...range, value, ...handlers });
  return field(label, input, h("span.figure", {}, Number(value.toFixed(2))));
}

/**
 * @param {GS.Editor} editor @param {string} label @param {string} value
 * @param {(value: string) => GS.Edit} edit
 */
export const swatch = (editor, label, value, edit) =>
  h("input", {
    type: "color",
    title: label,
    "aria-label": label,
    value,
    ...previewed(editor, label, edit),
  });

/**
 * What is typed is brought into range.
 * @param {string} label @param {number} value
 * @param {{ min: number, max: number, step?: number, whole?: boolean }} range
 * @param {(value: number) => unknown} change
 */
export function numberBox(label, value, { min, max, step = 1, whole }, change) {
  const text = String(Number(value.toFixed(2)));
  const onchange = (/** @type {Event} */ event) => {
    const typed = inputOf(event).valueAsNumber;
    inputOf(event).value = text;
    const wanted = clamp(whole ? Math.round(typed) : typed, min, max);
    if (Number.isFinite(wanted) && wanted !== value) change(wanted);
  };
  return h("input", {
    type: "number",
    "aria-label": label,
    title: label,
    step,
    value: text,
    onchange,
  });
}

/**
 * @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change
 * @param {string} [title]
 */
export function toggle(label, checked, change, title) {
  const onchange = (/** @type {Event} */ event) => change(inputOf(event).checked);
  const input = h("input", { type: "checkbox", role: "switch", checked, onchange });
  return h("label.toggle", { title }, h("span", {}, label), input);
}

/**
 * @param {string} label @param {string} value @param {string[][]} options each a value and its text
 * @param {(value: string) => unknown} change
 */
export function menu(label, value, options, change) {
  const onchange = (/** @type {Event} */ event) => change(inputOf(event).value);
  const entries = options.map(([each, text]) => h("option", { value: each }, text));
  return h("select", { "aria-label": label, title: label, value, onchange }, entries);
}

/**
 * @param {string} label @param {string} value @param {string[][]} options each a value and its text
 * @param {(value: string) => unknown} change
 */
export function segments(label, value, options, change) {
  const segment = (/** @type {string[]} */ [each, text]) =>
    h(
      "button",
      { "aria-pressed": each === value, onclick: () => each === value || change(each) },
      text,
    );
  return h("div.segments", { role: "group", "aria-label": label }, options.map(segment));
}
