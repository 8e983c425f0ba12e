/** Keeps the panels true to the open project, whoever changes it. */

import { editorReady } from "../editor/ready.js";

const editor = await editorReady;

/** @param {import("./types.js").Widget} widget */
export function mount({ trigger }) {
  // Gradio's own input event comes later, and misses a paste.
  addEventListener("input", ({ target }) => {
    const isPrompt = target instanceof HTMLTextAreaElement && target.closest("[id^=prompt-]");
    if (isPrompt) editor.setText({ prompt: target.value });
  });
  // On a small screen, the steps and the editor's sheets take turns.
  editor.watchSheet((isOpen) => document.body.toggleAttribute("data-editing", isOpen));
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("#steps [role=tab]")) editor.closeSheet();
  });
  let prompt = "";
  editor.subscribe(({ project, stale }) => {
    document.body.toggleAttribute("data-planned", project.story.actions.length > 0);
    document.body.toggleAttribute("data-refined", Boolean(project.refinement) && !stale);
    if (project.prompt !== prompt) trigger("edit");
    prompt = project.prompt;
  });
}

/**
 * The box being typed in is left alone: it is ahead of the project.
 * @param {string[]} boxes
 */
export function promptUpdates(boxes) {
  const { prompt } = editor.snapshot().project;
  return boxes.map((id) =>
    document.activeElement?.closest(`#${id}`) ? { __type__: "update" } : prompt,
  );
}
