/** Where the page's own scripts wait for the editor, whichever of them loads first. */

/** @typedef {import("./facade.js").Facade} Facade */

/** @type {(editor: Facade) => void} */
export let announce;

/** @type {Promise<Facade>} */
export const editorReady = new Promise((resolve) => {
  announce = resolve;
});
