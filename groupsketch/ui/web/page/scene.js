/** Keeps the panels true to the open project, whoever changes it. */

import { editorReady } from "../editor/ready.js";

const editor = await editorReady;

export function mount() {
  // On a small screen, the steps and the editor's sheets take turns.
  editor.watchSheet((isOpen) => document.body.toggleAttribute("data-editing", isOpen));
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("#steps [role=tab]")) editor.closeSheet();
  });
  editor.subscribe(({ project, stale }) => {
    document.body.toggleAttribute("data-refined", Boolean(project.refinement) && !stale);
  });
}
