/** A word that is a menu. The browser's own menu lies unseen over it, so it suits every device. */

import { h } from "../../editor/panels/dom.js";

/** @typedef {[string, string[][]][]} Choices under each heading, values with their texts */

/**
 * @param {string} label @param {string} text @param {string} value @param {Choices} choices
 * @param {(value: string) => unknown} change @param {Record<string, any>} props
 */
export function word(label, text, value, choices, change, props = {}) {
  const onchange = (/** @type {Event} */ event) => {
    const menu = /** @type {HTMLSelectElement} */ (event.target);
    const chosen = menu.value;
    // The document says what it shows, and may not take this choice.
    menu.value = value;
    change(chosen);
  };
  const entries = choices.map(([heading, options]) => {
    const listed = options.map(([each, words]) => h("option", { value: each }, words));
    return heading && listed.length ? h("optgroup", { label: heading }, listed) : listed;
  });
  const menu = h("select", { "aria-label": label, value, onchange }, entries);
  return h("span.word", props, h("span", { "aria-hidden": true }, text), menu);
}
